#include "common/sim/collision/separating_axis.h"

#include <utility>

namespace switchback {
namespace {

// A face gives a whole patch, so a pair of edges must be this much better, in meters, to be chosen.
constexpr double kEdgeBias = 0.005;

std::pair<double, double> extent(std::span<const Vec3> vertices, const Vec3& axis) {
  double low = Box::kFar;
  double high = -Box::kFar;
  for (const Vec3& vertex : vertices) {
    const double along = dot(vertex, axis);
    low = std::min(low, along);
    high = std::max(high, along);
  }
  return {low, high};
}

}  // namespace

bool AxisSearch::try_axis(const Vec3& axis, AxisSource source) {
  const auto [first_low, first_high] = extent(first_, axis);
  const auto [second_low, second_high] = extent(second_, axis);
  try_side(axis, first_low - second_high, source);
  try_side(-axis, second_low - first_high, source);
  return persistent_gap_ <= margin_;
}

void AxisSearch::try_side(const Vec3& normal, double gap, AxisSource source) {
  const double bias = source == AxisSource::kEdges ? kEdgeBias : 0;
  const double opening = dot(motion_, normal);
  if (gap - bias > widest_score_) {
    widest_score_ = gap - bias;
    widest_ = {normal, gap, 0, source};
  }
  const double min_gap = gap + std::min(opening, 0.0) - bias;
  if (min_gap > persistent_gap_) {
    persistent_gap_ = min_gap;
    persistent_ = {normal, gap, 0, source};
  }
  if (gap > bias) {
    const double time = opening < 0 ? (gap - bias) / -opening : Box::kFar;
    if (time > entering_.time) entering_ = {normal, gap, time, source};
  } else if (opening > 0) {
    exit_time_ = std::min(exit_time_, (bias - gap) / opening);
  }
}

std::optional<Separation> AxisSearch::result() const {
  if (widest_score_ <= 0) return widest_;
  if (entering_.time <= exit_time_) return entering_;
  // They miss. Only an axis that stays open may guard the gap: any other would stop them.
  if (persistent_gap_ >= 0 && persistent_gap_ <= margin_) return persistent_;
  return std::nullopt;
}

}  // namespace switchback
