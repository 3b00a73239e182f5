// Scripted wrecks: a set motion that gives way to physics.
#include <array>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/gear/damage/damage_module.h"
#include "common/level/casts.h"

namespace switchback {
namespace {

constexpr double kScriptTime = 0.5;          // s for which the script alone moves it
constexpr double kBlendTime = 0.4;           // s over which physics then takes over
constexpr double kScriptDeceleration = 0.4;  // of its speed, each second
constexpr double kDepenetrationRate = 0.25;  // of how far it is in a wall

// In the frame of its heading when it was wrecked.
struct Script {
  double leftward = 0;  // m/s, by the end of the script
  double hop = 0;       // m/s
  Vec3 spin;            // rad/s
};
// In the order of `WreckScript`.
constexpr std::array<Script, 8> kScripts{{{},
                                          {6, 0, {0, 0, 1.4}},
                                          {-6, 0, {0, 0, -1.4}},
                                          {0, 0, {0, 0, 5}},
                                          {0, 5, {0, 4.5, 0}},
                                          {0, 5, {0, -4.5, 0}},
                                          {3, 4, {-4.5, 0, 0}},
                                          {-3, 4, {4.5, 0, 0}}}};

// Scenery must not spoil a script, so the body does not collide with it. A sphere cast from where
// the rail would have had it finds a wall that it has entered, and it is moved out by degrees.
void push_out_of_walls(const LevelCollision& level, SimBody& body, RailState& rail) {
  const RailLine* line = level.compiled()->rail(rail.route, rail.reverse);
  if (line == nullptr) return;
  body.ignores_scenery = true;
  BodyState& motion = body.motion();
  const RailPoint here = line->nearest(motion.position.xy(), rail.segment);
  rail.segment = here.segment;
  const Vec2 on_rail = here.to_the_right(rail.offset);
  const double radius = body.spec().chassis.half_size().y;
  const auto hit = cast_sphere_at_walls(level.scenery(), {on_rail.x, on_rail.y, motion.position.z},
                                        motion.position, radius);
  if (!hit) return;
  motion.position +=
      hit->normal * (kDepenetrationRate * dot(hit->center - motion.position, hit->normal));
  for (Vec3* velocity : {&motion.velocity, &body.start_velocity}) {
    *velocity -= hit->normal * std::min(dot(*velocity, hit->normal), 0.0);
  }
}

}  // namespace

void DamageModule::apply_wreck_motion(const LevelCollision& level, SimBody& body, double dt) {
  SB_ASSERT(body.state->is_wrecked());
  WreckState& wreck = *body.state->condition->wreck;
  if (wreck.script == WreckScript::kNone) return;
  const Script& script = kScripts[number_of(wreck.script)];
  BodyState& motion = body.motion();
  if (wreck.time == 0) motion.velocity.z += script.hop;
  const double time = wreck.time + dt;
  const double weight = 1 - smoothstep((time - kScriptTime) / kBlendTime);

  const Quat heading = from_rotation_vector(kUp * wreck.heading);
  const Vec3 velocity =
      Vec3{wreck.velocity[0], wreck.velocity[1], 0} * (1 - kScriptDeceleration * time) +
      rotate(heading, kLeft) * (script.leftward * saturate(time / kScriptTime)) +
      kUp * motion.velocity.z;
  motion.velocity = mix(motion.velocity, velocity, weight);
  // A spin goes on the way that it began.
  const double way = wreck.script == WreckScript::kSpinOut ? sign(body.start_spin.z) : 1;
  const Vec3 axis = rotate(heading, normalized(script.spin)) * way;
  motion.angular_velocity +=
      axis * (weight * (length(script.spin) - dot(motion.angular_velocity, axis)));
  body.outcome.busy = true;
  if (wreck.rail) push_out_of_walls(level, body, *wreck.rail);

  wreck.time = static_cast<float>(time);
  if (weight == 0) wreck = {wreck.cause};
}

}  // namespace switchback
