#include "server/ops/agones/lifecycle.h"

#include "common/platform/log.h"

namespace switchback {

// In seconds.
constexpr double kHealthInterval = 0.5;
constexpr double kReadInterval = 2;
constexpr double kTimeToTakeEffect = 10;
// A failure that lasts is logged once a minute.
constexpr RateLimit kSidecarWarnings{1.0 / 60, 1};

AgonesLifecycle::AgonesLifecycle(SidecarClient& sidecar, const AgonesSettings& settings)
    : sidecar_(sidecar), list_(sidecar, settings.capacity), idle_seconds_(settings.idle_seconds) {}

void AgonesLifecycle::advance(double now, const Observation& seen,
                              const std::function<bool()>& in_time) {
  if (seen.ticks == 0) return;
  const bool occupied = !seen.players.empty();
  if (occupied) empty_since_.reset();
  idle_ = false;
  try {
    attempt(now, [&] {
      // Only a fresh answer shows that no player has just been sent here.
      if (now < read_at_ && !idle_time_is_over(now)) return;
      read_game_server(now);
      idle_ = idle_time_is_over(now);
    });
    attempt(now, [&] { advance_state(now, occupied); });
    attempt(now, [&] { list_.update(now, seen.players, in_time); });
  } catch (const SidecarUnreachable& error) {
    if (unreachable_warnings_.take(kSidecarWarnings, now))
      log::warning("waiting for the Agones sidecar ({})", error.what());
  }
  if (!occupied && state_ == State::kAllocated && !empty_since_) empty_since_ = now;
}

bool AgonesLifecycle::idle_time_is_over(double now) const {
  return idle_seconds_ > 0 && empty_since_ && now - *empty_since_ >= idle_seconds_;
}

// A bad response holds up no other kind of call. An unreachable sidecar ends the round.
void AgonesLifecycle::attempt(double now, const std::function<void()>& calls) {
  try {
    calls();
  } catch (const SidecarBadResponse& error) {
    if (bad_response_warnings_.take(kSidecarWarnings, now))
      log::warning("the Agones sidecar refused {}", error.what());
  }
}

// A matchmaker allocates a server without telling it. And the sidecar answers a request before it
// has stored it, so one that restarts may have lost it.
void AgonesLifecycle::read_game_server(double now) {
  const auto [name, last_allocated] = sidecar_.game_server();
  read_at_ = now + kReadInterval;
  if (last_allocated != last_allocated_) empty_since_.reset();
  last_allocated_ = last_allocated;

  State state = State::kStarting;
  if (name == "RequestReady" || name == "Ready" || name == "Reserved") state = State::kReady;
  // The last two are final, and leave nothing to ask for.
  if (name == "Allocated" || name == "Shutdown" || name == "Unhealthy") {
    state = State::kAllocated;
  }
  if (state == state_ || (state < state_ && now < pending_until_)) return;
  log::info("Agones has this server as {}", name);
  state_ = state;
  empty_since_.reset();
}

// It never says /ready twice without cause, since that would free an allocated server.
void AgonesLifecycle::advance_state(double now, bool occupied) {
  const auto raised_to = [&](State state, const char* name) {
    state_ = state;
    pending_until_ = now + kTimeToTakeEffect;
    log::info("told Agones that this server is {}", name);
  };
  if (state_ == State::kStarting) {
    sidecar_.ready();
    raised_to(State::kReady, "ready");
  }
  if (state_ == State::kReady && occupied) {
    sidecar_.allocate();
    raised_to(State::kAllocated, "allocated");
  }
}

void HealthReporter::advance(double now, std::uint64_t ticks) {
  if (now < report_at_ || ticks == reported_ticks_) return;
  try {
    sidecar_.health();
    reported_ticks_ = ticks;
    report_at_ = now + kHealthInterval;
  } catch (const std::runtime_error& error) {
    if (warnings_.take(kSidecarWarnings, now))
      log::warning("Agones was not told that this server is healthy ({})", error.what());
  }
}

}  // namespace switchback
