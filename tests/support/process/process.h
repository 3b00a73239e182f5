// Runs programs for end-to-end tests. Link switchback_test_process, and name the programs in the
// test's add_dependencies.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/support/process/files.h"

namespace switchback {

// Long enough for a heavily loaded machine. A passing test never waits it out.
inline constexpr std::chrono::seconds kTestTimeout{120};

// Polls until `condition` holds. False if it never did.
bool wait_until(const std::function<bool()>& condition,
                std::chrono::milliseconds bound = kTestTimeout);

// A child that is killed on destruction, and also when the thread that started it dies.
class Process {
 public:
  // Added to the test's own. An empty value removes the variable.
  using Environment = std::vector<std::pair<std::string, std::string>>;

  // `program` is one of ours in bin/, such as "switchback-server", else a path or a name on PATH.
  // If it cannot start, it exits with 127.
  explicit Process(const std::string& program, const std::vector<std::string>& arguments = {},
                   const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int pid() const { return pid_; }
  bool running();
  // Does nothing once it has exited.
  void signal(int number);

  // The exit status, or 128 plus the signal that ended it. Nothing if it still runs.
  std::optional<int> wait(std::chrono::milliseconds bound = kTestTimeout);
  // Sends SIGTERM and waits.
  std::optional<int> stop(std::chrono::milliseconds bound = kTestTimeout);
  // What follows `text` on the first whole line of either stream that has it. Nothing if the
  // program exits or the time passes first. It is for tests of messages: others wait on state
  // (programs.h).
  std::optional<std::string> wait_for_line(std::string_view text,
                                           std::chrono::milliseconds bound = kTestTimeout);

  // All that it has written so far to standard output, and to standard error.
  std::string output() const;
  std::string errors() const;

 private:
  static std::vector<std::string> merged(const Environment& changes);

  TemporaryDirectory folder_;
  int pid_ = -1;
  std::optional<int> status_;
};

struct ProcessResult {
  int status = 0;
  std::string output;
  std::string errors;
};

// Runs a program to its end. Throws if that takes longer than kTestTimeout.
ProcessResult run_to_end(const std::string& program, const std::vector<std::string>& arguments = {},
                         const Process::Environment& environment = {});

}  // namespace switchback
