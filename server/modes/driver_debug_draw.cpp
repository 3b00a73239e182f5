#include "server/modes/driver_debug_draw.h"

#include <algorithm>
#include <utility>

#include "common/ai/driver_debug_info.h"
#include "common/ai/driving_map.h"

namespace switchback {
namespace {

constexpr std::size_t kMostDrivers = 8;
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

class DriverPlanDrawer {
 public:
  DriverPlanDrawer(const World& world, const DrivingMap& driving_map, const VehicleState& vehicle,
                   AiDebugDraw& sketch)
      : driving_map_(driving_map),
        vehicle_(vehicle),
        frame_{vehicle.body.position,
               basis_of(from_roll_pitch_yaw(0, 0, heading(vehicle.body.orientation)))},
        floor_(frame_.origin.z - world.spec(vehicle.model).rest_height),
        sketch_(sketch) {}

  void draw(const Driver& driver) {
    draw_path(driver.way_ahead(AiDebugLine::kMaxPoints, kPathSpacing));
    const DriverDebugInfo& debug_info = driver.debug_info();
    attach(AiDebugLineKind::kAim,
           {frame_.origin, on_ground(debug_info.look_ahead, frame_.origin.z)});
    for (const TurningCircle& circle : debug_info.circles) {
      if (circle.radius <= 0 || circle.radius > kMaxLevelSize) continue;
      const Vec3 center{circle.center.x, circle.center.y, floor_};
      attach(AiDebugLineKind::kTurningCircle, {center, center + kForward * circle.radius});
    }
    for (const ObstacleProbe& probe : debug_info.probes) {
      if (probe.points.front() == probe.points.back()) continue;  // not in use
      attach(probe.hit ? AiDebugLineKind::kProbeHit : AiDebugLineKind::kProbe,
             probe_until_hit(probe));
    }
  }

 private:
  Vec3 on_ground(Vec2 at, double near_height) const {
    return {at.x, at.y, driving_map_.ground_under({at.x, at.y, near_height + kHeadroom}).height};
  }

  void draw_path(const std::vector<Vec2>& way) {
    if (way.size() < 2) return;
    AiDebugLine& line = sketch_.lines.emplace_back();
    double height = floor_;
    for (const Vec2 at : way) {
      const Vec3 point = on_ground(at, height);
      height = point.z;
      line.points.push_back(sketch_point(point));
    }
  }

  void attach(AiDebugLineKind kind, const std::vector<Vec3>& points) {
    AiDebugLine& line = sketch_.lines.emplace_back(AiDebugLine{kind, vehicle_.id});
    for (const Vec3& point : points) line.points.push_back(sketch_point(frame_.to_local(point)));
  }

  const DrivingMap& driving_map_;
  const VehicleState& vehicle_;
  Frame frame_;
  double floor_;
  AiDebugDraw& sketch_;
};

}  // namespace

AiDebugLine::Point sketch_point(const Vec3& at) {
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}

AiDebugDraw sketch_drivers(const World& world, const DrivingMap& driving_map,
                           std::vector<ActiveDriver> drivers, const Vec3& eye) {
  std::erase_if(drivers, [&](const ActiveDriver& one) { return !world.find(one.vehicle); });
  const auto last = drivers.begin() + std::min<std::ptrdiff_t>(std::ssize(drivers), kMostDrivers);
  std::ranges::partial_sort(drivers, last, {}, [&](const ActiveDriver& one) {
    return distance(world.find(one.vehicle)->body.position, eye);
  });
  AiDebugDraw sketch{.allowed = true};
  for (const ActiveDriver& one : std::span(drivers.begin(), last)) {
    DriverPlanDrawer(world, driving_map, *world.find(one.vehicle), sketch).draw(*one.driver);
  }
  return sketch;
}

}  // namespace switchback
