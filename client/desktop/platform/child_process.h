// Another program, which never outlives this one.
#pragma once

#include <chrono>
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
  ChildProcess(const std::string& program, std::vector<std::string> arguments);
  ~ChildProcess() { stop({}); }

  // The whole lines that it has written to either stream since the last call. Never blocks, but
  // the child does if this is not called.
  std::vector<std::string> take_lines();
  // Its exit status, or 128 plus the signal that ended it. Nothing while it runs.
  std::optional<int> status();
  // Asks it to end, and kills it after `timeout`.
  void stop(std::chrono::milliseconds timeout);

 private:
  struct Pipe {
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();
    void close_write_end();

    int read_end = -1;
    int write_end = -1;
  };

  void reap(int flags);

  Pipe output_;
  int pid_ = -1;
  std::optional<int> status_;
  std::string partial_line_;
};

}  // namespace switchback::desktop
