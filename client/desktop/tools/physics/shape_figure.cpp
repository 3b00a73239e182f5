#include "client/desktop/tools/physics/shape_figure.h"

#include <algorithm>

#include "client/desktop/scene/view.h"
#include "common/sim/actor.h"
#include "common/sim/stage.h"

namespace switchback::desktop::physics {
namespace {

constexpr double kOnFace = 1e-3;  // m

// On a convex hull, an edge shows if one of its faces does.
bool shows(const Hull& hull, const Vec3& middle, const Vec3& eye) {
  return std::ranges::any_of(hull.faces, [&](const Plane& face) {
    return face.distance_to(eye) > 0 && face.distance_to(middle) > -kOnFace;
  });
}

void add_wheel(const Frame& body, const WheelReading& wheel, const Vec3& eye, Figure& figure) {
  const Probe& probe = wheel.probe;
  const Vec3 hub = body.to_world(wheel.telemetry.hub);
  const Vec3 up = body.axes.up * probe.radius;
  if (probe.is_ray) {
    figure.lines.push_back({Layer::kShapes, body.to_world(probe.hard_point), hub - up});
    return;
  }
  const Vec3 along = body.axes.to_world({probe.heading.x, probe.heading.y, 0});
  for (const double side : {-1, 1}) {
    const Vec3 outward = cross(body.axes.up, along) * (side * probe.half_width);
    const bool is_outer = dot(outward, hub - body.origin) >= 0;
    figure.add_ellipse(Layer::kShapes, hub + outward, along * probe.radius, up,
                       is_outer && dot(outward, eye - hub) > 0 ? Stress::kPlain : Stress::kFaint);
  }
}

}  // namespace

void add_shapes(const Reading& reading, const Vec3& eye, Figure& figure) {
  const Frame& body = reading.frame;
  for (const Hull& hull : reading.model->hulls) {
    for (const auto& [first, second] : hull.edges) {
      const Vec3& from = hull.vertices[first];
      const Vec3& to = hull.vertices[second];
      figure.lines.push_back(
          {Layer::kShapes, body.to_world(from), body.to_world(to),
           shows(hull, mix(from, to, 0.5), body.to_local(eye)) ? Stress::kPlain : Stress::kFaint});
    }
  }
  for (const WheelReading& wheel : reading.wheels) add_wheel(body, wheel, eye, figure);
}

void add_solids(const Stage& stage, const Box& around, const Vec3& eye, Figure& figure) {
  std::vector<Triangle> facing;
  const auto gather = [&](const TriangleTree& tree, const Frame& frame) {
    tree.for_each_in(local_bounds(frame, around), [&](Triangle triangle) {
      for (Vec3& corner : triangle.corners) corner = frame.to_world(corner);
      const auto& [a, b, c] = triangle.corners;
      if (dot(cross(b - a, c - a), eye - a) > 0) facing.push_back(triangle);
    });
  };
  gather(stage.scenery(), {});
  for (const PlacedMover& mover : stage.movers()) gather(mover.tree, mover.carrier.frame);
  if (facing.size() > kMaxTriangles) {
    std::ranges::nth_element(facing, facing.begin() + kMaxTriangles, {}, [&](const Triangle& each) {
      return distance_to(each.bounds(), around.center());
    });
    facing.resize(kMaxTriangles);
  }
  for (const Triangle& triangle : facing) {
    const auto& [a, b, c] = triangle.corners;
    figure.add_polyline(Layer::kShapes, std::array{a, b, c, a}, Stress::kFaint);
  }
}

}  // namespace switchback::desktop::physics
