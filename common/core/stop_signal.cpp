#include "common/core/stop_signal.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace switchback {
namespace {

std::atomic<bool> requested{false};
static_assert(std::atomic<bool>::is_always_lock_free, "a signal handler may take no lock");

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  // A write in progress resumes, which keeps files whole. Sleeps and polls return early regardless.
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
  const auto request_stop = [](int) { requested = true; };
  for (const int signal : {SIGTERM, SIGINT}) handle(signal, request_stop);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) handle(SIGHUP, request_stop);
  for (const int signal : {SIGPIPE, SIGXFSZ}) handle(signal, SIG_IGN);
}

bool stop_requested() { return requested; }

}  // namespace switchback
