#include "client/desktop/platform/child_process.h"

#include "common/platform/windows/command_line.h"
#include "common/platform/windows/win32.h"

namespace switchback::desktop {

struct ChildProcess::Handles {
  win32::Handle output;
  win32::Handle process;
  win32::Handle run_mutex;
};

ChildProcess::ChildProcess(const std::string& program, const std::vector<std::string>& arguments)
    : handles_(std::make_unique<Handles>()) {
  std::wstring line = win32::command_line(program, arguments);
  const auto check = [&](BOOL succeeded) {
    if (!succeeded) throw std::system_error(win32::last_error(), "cannot run " + program);
  };
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  check(CreatePipe(&read_end, &write_end, nullptr, 1 << 16));
  handles_->output.reset(read_end);
  const win32::Handle childs_end(write_end);
  SetHandleInformation(write_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  // It inherits that alone, and none of our sockets.
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> list(size);
  STARTUPINFOEXW start{{.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdOutput = write_end,
                        .hStdError = write_end},
                       reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data())};
  check(InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  &write_end, sizeof write_end, nullptr, nullptr));
  PROCESS_INFORMATION child{};
  check(CreateProcessW(win32::wide(program).c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_NO_WINDOW | CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                       nullptr, &start.StartupInfo, &child));
  handles_->process.reset(child.hProcess);
  handles_->run_mutex.reset(
      CreateMutexW(nullptr, TRUE, win32::run_mutex_name(child.dwProcessId).c_str()));
  ResumeThread(win32::Handle(child.hThread).get());
}

ChildProcess::~ChildProcess() { stop({}); }

std::string ChildProcess::read_output() {
  DWORD size = 0;
  PeekNamedPipe(handles_->output.get(), nullptr, 0, nullptr, &size, nullptr);
  std::string block(size, '\0');
  if (size > 0) ReadFile(handles_->output.get(), block.data(), size, &size, nullptr);
  return block.substr(0, size);
}

std::optional<int> ChildProcess::status() {
  if (WaitForSingleObject(handles_->process.get(), 0) != WAIT_OBJECT_0) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(handles_->process.get(), &code);
  return static_cast<int>(code);
}

void ChildProcess::stop(std::chrono::milliseconds timeout) {
  HANDLE process = handles_->process.get();
  ReleaseMutex(handles_->run_mutex.get());
  if (WaitForSingleObject(process, static_cast<DWORD>(timeout.count())) == WAIT_OBJECT_0) return;
  TerminateProcess(process, 128 + 9);
  WaitForSingleObject(process, INFINITE);
}

}  // namespace switchback::desktop
