#include "common/sim/placement.h"

#include "common/core/trig.h"
#include "common/sim/collision/narrowphase.h"
#include "common/sim/vehicle_forces.h"

namespace switchback {
namespace {

// Settling runs at a rate of its own, so that it ends the same at every tick rate.
constexpr double kSettleTick = 1.0 / 60;
constexpr int kMaxSettleTicks = 240;
constexpr double kSettleDamping = 0.85;  // of the velocity, kept each tick
constexpr double kSettled = 1e-5;        // m/s and rad/s
// Of the floor under a corner over that under the middle, in meters: less than a tunnel's height.
constexpr double kMaxCornerRise = 1.8;

// Upright on the ground's slope, with the nose over the heading.
Quat upright_on(const Vec3& normal, double heading) {
  const Vec3 up = rotate(from_rotation_vector(kUp * -heading), normal);
  return from_roll_pitch_yaw(trig::atan2(-up.y, length(Vec2{up.x, up.z})), trig::atan2(up.x, up.z),
                             heading);
}

// The pose in which the body's rest height stands on the plane through four points of the ground.
Pose initial_pose(const LevelCollision& level, const VehicleSpec& spec,
                  const Placement& placement) {
  const trig::SinCos turn = trig::sin_cos(placement.heading);
  const Vec3 half = spec.chassis.half_size();
  const Vec2 ahead = Vec2{turn.cos, turn.sin} * (0.6 * half.x);
  const Vec2 left = Vec2{-turn.sin, turn.cos} * (0.9 * half.y);
  const double floor = find_floor(level, placement).value_or(0);
  const bool is_covered = level.ground_height(placement.at) > floor;
  const auto ground = [&](Vec2 offset) {
    const Position at{placement.at + offset, floor + std::min(length(offset), kMaxCornerRise)};
    const double height = find_floor(level, at).value_or(level.data().terrain.height_at(at));
    const bool is_wall = is_covered && height > *at.z;
    return Vec3{offset.x, offset.y, is_wall ? floor : height};
  };
  const Vec3 front_left = ground(ahead + left);
  const Vec3 front_right = ground(ahead - left);
  const Vec3 rear_left = ground(left - ahead);
  const Vec3 rear_right = ground(Vec2{} - ahead - left);
  const Vec3 normal = normalized(cross(front_right - rear_left, front_left - rear_right));
  const double height = std::max(front_left.z + rear_right.z, front_right.z + rear_left.z) / 2;
  const Water* water = level.data().water_at(placement.at);
  if (water != nullptr && spec.float_height &&
      water->height + *spec.float_height > height + spec.rest_height) {
    return {{placement.at.x, placement.at.y,
             water->surface_at(placement.at, level.time()) + *spec.float_height},
            upright_on(kUp, placement.heading)};
  }
  return {{placement.at.x, placement.at.y, height + spec.rest_height / normal.z},
          upright_on(normal, placement.heading)};
}

// How far the body must rise for its chassis to clear a crest between the wheels.
double chassis_depth(const LevelCollision& level, const CompiledModel& model,
                     const BodyState& motion) {
  ContactPoints points;
  for (const Hull& hull : model.hulls) {
    collide_with_terrain(level.terrain(), {hull, motion.frame()}, points);
  }
  double depth = 0;
  for (const ContactPoint& point : points) {
    depth = std::max(depth, -point.gap / std::max(point.normal.z, 0.5));
  }
  return depth;
}

// Lets the braked vehicle sink onto its springs, held at its place and heading.
void settle(const LevelCollision& level, const CompiledModel& model, const Placement& placement,
            VehicleState& vehicle) {
  std::vector<WheelReaction> none;
  BodyState& motion = vehicle.body;
  for (int i = 0; i < kMaxSettleTicks; ++i) {
    const BodyState before = motion;
    SimBody body(model, vehicle, kSettleTick);
    drive_vehicle(body, {level, {}, kSettleTick, none});
    // With nothing to stand on, or tipping over, it is best left as it was.
    if (!body.outcome.on_ground || body.frame.axes.up.z < 0.5) {
      motion = before;
      return;
    }
    integrate(body, kSettleTick);
    const Vec3 slid{motion.position.x - placement.at.x, motion.position.y - placement.at.y, 0};
    const Vec3& up = body.frame.axes.up;
    motion.position -= slid - kUp * (dot(slid, up) / up.z);
    motion.orientation = upright_on(rotate(motion.orientation, kUp), placement.heading);
    motion.velocity = motion.velocity * kSettleDamping;
    motion.angular_velocity = motion.angular_velocity * kSettleDamping;
    const bool still = length(motion.velocity) + length(motion.angular_velocity) < kSettled;
    if (still || chassis_depth(level, model, motion) > 0) return;
  }
}

}  // namespace

void place_on_ground(const LevelCollision& level, const CompiledModel& model,
                     const Placement& placement, VehicleState& vehicle) {
  const Pose pose = initial_pose(level, model.vehicle.spec(), placement);
  VehicleState trial{.body = {pose.position, pose.orientation},
                     .controls = {.brake = 1},
                     .kind = model.vehicle.state_at(0)};
  settle(level, model, placement, trial);
  trial.body.position.z += chassis_depth(level, model, trial.body) + placement.lift;

  // Along the ground, which a body that leans on its springs is not quite parallel to.
  const Vec3 velocity =
      model.vehicle.spec().anchored
          ? Vec3{}
          : rotate(pose.orientation, kForward) * placement.speed + kUp * placement.rise;
  vehicle = {.id = vehicle.id,
             .model = vehicle.model,
             .body = {trial.body.position, trial.body.orientation, velocity},
             .controls = vehicle.controls,
             .kind = model.vehicle.state_at(placement.speed),
             .respawns = vehicle.respawns,
             .ignores_slope_limit = vehicle.ignores_slope_limit,
             .intangible = vehicle.intangible,
             .zones = vehicle.zones};
}

}  // namespace switchback
