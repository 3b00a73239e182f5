#include "server/modes/rounds.h"

#include <algorithm>

#include "common/core/assert.h"

namespace switchback {

Rounds::Rounds(const ModeContext& context, const RoundTimes& times)
    : context_(context), times_(times) {
  fill_from(context.settings.options, times_);
}

bool Rounds::can_begin() const {
  return phase() == RoundPhase::kWaiting || (phase() == RoundPhase::kResults && is_out_of_time());
}

bool Rounds::advance() {
  if (phase() != RoundPhase::kCountdown) return phase() == RoundPhase::kRunning;
  if (context_.world.tick() >= status_.start) enter(RoundPhase::kRunning, status_.end);
  return false;
}

void Rounds::begin() {
  ++status_.number;
  renumber_for_first_player();
  status_.start = context_.world.tick() + context_.ticks(times_.countdown);
  enter(RoundPhase::kCountdown, times_.limit ? status_.start + context_.ticks(*times_.limit) : 0);
}

void Rounds::set_time_limit(std::optional<double> seconds) {
  SB_ASSERT(is_under_way());
  enter(phase(), seconds ? status_.start + context_.ticks(*seconds) : 0);
}

void Rounds::show_results() {
  SB_ASSERT(is_under_way());
  enter(RoundPhase::kResults, context_.world.tick() + context_.ticks(times_.results));
}

void Rounds::wait() {
  status_.start = 0;
  enter(RoundPhase::kWaiting, 0);
}

double Rounds::seconds() const {
  return static_cast<double>(context_.world.tick() - status_.start) * context_.world.tick_seconds();
}

hud::CardLine Rounds::title(const std::string& key) const {
  hud::CardLine line{.label = {key, {std::to_string(status_.number)}}};
  if (is_under_way()) line.timer = {status_.start, status_.end};
  return line;
}

bool Rounds::publish_if_due(double period) {
  if (is_under_way()) renumber_for_first_player();
  if (context_.world.tick() < next_showing_) return false;
  next_showing_ = context_.world.tick() + context_.ticks(period);
  context_.values.put(kOfWorld, status_);
  return true;
}

// AI drivers play on an empty server, but to a player the first round is number 1.
void Rounds::renumber_for_first_player() {
  if (has_had_player_) return;
  has_had_player_ =
      std::ranges::any_of(context_.authority.players(), [](const RosterEntry& player) {
        return player.presence == Presence::kHere && player.vehicle != kNoVehicle;
      });
  if (has_had_player_) status_.number = 1;
}

void Rounds::enter(RoundPhase phase, Tick end) {
  if (phase != status_.phase || phase == RoundPhase::kCountdown || end != status_.end)
    next_showing_ = 0;
  status_.phase = phase;
  status_.end = end;
}

}  // namespace switchback
