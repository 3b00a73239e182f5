#include "common/sim/clearance.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/spawn_search.h"

namespace switchback {
namespace {

constexpr double kHarmlessDepth = 0.1;  // m
constexpr int kLinesPerSide = 7;

// The other's chassis, as a box in the frame of the first.
Box bounds_in_frame_of(const World& world, const VehicleState& own, const VehicleState& other) {
  const Box& box = world.spec(other.model).chassis;
  Box bounds;
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double z : {box.min.z, box.max.z})
        bounds = bounds.with(own.body.frame().to_local(other.body.frame().to_world({x, y, z})));
    }
  }
  return bounds;
}

// The length of a line that is inside both bodies. Its ends are outside them.
double length_inside(const World& world, const Vec3& top, const Vec3& bottom, const VehicleState& a,
                     const VehicleState& b) {
  const auto outside = [&](const Vec3& from, const Vec3& to) {
    return std::max(world.cast(from, to, a).value_or(1), world.cast(from, to, b).value_or(1));
  };
  return (1 - outside(top, bottom) - outside(bottom, top)) * distance(top, bottom);
}

}  // namespace

// A box says too much of a round or hollow body, so a grid of upright lines probes the real shapes
// where the boxes meet.
bool interpenetrate(const World& world, const VehicleState& a, const VehicleState& b) {
  if (!a.can_touch(b)) return false;
  const double reach = world.spec(a.model).radius + world.spec(b.model).radius;
  if (length_squared(a.body.position - b.body.position) >= square(reach)) return false;
  const bool a_is_smaller = world.spec(a.model).radius <= world.spec(b.model).radius;
  const VehicleState& small = a_is_smaller ? a : b;
  const Box& own = world.spec(small.model).chassis;
  const Box other = bounds_in_frame_of(world, small, a_is_smaller ? b : a);
  const Vec3 corner = component_max(own.min, other.min);
  const Vec3 size = component_min(own.max, other.max) - corner;
  const Vec3 half = own.half_size();
  const double harmless = std::min({kHarmlessDepth, half.x, half.y, half.z});
  if (std::min({size.x, size.y, size.z}) <= harmless) return false;

  const Frame frame = small.body.frame();
  for (int row = 0; row < kLinesPerSide; ++row) {
    for (int column = 0; column < kLinesPerSide; ++column) {
      const Vec3 point{corner.x + size.x * (row + 0.5) / kLinesPerSide,
                       corner.y + size.y * (column + 0.5) / kLinesPerSide, 0};
      if (length_inside(world, frame.to_world(point + kUp * (2 * reach)),
                        frame.to_world(point - kUp * (2 * reach)), a, b) > harmless) {
        return true;
      }
    }
  }
  return false;
}

bool is_clear(const World& world, Vec2 at, double radius) {
  return std::ranges::none_of(world.state().vehicles, [&](const VehicleState& other) {
    const VehicleSpec& spec = world.spec(other.model);
    return spec.is_solid && !other.intangible &&
           length(at - other.body.position.xy()) < radius + spec.radius;
  });
}

std::optional<Placement> find_clear_spawn(const World& world, ModelId model) {
  const Placement place = find_spawn(world, model);
  return is_clear(world, place.at, world.spec(model).radius) ? std::optional(place) : std::nullopt;
}

Placement find_safe_place_near(const World& world, VehicleState vehicle, Vec2 at) {
  vehicle.body.position = {at.x, at.y, world.floor_height({at}).value_or(0)};
  return find_safe_place(world, vehicle);
}

}  // namespace switchback
