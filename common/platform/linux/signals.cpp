#include "common/platform/stop_signal.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

namespace switchback {
namespace {

constexpr std::array kFatalSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};

std::atomic<bool> requested{false};
static_assert(std::atomic<bool>::is_always_lock_free, "a signal handler may take no lock");

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  // A write in progress resumes, which keeps files whole. Sleeps and polls return early regardless.
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

// Returns whether it was blocked before.
bool set_blocked(int signal, bool blocked) {
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(blocked ? SIG_BLOCK : SIG_UNBLOCK, &signals, &before);
  return sigismember(&before, signal) == 1;
}

}  // namespace

void catch_stop_signals() {
  const auto request_stop = [](int) { requested = true; };
  for (const int signal : {SIGTERM, SIGINT}) set_handler(signal, request_stop);
  if (!is_ignored(SIGHUP)) set_handler(SIGHUP, request_stop);
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, SIG_IGN);
}

bool stop_requested() { return requested; }

DeferredSignals::DeferredSignals() {
  for (const int signal : kFatalSignals) {
    if (!set_blocked(signal, true)) blocked_.push_back(signal);
  }
}

DeferredSignals::~DeferredSignals() {
  for (const int signal : blocked_) set_blocked(signal, false);
}

bool DeferredSignals::any_pending() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kFatalSignals, [&](int signal) {
    return sigismember(&pending, signal) == 1 && !is_ignored(signal);
  });
}

}  // namespace switchback
