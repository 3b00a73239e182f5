// The separating-axis test for two convex shapes, one of which moves in a straight line.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "common/core/box.h"
#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback {

enum class AxisSource : std::uint8_t { kFirstFace, kSecondFace, kEdges };

struct Separation {
  Vec3 normal;  // from the second shape toward the first
  double gap = -Box::kFar;
  double time = 0;  // the share of the tick after which they meet, or 0
  AxisSource source = AxisSource::kEdges;
};

class AxisSearch {
 public:
  // Shapes are their vertices, and `motion` is the first's against the second.
  AxisSearch(std::span<const Vec3> first, std::span<const Vec3> second, const Vec3& motion,
             double margin)
      : first_(first), second_(second), motion_(motion), margin_(margin) {}

  // Tries a unit axis. Returns false once the shapes are known to stay apart.
  bool try_axis(const Vec3& axis, AxisSource source);
  // The axis to make contacts along, if they come near.
  std::optional<Separation> result() const;

 private:
  void try_side(const Vec3& normal, double gap, AxisSource source);

  std::span<const Vec3> first_;
  std::span<const Vec3> second_;
  Vec3 motion_;
  double margin_;

  Separation widest_;      // now
  Separation persistent_;  // the one whose least gap over the tick is greatest
  Separation entering_;    // the last to close
  double widest_score_ = -Box::kFar;
  double persistent_gap_ = -Box::kFar;
  double exit_time_ = 1;
};

}  // namespace switchback
