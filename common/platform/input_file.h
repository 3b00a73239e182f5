// Reads a user's file, which may be a pipe, and remembers which files were read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace switchback {

using InputFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// As `fopen`: null, with `errno` set, on failure. But where that would wait for ever, on a named
// pipe that no program opens for writing, this soon throws InputError. A slow writer is waited for.
InputFile open_input(const std::string& path);
// Nothing for a pipe, a device or a folder.
std::optional<std::uint64_t> regular_file_size(const InputFile& file);
// False unless it fills `bytes`. Several threads may read one file at once.
bool read_at(const InputFile& file, std::uint64_t offset, std::span<std::uint8_t> bytes);

// Throws InputError when the file is there but cannot be read, or is over `max_size` bytes.
std::optional<std::string> read_file_if_exists(const std::string& path, std::size_t max_size);

// The files that this process has read, or will, which no output may overwrite. `open_input` notes
// its own, since only the readers know them all: a level names models, and those name pictures.
// Both are safe on any thread.
void note_input(const std::string& path);
std::set<std::string> noted_inputs();

// While one lasts, `note_input` on this thread throws InputError for a path that leads out of the
// folder, and so nothing outside is read. It is for files that come from someone else.
class InputConfinement {
 public:
  explicit InputConfinement(const std::string& folder);
  InputConfinement(const InputConfinement&) = delete;
  InputConfinement& operator=(const InputConfinement&) = delete;
  ~InputConfinement();

  void check(const std::string& path) const;

 private:
  std::string folder_;
  const InputConfinement* outer_;
};

}  // namespace switchback
