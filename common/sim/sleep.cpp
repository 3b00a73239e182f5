#include "common/sim/sleep.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kStillSpeed = 0.005;  // m/s
constexpr double kStillSpin = 0.005;   // rad/s
constexpr double kSleepAfter = 1;      // s

bool is_still(const Actor& actor) {
  const BodyState& body = actor.state->body;
  return !actor.outcome.busy && length_squared(body.velocity) < square(kStillSpeed) &&
         length_squared(body.angular_velocity) < square(kStillSpin);
}

bool near_a_mover(const Stage& stage, const Actor& actor) {
  return std::ranges::any_of(stage.movers(), [&](const PlacedMover& mover) {
    return mover.bounds.overlaps(actor.bounds);
  });
}

}  // namespace

void Sleep::rouse(const Stage& stage, std::span<Actor> actors, std::span<const BodyPair> near,
                  std::span<const BodyPair> joined) {
  on_trial_.clear();
  bool all_active = true;
  for (Actor& actor : actors) {
    actor.active = !actor.state->asleep || near_a_mover(stage, actor);
    all_active = all_active && !actor.state->asleep;
  }
  if (all_active) return;

  groups_.reset(actors.size());
  for (const auto pairs : {near, joined}) {
    for (const BodyPair& pair : pairs) groups_.join(pair.first, pair.second);
  }
  for (std::size_t i = 0; i < actors.size(); ++i)
    actors[groups_.leader(i)].active |= actors[i].active;
  for (std::size_t i = 0; i < actors.size(); ++i) {
    Actor& actor = actors[i];
    actor.active = actors[groups_.leader(i)].active;
    if (actor.active && actor.state->asleep) on_trial_.emplace_back(&actor, *actor.state);
  }
}

void Sleep::settle(const Stage& stage, std::span<Actor> actors, double dt) {
  for (const auto& [actor, before] : on_trial_) {
    if (is_still(*actor)) {
      *actor->state = before;
    } else {
      wake(*actor->state);
    }
  }
  if (!stage.level().sleep) return;
  for (const Actor& actor : actors) {
    VehicleState& state = *actor.state;
    if (state.asleep) continue;
    state.still_time = is_still(actor) ? static_cast<float>(state.still_time + dt) : 0;
    if (state.still_time < kSleepAfter) continue;
    state.asleep = true;
    state.body.velocity = state.body.angular_velocity = {};
  }
}

}  // namespace switchback
