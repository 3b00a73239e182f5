#include "common/sim/wheel_paths.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/vectorized.h"
#include "common/sim/collision/contact.h"

namespace switchback {
namespace {

// A wheel takes the ground for a plane during a step, so a step may move it only this far toward a
// face, in meters. The error grows with the square of a step, so a tick that is longer than usual
// is allowed less.
constexpr double kMaxApproach = 0.04;
constexpr double kDefaultTick = 1.0 / 60;
constexpr int kMaxTerrainSamples = 8;

}  // namespace

// NOLINTNEXTLINE(*-member-init): the quads are set in vector instructions
WheelPaths::WheelPaths(const SimBody& body, const WheelShapes& shapes, const Quad& travel,
                       double dt, WheelOutlook& outlook)
    : body_(body),
      shapes_(shapes),
      outlook_(outlook),
      steps_per_meter_(square(std::max(dt * (1 / kDefaultTick), 1.0)) * (1 / kMaxApproach)) {
  vectorized([&] {
    half_travel_ = travel * 0.5;
    middle_ = shapes.frame.origin - shapes.frame.axes.up * half_travel_;
    reach_ = Quad3{shapes.radius, shapes.half_width, shapes.radius + half_travel_} +
             Quad3{kContactMargin, kContactMargin, kContactMargin};
    const Quad3 arm = middle_ - broadcast(body.frame.origin);
    motion_ = (broadcast(body.start_velocity) + cross(broadcast(body.start_spin), arm)) * dt;
    local_motion_ = shapes.frame.axes.to_local(motion_);
  });
}

inline void WheelPaths::note_approach(const Quad& approach) const {
  outlook_.steps = std::max(outlook_.steps, largest_lane(approach) * steps_per_meter_);
}

void WheelPaths::widen(QuadBox& bounds) const {
  vectorized([&] {
    const Quad3 half = absolute(shapes_.frame.axes).to_world(reach_);
    const Quad3 end = middle_ + motion_;
    bounds = {min(bounds.min, min(middle_, end) - half), max(bounds.max, max(middle_, end) + half)};
  });
}

// From the terrain's slope in each half cell. The tire meets a bank ahead of its lowest point.
inline Quad WheelPaths::sample_terrain_approach(const TerrainIndex& terrain) const {
  const Quad3 bottom = middle_ - shapes_.frame.axes.up * (shapes_.radius + half_travel_);
  const Quad lowest = bottom.z + min(motion_.z, 0);
  const Quad travel = max(length(motion_.xy()), 1e-3);
  const Quad ahead = travel + shapes_.radius * 0.5;
  const Vec2 cell = terrain.grid().cell;
  const int samples =
      1 + static_cast<int>(std::min<double>(2 * largest_lane(ahead) / std::min(cell.x, cell.y),
                                            kMaxTerrainSamples));
  const Quad ticks = ahead / (travel * samples);  // from one sample to the next
  Quad height = terrain.facets_at(bottom.xy()).height;
  Quad approach = 0;
  for (int i = 1; i <= samples; ++i) {
    const Quad next = terrain.facets_at(bottom.xy() + motion_.xy() * (ticks * i)).height;
    approach = max(approach,
                   choose(lowest < max(height, next), abs((next - height) / ticks - motion_.z), 0));
    height = next;
  }
  return approach;
}

void WheelPaths::examine_terrain(const TerrainIndex& terrain, const TerrainBounds& near) const {
  if (body_.bounds.min.z > near.top) return;
  // The ground's normal lies in a cone around the vertical.
  const Vec3& up = body_.frame.axes.up;
  if (up.z - near.slope < kMinBearingNormal * (1 + near.slope)) {  // as in few ticks
    const double cone = length(Vec2{1, near.slope});
    const double lean = near.slope * length(up.xy());
    if (up.z + lean < kOverheadNormal * cone) return;
    outlook_.near_steep_face |= up.z - lean < kMinBearingNormal * cone;
    if (up.z <= 0) return;
  }
  vectorized([&] {
    // Most ticks are one step on any slope that there is nearby.
    const auto [east, north, west, south] = near.rises;
    const Quad2 most{motion_.x * east, motion_.y * north};
    const Quad2 least{motion_.x * -west, motion_.y * -south};
    const Quad closing = max(most.x, least.x) + max(most.y, least.y) - motion_.z;
    const Quad opening = motion_.z - min(most.x, least.x) - min(most.y, least.y);
    if (any_lane(max(closing, opening) * steps_per_meter_ > 1))
      note_approach(sample_terrain_approach(terrain));
  });
}

void WheelPaths::examine_triangle(const QuadMask& wheels, const QuadTriangle& triangle) const {
  vectorized([&] {
    const auto& [a, b, c] = triangle;
    const Quad3 area = cross(b - a, c - a);
    // Most faces bear the wheel, and take one step. Squares need no root to tell.
    const Quad size2 = dot(area, area);
    if (!any_lane(wheels &
                  ((square(dot(area, local_motion_) * steps_per_meter_) > size2) |
                   (area.z * abs(area.z) < kMinBearingNormal * kMinBearingNormal * size2)))) {
      return;
    }
    const Quad3 normal = area * (1 / sqrt(size2));
    const Quad approach = abs(dot(normal, local_motion_));
    const Quad3 middle{0, 0, -half_travel_};
    const Quad3 end = middle + local_motion_;
    const Quad3 apart =
        max(min(min(a, b), c) - max(middle, end), min(middle, end) - max(max(a, b), c)) - reach_;
    const QuadMask near =
        wheels & (max(max(apart.x, apart.y), apart.z) <= 0) & (normal.z >= kOverheadNormal) &
        (abs(dot(normal, a - middle)) <= dot(absolute(normal), reach_) + approach);
    note_approach(choose(near, approach, 0));
    outlook_.near_steep_face |= any_lane(near & (normal.z < kMinBearingNormal));
  });
}

void WheelPaths::examine_contact(const WheelContact& contact) const {
  vectorized([&] {
    note_approach(choose(contact.count > 0, abs(dot(contact.hit.normal, local_motion_)), 0));
  });
}

}  // namespace switchback
