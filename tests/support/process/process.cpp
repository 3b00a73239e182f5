#include "tests/support/process/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace switchback {
namespace {

std::string locate(const std::string& program) {
  const std::string ours = program_path(program);
  return access(ours.c_str(), X_OK) == 0 ? ours : program;
}

std::vector<std::string> merged(const Process::Environment& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : changes) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (!value.empty()) entries.push_back(prefix + value);
  }
  return entries;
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

std::optional<std::string> rest_of_line(const std::string& lines, std::string_view text) {
  const std::size_t found = lines.find(text);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + text.size();
  const std::size_t end = lines.find('\n', start);
  if (end == std::string::npos) return std::nullopt;
  return lines.substr(start, end - start);
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds bound) {
  const auto deadline = std::chrono::steady_clock::now() + bound;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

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

std::optional<int> Process::wait(std::chrono::milliseconds bound) {
  wait_until([this] { return !running(); }, bound);
  return status_;
}

std::optional<int> Process::stop(std::chrono::milliseconds bound) {
  signal(SIGTERM);
  return wait(bound);
}

std::optional<std::string> Process::wait_for_line(std::string_view text,
                                                  std::chrono::milliseconds bound) {
  std::optional<std::string> rest;
  const auto found_or_ended = [&] {
    const bool ended = !running();  // before reading, so that its last words count
    rest = rest_of_line(errors(), text);
    if (!rest) rest = rest_of_line(output(), text);
    return rest || ended;
  };
  wait_until(found_or_ended, bound);
  return rest;
}

std::string Process::output() const { return read_text(folder_.path("output")); }

std::string Process::errors() const { return read_text(folder_.path("errors")); }

ProcessResult run_to_end(const std::string& program, const std::vector<std::string>& arguments,
                         const Process::Environment& environment) {
  Process process(program, arguments, environment);
  const std::optional<int> status = process.wait();
  if (!status) {
    throw std::runtime_error(fmt::format("{} did not end:\n{}", program, process.errors()));
  }
  return {.status = *status, .output = process.output(), .errors = process.errors()};
}

}  // namespace switchback
