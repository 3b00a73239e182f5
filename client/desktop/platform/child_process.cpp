#include "client/desktop/platform/child_process.h"

#include <filesystem>
#include <utility>

#include "common/platform/process.h"

namespace switchback::desktop {

std::string sibling_program(const std::string& name) {
  const std::filesystem::path own = program_file();
  return (own.parent_path() / name).string() + (own.extension() == ".exe" ? ".exe" : "");
}

std::vector<std::string> ChildProcess::take_lines() {
  std::vector<std::string> lines;
  for (std::string block; !(block = read_output()).empty();) {
    for (const char byte : block) {
      if (byte == '\n') {
        lines.push_back(std::exchange(partial_line_, {}));
      } else {
        partial_line_ += byte;
      }
    }
  }
  return lines;
}

}  // namespace switchback::desktop
