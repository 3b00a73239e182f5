#include "client/desktop/platform/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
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

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno, "cannot make a pipe");
    read_end = ends[0];
    write_end = ends[1];
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(read_end);
    close_write_end();
  }
  void close_write_end() {
    if (write_end >= 0) close(std::exchange(write_end, -1));
  }

  int read_end = -1;
  int write_end = -1;
};

}  // namespace

struct ChildProcess::Handles {
  void reap(int flags) {
    int raw = 0;
    if (status || TEMP_FAILURE_RETRY(waitpid(pid, &raw, flags)) == 0) return;
    status = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
  }

  Pipe output;
  pid_t pid = -1;
  std::optional<int> status;
};

ChildProcess::ChildProcess(const std::string& program, const std::vector<std::string>& arguments)
    : handles_(std::make_unique<Handles>()) {
  std::vector<char*> argv{const_cast<char*>(program.c_str())};  // execv changes none of them
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);

  Pipe exec_error;  // an exec that works closes it unwritten
  const pid_t parent = getpid();
  handles_->pid = fork();
  if (handles_->pid < 0) fail(errno, "cannot run " + program);
  if (handles_->pid == 0)
    exec_child(argv.data(), parent, handles_->output.write_end, exec_error.write_end);
  handles_->output.close_write_end();
  exec_error.close_write_end();
  fcntl(handles_->output.read_end, F_SETFL, O_NONBLOCK);
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(exec_error.read_end, &error, sizeof error)) > 0) {
    handles_->reap(0);
    fail(error, "cannot run " + program);
  }
}

ChildProcess::~ChildProcess() { stop({}); }

std::string ChildProcess::read_output() {
  std::string block(4096, '\0');
  const ssize_t size = read(handles_->output.read_end, block.data(), block.size());
  return block.substr(0, size > 0 ? static_cast<std::size_t>(size) : 0);
}

std::optional<int> ChildProcess::status() {
  handles_->reap(WNOHANG);
  return handles_->status;
}

void ChildProcess::stop(std::chrono::milliseconds timeout) {
  if (status()) return;
  kill(handles_->pid, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (status()) return;
  }
  kill(handles_->pid, SIGKILL);
  handles_->reap(0);
}

}  // namespace switchback::desktop
