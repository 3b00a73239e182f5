// Another program, which never outlives this one.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace switchback::desktop {

// The path of a program in the folder of the running one. It may not exist.
std::string sibling_program(const std::string& name);

// The child is also asked to end when the thread that started it dies, however that happens.
class ChildProcess {
 public:
  // Throws std::system_error if it cannot be started.
  ChildProcess(const std::string& program, const std::vector<std::string>& arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // The whole lines that it has written to either stream since the last call. Never blocks, but
  // the child does if this is not called.
  std::vector<std::string> take_lines();
  // Its exit status, or 128 plus the signal that ended it. Nothing while it runs.
  std::optional<int> status();
  // Asks it to end, and kills it after `timeout`. For the thread that started it.
  void stop(std::chrono::milliseconds timeout);

 private:
  struct Handles;  // the system's

  // Empty if nothing is waiting.
  std::string read_output();

  std::unique_ptr<Handles> handles_;
  std::string partial_line_;
};

// Returns all that it wrote. If it fails or takes too long, throws std::runtime_error with its
// error.
std::string run_to_end(const std::string& program, const std::vector<std::string>& arguments,
                       std::chrono::seconds timeout);

}  // namespace switchback::desktop
