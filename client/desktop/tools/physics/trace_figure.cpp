#include "client/desktop/tools/physics/trace_figure.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/scene/view.h"
#include "common/core/scalar.h"

namespace switchback::desktop::physics {
namespace {

constexpr double kFloatsUnderAHull = 8;
constexpr double kShortestLoad = 0.6;  // m of arrow, for a wheel of a small vehicle

// Among how many arrows its weight is divided. A rotor has one, which may be longer.
double support_count(const VehicleModel& model) {
  if (model.spec().domain == MovementDomain::kAir) return 3;
  const std::size_t wheels = model.resting_probes().size();
  return wheels > 0 ? static_cast<double>(wheels) : kFloatsUnderAHull;
}

void add_wheel(const Frame& body, const WheelTelemetry& wheel, const Vec3& eye, Figure& figure) {
  const Vec3 hub = body.to_world(wheel.hub);
  const Vec3 up = body.axes.up * wheel.radius;
  if (wheel.is_ray) {
    figure.lines.push_back({Layer::kShapes, body.to_world(wheel.hard_point), hub - up});
    return;
  }
  const Vec3 along =
      body.axes.to_world({std::cos(wheel.steer_angle), -std::sin(wheel.steer_angle), 0});
  for (const double side : {-1, 1}) {
    const Vec3 outward = cross(body.axes.up, along) * (side * wheel.width / 2);
    const bool is_outer = dot(outward, hub - body.origin) >= 0;
    figure.add_ellipse(
        Layer::kShapes, hub + outward, along * wheel.radius, up,
        is_outer && dot(outward, eye - hub) > 0 ? Emphasis::kPlain : Emphasis::kFaint);
  }
}

}  // namespace

double grip_usage(const WheelTelemetry& wheel, double dt) {
  const Vec2& limit = wheel.grip_limit;
  const Vec2 force = tire_force(wheel, dt);
  return limit.x > 0 && limit.y > 0 ? length(Vec2{force.x / limit.x, force.y / limit.y}) : 0;
}

double force_scale(const VehicleModel& model, int zoom) {
  const double load = model.body().mass * kGravity / support_count(model);
  const double wanted = load / std::max(model.spec().radius / 3.5, kShortestLoad);
  // The series has three steps to a decade, which are nearly even in the logarithm.
  const double step = std::round(3 * std::log10(wanted)) - zoom;
  const double decade = std::floor(step / 3);
  return std::array{1, 2, 5}[static_cast<std::size_t>(step - 3 * decade)] * std::pow(10, decade);
}

void add_forces(const VehicleTrace& vehicle, double dt, double scale, Figure& figure) {
  const auto add = [&](Layer layer, const Vec3& at, const Vec3& force) {
    figure.arrows.push_back({layer, at, at + force / scale});
  };
  for (const WheelTelemetry& wheel : vehicle.telemetry.wheels) {
    if (!wheel.on_ground) continue;
    add(Layer::kSuspension, wheel.contact_point, wheel.normal * wheel.load);
    add(Layer::kSide, wheel.contact_point, wheel.across * tire_force(wheel, dt).y);
    add(Layer::kDrive, wheel.contact_point, wheel.along * tire_force(wheel, dt).x);
    figure.add_ellipse(
        Layer::kCircles, wheel.contact_point, wheel.along * (wheel.grip_limit.x / scale),
        wheel.across * (wheel.grip_limit.y / scale),
        grip_usage(wheel, dt) < kFullGripUsage ? Emphasis::kPlain : Emphasis::kAlarm);
  }
  for (const AppliedForce& lift : vehicle.telemetry.buoyancy)
    add(Layer::kBuoyancy, lift.at, lift.force);
  add(Layer::kThrust, vehicle.frame.origin, vehicle.thrust_and_drag);
  figure.dots.push_back({Layer::kThrust, vehicle.frame.origin});
  for (const AppliedForce& push : vehicle.contact_forces)
    add(Layer::kContacts, push.at, push.force);
}

void add_contact_points(const VehicleTrace& vehicle, Figure& figure) {
  for (const WheelTelemetry& wheel : vehicle.telemetry.wheels) {
    if (!wheel.on_ground) continue;
    figure.dots.push_back({Layer::kContacts, wheel.contact_point});
  }
  for (const Vec3& point : vehicle.contact_points) figure.dots.push_back({Layer::kContacts, point});
}

void add_shapes(const VehicleTrace& vehicle, const Vec3& eye, Figure& figure) {
  for (const HullEdge& edge : vehicle.edges) {
    figure.lines.push_back(
        {Layer::kShapes, edge.from, edge.to, edge.faces_eye ? Emphasis::kPlain : Emphasis::kFaint});
  }
  for (const WheelTelemetry& wheel : vehicle.telemetry.wheels)
    add_wheel(vehicle.frame, wheel, eye, figure);
}

void add_solids(std::vector<Triangle> triangles, const Vec3& center, Figure& figure) {
  if (triangles.size() > kMaxTriangles) {
    std::ranges::nth_element(
        triangles, triangles.begin() + kMaxTriangles, {},
        [&](const Triangle& each) { return distance_to(each.bounds(), center); });
    triangles.resize(kMaxTriangles);
  }
  for (const Triangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.corners;
    figure.add_polyline(Layer::kShapes, std::array{a, b, c, a}, Emphasis::kFaint);
  }
}

}  // namespace switchback::desktop::physics
