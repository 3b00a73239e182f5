#include "common/gear/guns/hitscan.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/gear/guns/turret_geometry.h"
#include "common/level/casts.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr Vec3 kHalfHead{0.15, 0.15, 0.17};  // m

// In a vehicle's frame.
struct Line {
  Vec3 from;
  Vec3 to;

  std::optional<double> cast(const Pose& pose, const Box& box) const {
    const Frame frame = pose.frame();
    return cast_ray(box, frame.to_local(from), frame.to_local(to));
  }
};

std::optional<double> cast_at_turret(const VehicleParams& params, const TurretState& turret,
                                     const Line& line) {
  if (!params.turret) return std::nullopt;
  const double size = turret_size(params);
  const Pose housing{to_body_frame(params.body, params.turret->at_m),
                     from_roll_pitch_yaw(0, 0, -turret.yaw)};
  const double bore = 0.15 * size;
  return nearer_hit(line.cast(housing, {Vec3{-1.25, -1, 0} * size, Vec3{1, 1, 0.75} * size}),
                    line.cast(barrel_pose(params, turret.yaw, turret.pitch),
                              {{0, -bore, -bore}, {params.turret->barrel_length_m, bore, bore}}));
}

std::optional<double> cast_at_moving_parts(const World& world, const VehicleState& vehicle,
                                           const Line& line) {
  const VehicleParams& params = world.params(vehicle.model);
  std::optional<double> first = cast_at_turret(params, vehicle.turret, line);
  for (std::size_t i = 0; i < std::min(params.arms.size(), vehicle.arms.size()); ++i) {
    const Pose tool{widen(vehicle.arms[i].place), widen(vehicle.arms[i].orientation)};
    first = nearer_hit(first, line.cast(tool, tool_box(params.arms[i])));
  }
  const Telemetry telemetry = world.inspect(vehicle);
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    const Pose hub{wheel.hub, from_roll_pitch_yaw(0, 0, -wheel.steer_angle)};
    first = nearer_hit(
        first, line.cast(hub, Box::around({}, {wheel.radius, wheel.width / 2, wheel.radius})));
  }
  return first;
}

std::optional<double> cast_at_driver(const VehicleParams& params, const Line& line) {
  if (!params.damage || params.damage->armored_cab) return std::nullopt;
  for (const SeatParams& seat : seats_of(params)) {
    if (seat.role != SeatRole::kDriver) continue;
    return line.cast({to_body_frame(params.body, seat.at_m)}, Box::around({}, kHalfHead));
  }
  return std::nullopt;
}

bool passes_near(const Vec3& from, const Vec3& to, const Vec3& center, double radius) {
  const double share = saturate(dot(center - from, to - from) / length_squared(to - from));
  return length_squared(mix(from, to, share) - center) < square(radius);
}

}  // namespace

ShotResult trace_shot(const World& world, VehicleId shooter, const Vec3& from, const Vec3& to,
                      const IsManned& is_manned) {
  ShotResult result;
  double first = world.cast(from, to).value_or(1);
  const VehicleState* own = world.find(shooter);
  for (const VehicleState& vehicle : world.state().vehicles) {
    if (vehicle.intangible || (own != nullptr && own->intangible)) continue;
    const VehicleParams& params = world.params(vehicle.model);
    const double barrel = params.turret ? 2 * params.turret->barrel_length_m : 0;
    const double reach = world.spec(vehicle.model).reach() + barrel + 1;
    if (vehicle.id == shooter || !passes_near(from, to, vehicle.body.position, reach)) continue;
    const Frame frame = vehicle.body.frame();
    const Line line{frame.to_local(from), frame.to_local(to)};
    // A head is at the height of the windows, so the body in front of it is no cover.
    const bool has_driver = !vehicle.is_wrecked() && (!is_manned || is_manned(vehicle.id));
    const std::optional<double> head = has_driver ? cast_at_driver(params, line) : std::nullopt;
    const std::optional<double> share = nearer_hit(
        head,
        nearer_hit(world.cast(from, to, vehicle), cast_at_moving_parts(world, vehicle, line)));
    if (!share || *share >= first) continue;
    first = *share;
    result = {.hit = &vehicle,
              .on_hit = {mix(line.from, line.to, first), normalized(line.from - line.to)},
              .at_driver = head.has_value()};
  }
  result.end = mix(from, to, first);
  return result;
}

ShotResult fire_gun(const World& world, const VehicleState& shooter, Random& random,
                    const IsManned& is_manned) {
  const VehicleParams& params = world.params(shooter.model);
  SB_ASSERT(params.turret && params.turret->gun);
  const GunParams& gun = *params.turret->gun;
  const double spread = radians(gun.spread_deg);
  const double yaw = shooter.turret.yaw + random.between(-spread, spread);
  const Pose barrel =
      barrel_pose(params, yaw, shooter.turret.pitch + random.between(-spread, spread));
  // From the breech, so that a muzzle that is through a wall does not shoot past it.
  const Frame frame = shooter.body.frame();
  return trace_shot(world, shooter.id, frame.to_world(barrel.position),
                    frame.to_world(barrel.frame().to_world(kForward * gun.range_m)), is_manned);
}

}  // namespace switchback
