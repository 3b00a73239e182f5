// Opens a user's file for reading, which may be a pipe.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace switchback {

using InputFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// As `fopen`: null, with `errno` set, on failure. But where that would wait for ever, on a named
// pipe that no program opens for writing, this soon throws InputError. A slow writer is waited for.
InputFile open_input(const std::string& path);

}  // namespace switchback
