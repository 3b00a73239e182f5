#include "common/sim/standing.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/crash/harming.h"
#include "common/sim/driving.h"
#include "common/sim/floors.h"
#include "common/sim/terrain_contacts.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

// Settling runs at a rate of its own, so that it ends the same at every tick rate.
constexpr double kSettleTick = 1.0 / 60;
constexpr int kMostSettleTicks = 240;
constexpr double kSettleDamping = 0.85;  // of the velocity, kept each tick
constexpr double kSettled = 1e-5;        // m/s and rad/s
// Of the floor under a corner over that under the middle, in meters: less than a tunnel's height.
constexpr double kMostCornerRise = 1.8;

// Upright on the ground's slope, with the nose over the heading.
Quat lying_on(const Vec3& normal, double heading) {
  const Vec3 up = rotate(from_rotation_vector(kUp * -heading), normal);
  return from_roll_pitch_yaw(trig::atan2(-up.y, length(Vec2{up.x, up.z})), trig::atan2(up.x, up.z),
                             heading);
}

// The pose in which the body's rest height stands on the plane through four points of the ground.
Pose first_guess(const Stage& stage, const Outline& outline, const Placement& placement) {
  const trig::SinCos turn = trig::sin_cos(placement.heading);
  const Vec3 half = outline.chassis.half_size();
  const Vec2 ahead = Vec2{turn.cos, turn.sin} * (0.6 * half.x);
  const Vec2 left = Vec2{-turn.sin, turn.cos} * (0.9 * half.y);
  const double floor = find_floor(stage, placement).value_or(0);
  const bool is_covered = stage.ground_height(placement.at) > floor;
  const auto ground = [&](Vec2 offset) {
    const Position at{placement.at + offset, floor + std::min(length(offset), kMostCornerRise)};
    const double height = find_floor(stage, at).value_or(stage.level().terrain.height_at(at));
    const bool is_wall = is_covered && height > *at.z;
    return Vec3{offset.x, offset.y, is_wall ? floor : height};
  };
  const Vec3 front_left = ground(ahead + left);
  const Vec3 front_right = ground(ahead - left);
  const Vec3 rear_left = ground(left - ahead);
  const Vec3 rear_right = ground(Vec2{} - ahead - left);
  const Vec3 normal = normalized(cross(front_right - rear_left, front_left - rear_right));
  const double height = std::max(front_left.z + rear_right.z, front_right.z + rear_left.z) / 2;
  const Water* water = stage.level().water_at(placement.at);
  if (water != nullptr && outline.float_height &&
      water->height + *outline.float_height > height + outline.rest_height) {
    return {{placement.at.x, placement.at.y,
             water->surface_at(placement.at, stage.time()) + *outline.float_height},
            lying_on(kUp, placement.heading)};
  }
  return {{placement.at.x, placement.at.y, height + outline.rest_height / normal.z},
          lying_on(normal, placement.heading)};
}

// How far the body must rise for its chassis to clear a crest between the wheels.
double belly_depth(const Stage& stage, const Model& model, const BodyState& body) {
  ContactPoints points;
  for (const Hull& hull : model.hulls) {
    collide_with_terrain(stage.terrain(), {hull, body.frame()}, points);
  }
  double depth = 0;
  for (const ContactPoint& point : points) {
    depth = std::max(depth, -point.gap / std::max(point.normal.z, 0.5));
  }
  return depth;
}

// Lets the braked vehicle sink onto its springs, held at its place and heading.
void settle(const Stage& stage, const Model& model, const Placement& placement,
            VehicleState& vehicle) {
  std::vector<Reaction> none;
  BodyState& body = vehicle.body;
  for (int i = 0; i < kMostSettleTicks; ++i) {
    const BodyState before = body;
    Actor actor(model, vehicle, kSettleTick);
    drive_vehicle(stage, actor, {}, kSettleTick, none);
    // With nothing to stand on, or tipping over, it is best left as it was.
    if (!actor.outcome.on_ground || actor.frame.axes.up.z < 0.5) {
      body = before;
      return;
    }
    integrate(actor, kSettleTick);
    const Vec3 slid{body.position.x - placement.at.x, body.position.y - placement.at.y, 0};
    const Vec3& up = actor.frame.axes.up;
    body.position -= slid - kUp * (dot(slid, up) / up.z);
    body.orientation = lying_on(rotate(body.orientation, kUp), placement.heading);
    body.velocity = body.velocity * kSettleDamping;
    body.angular_velocity = body.angular_velocity * kSettleDamping;
    const bool still = length(body.velocity) + length(body.angular_velocity) < kSettled;
    if (still || belly_depth(stage, model, body) > 0) return;
  }
}

}  // namespace

void stand(const Stage& stage, const Model& model, const Placement& placement,
           VehicleState& vehicle) {
  const Pose pose = first_guess(stage, model.vehicle.outline(), placement);
  VehicleState trial{.body = {pose.position, pose.orientation},
                     .controls = {.brake = 1},
                     .kind = model.vehicle.state_at(0)};
  settle(stage, model, placement, trial);
  trial.body.position.z += belly_depth(stage, model, trial.body) + placement.lift;

  // Along the ground, which a body that leans on its springs is not quite parallel to.
  const Vec3 velocity =
      model.vehicle.outline().anchored
          ? Vec3{}
          : rotate(pose.orientation, kForward) * placement.speed + kUp * placement.rise;
  vehicle = {.id = vehicle.id,
             .model = vehicle.model,
             .body = {trial.body.position, trial.body.orientation, velocity},
             .controls = vehicle.controls,
             .kind = model.vehicle.state_at(placement.speed),
             .condition = lasting_part(vehicle.condition),
             .respawns = vehicle.respawns,
             .ignores_slope_limit = vehicle.ignores_slope_limit,
             .arms = arms_at_rest(model.vehicle.params())};
}

}  // namespace switchback
