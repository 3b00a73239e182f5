// The separating-axis test for two convex shapes, one of which moves in a straight line. It tries
// four axes at once.
#pragma once

#include <cstdint>
#include <optional>

#include "common/sim/collision/hull.h"

namespace switchback {

enum class AxisSource : std::uint8_t { kFirstFace, kSecondFace, kEdges };

struct Separation {
  Vec3 normal;  // from the second shape toward the first
  double gap = -Box::kFar;
  double time = 0;  // the share of the tick after which they meet, or 0
  AxisSource source = AxisSource::kEdges;
};

// These return the axis to make contacts along, if the shapes come within `margin`. All is in the
// first one's frame, and `motion` is the first's against the second.
std::optional<Separation> find_separation(const Hull& first, const Hull& second, const Frame& place,
                                          const Vec3& motion, double margin);
std::optional<Separation> find_separation(const Hull& first, const Triangle& second,
                                          const Vec3& motion, double margin);

}  // namespace switchback
