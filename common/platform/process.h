// This process: its environment, standard error, memory and limits.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// For the start of `main`. The streams then carry bytes as they are, and a console reads them as
// UTF-8. A program that Windows starts with no streams logs to a file in the user's state folder.
void prepare_process();
// In such a program, shows a message box. In any other, it does nothing.
void show_failure(std::string_view title, std::string_view text);
// The path of the running program.
std::string program_file();

// Each as NAME=value.
std::vector<std::string> environment_entries();

bool stderr_is_terminal();
// Waits for room, and returns how many bytes it wrote: fewer than all only on an error. It takes no
// lock of stdio's, which a blocked write would hold as the program exits.
std::size_t write_to_stderr(std::string_view bytes);

// Nothing where the system does not tell.
std::optional<std::size_t> resident_bytes();
std::optional<std::size_t> open_file_count();
// As far as the system lets it. Sockets count as files.
void raise_open_file_limit();

// The CPU time that the calling thread has used, and that all threads have.
double thread_cpu_seconds();
double process_cpu_seconds();

// Returns the heap's free pages to the system, as after reading a large file.
void release_free_memory();
// The usable bytes of a block from `malloc`.
std::size_t allocated_size(void* block);

}  // namespace switchback
