#include "server/ops/agones/lifecycle.h"

#include "common/core/log.h"

namespace switchback {
namespace {

// In seconds.
constexpr double kReadInterval = 2;
constexpr double kTimeToTakeEffect = 10;

}  // namespace

Lifecycle::Lifecycle(Sidecar& sidecar, const AgonesSettings& settings)
    : sidecar_(sidecar), list_(sidecar, settings.capacity), idle_seconds_(settings.idle_seconds) {}

void Lifecycle::advance(double now, const Observation& seen, const std::function<bool()>& in_time) {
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
    attempt(now, [&] { raise_stage(now, occupied); });
    attempt(now, [&] { list_.update(now, seen.players, in_time); });
  } catch (const SidecarSilent& error) {
    if (now >= tell_silence_at_) {
      log::warning("waiting for the Agones sidecar ({})", error.what());
      tell_silence_at_ = now + kSidecarWarningInterval;
    }
  }
  if (!occupied && stage_ == Stage::kAllocated && !empty_since_) empty_since_ = now;
}

bool Lifecycle::idle_time_is_over(double now) const {
  return idle_seconds_ > 0 && empty_since_ && now - *empty_since_ >= idle_seconds_;
}

// A refusal holds up no other kind of call. Silence ends the round.
void Lifecycle::attempt(double now, const std::function<void()>& calls) {
  try {
    calls();
  } catch (const SidecarRefusal& error) {
    if (now < tell_refusal_at_) return;
    log::warning("the Agones sidecar refused {}", error.what());
    tell_refusal_at_ = now + kSidecarWarningInterval;
  }
}

// A matchmaker allocates a server without telling it. And the sidecar answers a request before it
// has stored it, so one that restarts may have lost it.
void Lifecycle::read_game_server(double now) {
  const auto [state, last_allocated] = sidecar_.game_server();
  read_at_ = now + kReadInterval;
  if (last_allocated != last_allocated_) empty_since_.reset();
  last_allocated_ = last_allocated;

  Stage stage = Stage::kStarting;
  if (state == "RequestReady" || state == "Ready" || state == "Reserved") stage = Stage::kReady;
  // The last two are final, and leave nothing to ask for.
  if (state == "Allocated" || state == "Shutdown" || state == "Unhealthy") {
    stage = Stage::kAllocated;
  }
  if (stage == stage_ || (stage < stage_ && now < trusted_until_)) return;
  log::info("Agones has this server as {}", state);
  stage_ = stage;
  empty_since_.reset();
}

// It never says /ready twice without cause, since that would free an allocated server.
void Lifecycle::raise_stage(double now, bool occupied) {
  const auto raised_to = [&](Stage stage, const char* name) {
    stage_ = stage;
    trusted_until_ = now + kTimeToTakeEffect;
    log::info("told Agones that this server is {}", name);
  };
  if (stage_ == Stage::kStarting) {
    sidecar_.ready();
    raised_to(Stage::kReady, "ready");
  }
  if (stage_ == Stage::kReady && occupied) {
    sidecar_.allocate();
    raised_to(Stage::kAllocated, "allocated");
  }
}

}  // namespace switchback
