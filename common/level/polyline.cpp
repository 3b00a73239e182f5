#include "common/level/polyline.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/box.h"
#include "common/core/scalar.h"

namespace switchback {

Polyline::Polyline(std::vector<Vec2> points) : points_(std::move(points)), stations_{0} {
  SB_ASSERT(!points_.empty());
  for (std::size_t i = 1; i < points_.size(); ++i)
    stations_.push_back(stations_.back() + switchback::length(points_[i] - points_[i - 1]));
}

Vec2 Polyline::at(double along) const {
  const auto next =
      static_cast<std::size_t>(std::ranges::upper_bound(stations_, along) - stations_.begin());
  if (next == 0) return points_.front();
  if (next == points_.size()) return points_.back();
  const double share = (along - stations_[next - 1]) / (stations_[next] - stations_[next - 1]);
  return points_[next - 1] + (points_[next] - points_[next - 1]) * share;
}

double Polyline::project(Vec2 point) const {
  double best = 0;
  double min_miss = Box::kFar;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Vec2 leg = points_[i] - points_[i - 1];
    const Vec2 offset = point - points_[i - 1];
    const double share = saturate(dot(offset, leg) / (dot(leg, leg) + 1e-12));
    const double miss = switchback::length(offset - leg * share);
    if (miss >= min_miss) continue;
    min_miss = miss;
    best = mix(stations_[i - 1], stations_[i], share);
  }
  return best;
}

}  // namespace switchback
