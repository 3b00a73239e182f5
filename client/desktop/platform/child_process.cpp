#include "client/desktop/platform/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

namespace switchback::desktop {
namespace {

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

// In the child of a program with threads, so it makes system calls and nothing else.
[[noreturn]] void exec_child(char* const* argv, pid_t parent, int output, int exec_error) {
  std::signal(SIGTERM, SIG_DFL);  // SDL's handler would swallow it until the exec
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);  // it died before the line above
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  execv(argv[0], argv);
  const int error = errno;
  _exit(write(exec_error, &error, sizeof error) < 0 ? 1 : 127);
}

}  // namespace

std::string sibling_program(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / name;
}

ChildProcess::Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno, "cannot make a pipe");
  read_end = ends[0];
  write_end = ends[1];
}

ChildProcess::Pipe::~Pipe() {
  close(read_end);
  close_write_end();
}

void ChildProcess::Pipe::close_write_end() {
  if (write_end >= 0) close(std::exchange(write_end, -1));
}

ChildProcess::ChildProcess(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  Pipe exec_error;  // an exec that works closes it unwritten
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) fail(errno, "cannot run " + program);
  if (pid_ == 0) exec_child(argv.data(), parent, output_.write_end, exec_error.write_end);
  output_.close_write_end();
  exec_error.close_write_end();
  fcntl(output_.read_end, F_SETFL, O_NONBLOCK);
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(exec_error.read_end, &error, sizeof error)) > 0) {
    reap(0);
    fail(error, "cannot run " + program);
  }
}

std::vector<std::string> ChildProcess::take_lines() {
  std::vector<std::string> lines;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(output_.read_end, block.data(), block.size())) > 0;) {
    for (const char byte : std::string_view(block.data(), static_cast<std::size_t>(size))) {
      if (byte == '\n') {
        lines.push_back(std::exchange(partial_line_, {}));
      } else {
        partial_line_ += byte;
      }
    }
  }
  return lines;
}

std::optional<int> ChildProcess::status() {
  reap(WNOHANG);
  return status_;
}

void ChildProcess::stop(std::chrono::milliseconds timeout) {
  if (status()) return;
  kill(pid_, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (status()) return;
  }
  kill(pid_, SIGKILL);
  reap(0);
}

void ChildProcess::reap(int flags) {
  int raw = 0;
  if (status_ || TEMP_FAILURE_RETRY(waitpid(pid_, &raw, flags)) == 0) return;
  status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
}

}  // namespace switchback::desktop
