// The system calls beneath OutputFile. A failure returns -1 or false, and sets `errno`.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace switchback {

// Both open for appending: the first what exists, and the second what does not.
int open_descriptor(const std::filesystem::path& path);
int create_descriptor(const std::filesystem::path& path, std::filesystem::perms permissions);
// Returns how many of the bytes it wrote.
std::ptrdiff_t write_descriptor(int descriptor, std::string_view bytes);
bool truncate_descriptor(int descriptor, std::size_t size);
bool sync_descriptor(int descriptor);
bool close_descriptor(int descriptor);
// Throws std::system_error.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

// Whether the entries of a canonical folder stand for open files, as /dev/stdout does.
bool is_descriptor_folder(const std::filesystem::path& folder);

}  // namespace switchback
