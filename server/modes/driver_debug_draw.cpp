#include "server/modes/driver_debug_draw.h"

#include <algorithm>

#include "common/ai/atlas.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxDrawnDrivers = 8;
constexpr double kPathSpacing = 4;  // m
constexpr double kHeadroom = 2;     // m; what is higher than this over the last point is a bridge

// A probe, as far as what it touches.
std::vector<Vec3> probe_until_hit(const ObstacleProbe& probe) {
  std::vector<Vec3> points{probe.points.front()};
  double left = probe.hit.value_or(kMaxLevelSize);
  for (const Vec3& joint : std::span(probe.points).subspan(1)) {
    const Vec3 from = points.back();
    const double span = distance(from, joint);
    points.push_back(span <= left ? joint : from + (joint - from) * (left / span));
    left -= span;
    if (left <= 0) break;
  }
  return points;
}

void draw_driver(const World& world, const Atlas& atlas, const VehicleState& vehicle,
                 const Driver& driver, AiDebugDraw& drawing) {
  const Frame frame{vehicle.body.position,
                    basis_of(from_roll_pitch_yaw(0, 0, heading(vehicle.body.orientation)))};
  const double floor = frame.origin.z - world.spec(vehicle.model).rest_height;
  const auto on_ground = [&](Vec2 at, double near_height) {
    return Vec3{at.x, at.y,
                atlas.ground_under(world.level(), {at.x, at.y, near_height + kHeadroom}).height};
  };
  // Such a line moves with the vehicle.
  const auto attach = [&](AiDebugLineKind kind, const std::vector<Vec3>& points) {
    AiDebugLine& line = drawing.lines.emplace_back(AiDebugLine{kind, vehicle.id});
    for (const Vec3& point : points) line.points.push_back(debug_point(frame.to_local(point)));
  };

  if (const auto way = driver.way_ahead(AiDebugLine::kMaxPoints, kPathSpacing); way.size() >= 2) {
    AiDebugLine& line = drawing.lines.emplace_back();
    Vec3 point = kUp * floor;
    for (const Vec2 at : way) {
      point = on_ground(at, point.z);
      line.points.push_back(debug_point(point));
    }
  }
  const DriverDebugInfo& info = driver.debug_info();
  attach(AiDebugLineKind::kAim, {frame.origin, on_ground(info.look_ahead, frame.origin.z)});
  for (const TurningCircle& circle : info.circles) {
    if (circle.radius <= 0 || circle.radius > kMaxLevelSize) continue;
    const Vec3 center{circle.center.x, circle.center.y, floor};
    attach(AiDebugLineKind::kTurningCircle, {center, center + kForward * circle.radius});
  }
  for (const ObstacleProbe& probe : info.probes) {
    if (probe.points.front() == probe.points.back()) continue;  // not in use
    attach(probe.hit ? AiDebugLineKind::kProbeHit : AiDebugLineKind::kProbe,
           probe_until_hit(probe));
  }
}

}  // namespace

AiDebugLine::Point debug_point(const Vec3& at) {
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}

AiDebugDraw draw_drivers(const World& world, const Atlas& atlas, std::vector<ActiveDriver> drivers,
                         const Vec3& eye) {
  std::erase_if(drivers, [&](const ActiveDriver& one) { return !world.find(one.vehicle); });
  const auto last =
      drivers.begin() + std::min<std::ptrdiff_t>(std::ssize(drivers), kMaxDrawnDrivers);
  std::ranges::partial_sort(drivers, last, {}, [&](const ActiveDriver& one) {
    return distance(world.find(one.vehicle)->body.position, eye);
  });
  AiDebugDraw drawing{.allowed = true};
  for (const ActiveDriver& one : std::span(drivers.begin(), last))
    draw_driver(world, atlas, *world.find(one.vehicle), *one.driver, drawing);
  return drawing;
}

}  // namespace switchback
