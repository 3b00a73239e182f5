#include "common/sim/sleep.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kStillSpeed = 0.005;  // m/s
constexpr double kStillSpin = 0.005;   // rad/s
constexpr double kSleepAfter = 1;      // s

bool is_still(const SimBody& body) {
  const BodyState& motion = body.motion();
  return !body.outcome.busy && length_squared(motion.velocity) < square(kStillSpeed) &&
         length_squared(motion.angular_velocity) < square(kStillSpin);
}

bool near_a_mover(const LevelCollision& level, const SimBody& body) {
  return std::ranges::any_of(
      level.movers(), [&](const PlacedMover& mover) { return mover.bounds.overlaps(body.bounds); });
}

}  // namespace

void SleepTracker::activate(const LevelCollision& level, std::span<SimBody> bodies,
                            std::span<const BodyPair> near, std::span<const BodyPair> joined) {
  tentative_.clear();
  bool all_active = true;
  for (SimBody& body : bodies) {
    body.active = !body.state->asleep || near_a_mover(level, body);
    all_active = all_active && !body.state->asleep;
  }
  if (all_active) return;

  groups_.reset(bodies.size());
  for (const auto pairs : {near, joined}) {
    for (const BodyPair& pair : pairs) groups_.join(pair.first, pair.second);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i)
    bodies[groups_.root(i)].active |= bodies[i].active;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    SimBody& body = bodies[i];
    body.active = bodies[groups_.root(i)].active;
    if (body.active && body.state->asleep) tentative_.emplace_back(&body, *body.state);
  }
}

void SleepTracker::update(const LevelCollision& level, std::span<SimBody> bodies, double dt) {
  for (const auto& [body, before] : tentative_) {
    if (is_still(*body)) {
      *body->state = before;
    } else {
      wake(*body->state);
    }
  }
  if (!level.data().sleep) return;
  for (const SimBody& body : bodies) {
    VehicleState& state = *body.state;
    if (state.asleep) continue;
    state.still_time = is_still(body) ? static_cast<float>(state.still_time + dt) : 0;
    if (state.still_time < kSleepAfter) continue;
    state.asleep = true;
    state.body.velocity = state.body.angular_velocity = {};
  }
}

}  // namespace switchback
