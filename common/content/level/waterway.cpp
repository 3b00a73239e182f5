#include "common/content/level/waterway.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kLakeRadius = 91;
constexpr double kRiverHalfWidth = 14;
constexpr double kFordHalfWidth = 9;
constexpr double kBankReach = 75;

// The lesser of two heights, with the crease between them rounded off. The rounding fades toward
// the waterline, which it must not move.
double soft_min(double a, double b) {
  const double least = std::min(a, b);
  const double rounding = std::clamp(least, 0.01, 6.0);
  return least - rounding / 4 * square(saturate(1 - std::abs(a - b) / rounding));
}

}  // namespace

// A winding arc about the origin, whose ends turn in to the lake.
Waterway::Waterway() {
  constexpr int kSegments = 40;
  for (int i = 0; i <= kSegments; ++i) {
    const double share = static_cast<double>(i) / kSegments;
    const double angle = radians(mix(168.0, -104.0, share));
    const double inward = 1 - smoothstep(6 * std::min(share, 1 - share));
    const double out = 132 + 6 * trig::sin(5 * angle) - 40 * inward;
    river_.push_back(Vec2{trig::cos(angle), trig::sin(angle)} * out);
  }
}

double Waterway::carved(Vec2 at, double ground) const {
  if (length(at) > kRadius + kBankReach) return ground;
  return soft_min(ground, soft_min(lake_height(at), river_height(at)));
}

double Waterway::lake_height(Vec2 at) const {
  const double coves = 2 * (trig::sin(at.x / 17) + trig::sin(at.y / 23));
  return value_at(beach_, length(at - kLake) - kLakeRadius + coves);
}

double Waterway::river_height(Vec2 at) const {
  double nearest = square(2 * kRadius);
  for (std::size_t i = 1; i < river_.size(); ++i) {
    const Vec2 run = river_[i] - river_[i - 1];
    const Vec2 offset = at - river_[i - 1];
    const Vec2 miss = offset - run * saturate(dot(offset, run) / dot(run, run));
    nearest = std::min(nearest, dot(miss, miss));
  }
  const double inland = std::sqrt(nearest) - kRiverHalfWidth;
  // The ford runs straight out from the origin.
  const double aside = dot(at, kFord) > 0 ? std::abs(cross(at, kFord)) / length(kFord) : kRadius;
  return mix(value_at(ford_, inland), value_at(bank_, inland),
             smoothstep((aside - kFordHalfWidth) / 22));
}

}  // namespace switchback
