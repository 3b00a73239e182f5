#include "client/desktop/tools/physics/shape_figure.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/scene/view.h"

namespace switchback::desktop::physics {
namespace {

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
