#include "common/sim/vehicle_forces.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/ground_probe.h"

namespace switchback {
namespace {

// A wheel treats what it stands on as immovable, which would shoot a light body out sideways. This
// is how much faster than the vehicle, in m/s, one tick may send it.
constexpr double kMaxReactionSpeed = 0.5;

constexpr double kMaxSubsteps = 32;

constexpr double kSlipstreamLength = 30;  // m
constexpr double kMinDraftingSpeed = 5;   // m/s

bool can_draft(const SimBody& body) { return length(body.start_velocity) > kMinDraftingSpeed; }

// The share of its drag and downforce that is left in the air behind other vehicles.
double slipstream_drag_share(const SimBody& body, std::span<const SimBody* const> neighbors) {
  if (!can_draft(body)) return 1;
  const Vec3 way = normalized(body.start_velocity);
  const Vec3 own = body.spec().chassis.half_size();
  double draft = 0;
  for (const SimBody* other : neighbors) {
    const Vec3 half = other->spec().chassis.half_size();
    const Vec3 apart = other->frame.origin - body.frame.origin;
    const double ahead = dot(apart, way);
    if (ahead < own.x) continue;
    const double near = saturate(1 - (ahead - own.x - half.x) / kSlipstreamLength);
    const double in_line = saturate(1 - length(apart - way * ahead) / (own.y + half.y));
    const double size = std::min(half.y * half.z / (own.y * own.z), 1.0);
    const double pace = saturate(dot(other->start_velocity, way) / length(body.start_velocity));
    draft = std::max(draft, near * in_line * size * pace);
  }
  return 1 - body.params().body.slipstream * draft;
}

void sample_water(const LevelCollision& level, const SimBody& body, Surroundings& surroundings) {
  const Water* water = level.data().water_at(body.frame.origin.xy());
  if (water == nullptr || body.bounds.min.z > water->height + water->wave_height) return;
  for (const Float& part : body.model->vehicle.floats()) {
    const Vec3 at = body.frame.to_world(part.center);
    surroundings.water_depths.push_back(water->surface_at(at.xy(), level.time()) - at.z);
  }
}

WheelReaction reaction_on(const SimBody& support, const SimBody& rider,
                          const GroundSample& sample) {
  const Vec3 at = rider.frame.to_world(sample.point);
  const Vec3 impulse = -rider.frame.axes.to_world(sample.impulse);
  const Vec3 direction = normalized(impulse);
  const Vec3 closing = rider.start_velocity - rider.frame.axes.to_world(sample.velocity);
  const double speed_change =
      length(impulse) * support.mass_properties().inverse_mass_at(
                            support.frame.to_local(at), support.frame.axes.to_local(direction));
  const double max_speed = kMaxReactionSpeed + std::max(0.0, dot(closing, direction));
  return {&support, speed_change > max_speed ? impulse * (max_speed / speed_change) : impulse, at};
}

// What else is near stays where the tick found it, so substeps would leave a moving floor behind.
bool stands_on_moving_ground(const SupportingBodies& supports, const GroundSamples& ground) {
  return std::ranges::any_of(supports, [](const SimBody* support) { return support != nullptr; }) ||
         std::ranges::any_of(ground,
                             [](const GroundSample& sample) { return sample.velocity != Vec3{}; });
}

// Drives and moves the vehicle in equal parts of the tick, and then puts it back, since contacts
// are found from where it started. `around` is of the start.
void drive_in_substeps(const LevelCollision& level, SimBody& body, Surroundings& surroundings,
                       int count, double dt, Telemetry* telemetry) {
  VehicleState& vehicle = *body.state;
  BodyState& motion = vehicle.body;
  const Pose start{motion.position, motion.orientation};
  const double part = dt / count;
  surroundings.joint_motion = {surroundings.joint_motion.velocity / count,
                               surroundings.joint_motion.spin / count};
  for (int i = 0; i < count; ++i) {
    SimBody now(*body.model, vehicle, part);
    if (i > 0) {
      surroundings.ground.clear();
      probe_ground(level, now, {}, surroundings.probes, part, surroundings.ground);
    }
    now.outcome =
        body.model->vehicle.step(vehicle, i == 0 ? body.last_controls : vehicle.controls,
                                 now.frame.axes, surroundings, part, i == 0 ? telemetry : nullptr);
    integrate(now, part);
    body.outcome.on_ground |= now.outcome.on_ground;
    body.outcome.busy |= now.outcome.busy;
  }
  const Quat turned = motion.orientation * inverse(start.orientation);
  body.mean_motion = {(motion.position - start.position) / dt, to_rotation_vector(turned) / dt};
  motion = {start.position, start.orientation, motion.velocity,
            rotate(inverse(turned), motion.angular_velocity)};
  if (telemetry == nullptr) return;
  for (WheelTelemetry& wheel : telemetry->wheels) {
    for (double* impulse : {&wheel.normal_impulse, &wheel.along_impulse, &wheel.across_impulse})
      *impulse *= count;
  }
}

}  // namespace

Box bounds_with_slipstream(const SimBody& body) {
  if (body.params().body.slipstream <= 0 || !can_draft(body)) return body.bounds;
  return body.bounds.swept(normalized(body.start_velocity) * kSlipstreamLength);
}

void drive_vehicle(SimBody& body, const DriveContext& context) {
  const auto& [level, neighbors, dt, reactions, telemetry] = context;
  const VehicleModel& model = body.model->vehicle;
  Surroundings surroundings;  // with braces, the compiler would clear all of its kilobytes
  surroundings.tow_brake = body.tow_brake;
  surroundings.joint_motion = body.joint_motion;
  surroundings.environment.gravity = level.data().gravity;
  surroundings.towed = body.state->tow.tug != kNoVehicle;
  surroundings.unmanned = body.unmanned;
  surroundings.touching = body.state->chassis_touching;
  if (const Vec2 wind = level.data().wind; wind != Vec2{})
    surroundings.environment.wind = body.frame.axes.to_local({wind.x, wind.y, 0});
  if (body.params().body.slipstream > 0)
    surroundings.environment.air_share = slipstream_drag_share(body, neighbors);
  sample_water(level, body, surroundings);
  model.prepare_probes(*body.state, body.frame.axes, dt, surroundings.probes);

  const auto [supports, outlook, scenery_top] =
      probe_ground(level, body, neighbors, surroundings.probes, dt, surroundings.ground);
  body.scenery_top = scenery_top;
  body.near_steep_face = outlook.near_steep_face;
  if (outlook.steps > 1 && !stands_on_moving_ground(supports, surroundings.ground)) {
    const int count = static_cast<int>(std::min(outlook.steps + 1, kMaxSubsteps));
    return drive_in_substeps(level, body, surroundings, count, dt, telemetry);
  }
  body.outcome =
      model.step(*body.state, body.last_controls, body.frame.axes, surroundings, dt, telemetry);

  for (std::size_t i = 0; i < supports.size(); ++i) {
    if (supports[i] != nullptr)
      reactions.push_back(reaction_on(*supports[i], body, surroundings.ground[i]));
  }
}

void integrate(const SimBody& body, double dt) {
  BodyState& motion = body.motion();
  limit_speeds(body.mass_properties(), motion);
  // The trapezoid rule is exact under a steady force, and the springs count on it. A rigid contact
  // acts at once instead, and was solved for the final velocity.
  Twist mean{motion.velocity, motion.angular_velocity};
  if (!body.touched && !body.outcome.stopped_hard) {
    mean = body.mean_motion.value_or(
        Twist{mix(body.start_velocity, mean.velocity, 0.5), mix(body.start_spin, mean.spin, 0.5)});
  }
  const Twist& push_out = body.outcome.push_out;
  const Vec3 turn = mean.spin * dt + body.push_out_turn + body.frame.axes.to_world(push_out.spin);
  motion.position +=
      mean.velocity * dt + body.push_out_move + body.frame.axes.to_world(push_out.velocity);
  // A vehicle that nobody brings back still has a state that can be stored.
  constexpr Vec3 kMaxPosition{9e4, 9e4, 9e4};
  motion.position = component_min(component_max(motion.position, -kMaxPosition), kMaxPosition);
  // The spin was worked out in the body's frame, and turns with it.
  const Quat turned = from_rotation_vector(turn);
  motion.orientation = normalized(turned * motion.orientation);
  motion.angular_velocity = rotate(turned, motion.angular_velocity);
}

}  // namespace switchback
