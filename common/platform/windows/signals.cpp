#include <atomic>
#include <thread>

#include "common/platform/stop_signal.h"
#include "common/platform/windows/win32.h"

namespace switchback {
namespace {

std::atomic<bool> requested{false};
std::atomic<bool> is_caught{false};

// On a thread of its own. When the console closes, the process ends as this returns, or after 5 s.
BOOL WINAPI request_stop(DWORD event) {
  requested = true;
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void catch_stop_signals() {
  if (is_caught.exchange(true)) return;
  SetConsoleCtrlHandler(request_stop, TRUE);
  const std::wstring name = win32::run_mutex_name(GetCurrentProcessId());
  if (HANDLE mutex = OpenMutexW(SYNCHRONIZE, FALSE, name.c_str())) {
    std::thread([mutex] {
      WaitForSingleObject(mutex, INFINITE);
      requested = true;
    }).detach();
  }
}

bool stop_requested() { return requested; }

DeferredSignals::DeferredSignals() { SetConsoleCtrlHandler(request_stop, TRUE); }

DeferredSignals::~DeferredSignals() {
  SetConsoleCtrlHandler(request_stop, FALSE);
  if (any_pending()) ExitProcess(STATUS_CONTROL_C_EXIT);
}

bool DeferredSignals::any_pending() { return requested && !is_caught; }

}  // namespace switchback
