#include "client/desktop/platform/child_process.h"

#include <filesystem>
#include <utility>

#include <stdexcept>
#include <thread>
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

std::string run_to_end(const std::string& program, const std::vector<std::string>& arguments,
                       std::chrono::seconds timeout) {
  const std::string name = std::filesystem::path(program).stem().string() + ": ";
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  ChildProcess child(program, arguments);
  std::string output;
  std::optional<int> status;
  for (; !status; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(name + "it took too long");
    status = child.status();
    for (const std::string& line : child.take_lines()) output += line + '\n';
  }
  if (status == 0) return output;
  const std::size_t error = output.find(name);
  if (error == std::string::npos) throw std::runtime_error(name + "it failed");
  output.pop_back();
  throw std::runtime_error(output.substr(error + name.size()));
}

}  // namespace switchback::desktop
