#include "tests/support/process/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace switchback {
namespace {

std::string locate(const std::string& program) {
  const std::string ours = program_path(program);
  return access(ours.c_str(), X_OK) == 0 ? ours : program;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

void redirect(int stream, const char* path, int flags) {
  const int file = open(path, flags);
  if (file == stream) return;
  dup2(file, stream);
  close(file);
}

}  // namespace

Process::Process(const std::string& program, const std::vector<std::string>& arguments,
                 const Environment& environment) {
  // Everything is allocated before the fork, after which another thread may hold the heap's lock.
  std::vector<std::string> words = arguments;
  words.insert(words.begin(), locate(program));
  std::vector<std::string> variables = merged(environment);
  const std::vector<char*> argv = null_terminated(words);
  const std::vector<char*> envp = null_terminated(variables);
  const std::string output_path = folder_.write("output", "");
  const std::string errors_path = folder_.write("errors", "");

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + program);
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  static_cast<void>(std::signal(SIGHUP, SIG_DFL));  // even if the tests run under nohup
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, output_path.c_str(), O_WRONLY | O_APPEND);
  redirect(STDERR_FILENO, errors_path.c_str(), O_WRONLY | O_APPEND);
  execvpe(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  if (status_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::running() {
  int raw = 0;
  if (!status_ && waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return !status_;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

}  // namespace switchback
