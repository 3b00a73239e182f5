#include "tests/support/process/process.h"

#include <csignal>
#include <map>

#include "common/platform/windows/command_line.h"
#include "common/platform/windows/win32.h"

namespace switchback {
namespace {

// By process id.
std::map<int, std::pair<win32::Handle, win32::Handle>> processes_and_run_mutexes;

win32::Handle inheritable_output(const std::string& path) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  return win32::Handle(CreateFileW(win32::wide(path).c_str(), FILE_APPEND_DATA,
                                   FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                   &inherited, OPEN_EXISTING, 0, nullptr));
}

}  // namespace

Process::Process(const std::string& program, const std::vector<std::string>& arguments,
                 const Environment& environment) {
  std::wstring line = win32::command_line(program_path(program + ".exe"), arguments);
  std::wstring variables;
  for (const std::string& entry : merged(environment)) variables += win32::wide(entry) + L'\0';
  const win32::Handle output = inheritable_output(folder_.write("output", ""));
  const win32::Handle errors = inheritable_output(folder_.write("errors", ""));
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdOutput = output.get(),
                     .hStdError = errors.get()};
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, variables.data(), nullptr,
                      &start, &child)) {
    status_ = 127;
    return;
  }
  pid_ = static_cast<int>(child.dwProcessId);
  auto& [process, run_mutex] = processes_and_run_mutexes[pid_];
  process.reset(child.hProcess);
  run_mutex.reset(CreateMutexW(nullptr, TRUE, win32::run_mutex_name(child.dwProcessId).c_str()));
  ResumeThread(win32::Handle(child.hThread).get());
}

Process::~Process() {
  signal(0);
  wait();
}

bool Process::running() {
  if (status_) return false;
  HANDLE process = processes_and_run_mutexes.at(pid_).first.get();
  if (WaitForSingleObject(process, 0) != WAIT_OBJECT_0) return true;
  DWORD code = 0;
  GetExitCodeProcess(process, &code);
  status_ = static_cast<int>(code);
  return false;
}

// Any but SIGTERM kills it.
void Process::signal(int number) {
  if (!running()) return;
  const auto& [process, run_mutex] = processes_and_run_mutexes.at(pid_);
  number == SIGTERM ? ReleaseMutex(run_mutex.get()) : TerminateProcess(process.get(), 128 + number);
}

}  // namespace switchback
