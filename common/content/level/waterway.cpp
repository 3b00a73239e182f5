#include "common/content/level/waterway.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "common/core/curve.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kLakeRadius = 91;
constexpr double kRiverHalfWidth = 14;
constexpr double kFordHalfWidth = 9;
constexpr double kBankReach = 75;
constexpr Vec2 kFord{95, -95};

// The lesser of two heights, with the crease between them rounded off. The rounding fades toward
// the waterline, which it must not move.
double soft_min(double a, double b) {
  const double least = std::min(a, b);
  const double rounding = std::clamp(least, 0.01, 6.0);
  return least - rounding / 4 * square(saturate(1 - std::abs(a - b) / rounding));
}

// A winding arc about the origin, whose ends turn in to the lake.
std::vector<Vec2> river_center_line() {
  constexpr int kSegments = 40;
  std::vector<Vec2> line;
  for (int i = 0; i <= kSegments; ++i) {
    const double share = static_cast<double>(i) / kSegments;
    const double angle = radians(mix(168.0, -104.0, share));
    const double inward = 1 - smoothstep(6 * std::min(share, 1 - share));
    const double out = 132 + 6 * trig::sin(5 * angle) - 40 * inward;
    line.push_back(Vec2{trig::cos(angle), trig::sin(angle)} * out);
  }
  return line;
}

// Each profile gives heights by the distance inland from the waterline.
double lake_height(Vec2 at) {
  static const Curve kBeach{{-30, -3}, {-12, -2.1}, {-4, -0.4}, {0, 0},
                            {12, 0.9}, {45, 9},     {75, 40}};
  const double coves = 2 * (trig::sin(at.x / 17) + trig::sin(at.y / 23));
  return value_at(kBeach, length(at - kLakeCenter) - kLakeRadius + coves);
}

double river_height(Vec2 at) {
  static const Curve kBankProfile{{-8, -2}, {0, 0}, {5, 0.8}, {40, 9}, {70, 40}};
  static const Curve kFordProfile{{-3, -0.22}, {0, 0}, {6, 0.5}, {50, 7.5}, {75, 40}};
  static const std::vector<Vec2> kRiver = river_center_line();
  double nearest = square(2 * kWaterwayRadius);
  for (std::size_t i = 1; i < kRiver.size(); ++i) {
    const Vec2 run = kRiver[i] - kRiver[i - 1];
    const Vec2 offset = at - kRiver[i - 1];
    const Vec2 miss = offset - run * saturate(dot(offset, run) / dot(run, run));
    nearest = std::min(nearest, dot(miss, miss));
  }
  const double inland = std::sqrt(nearest) - kRiverHalfWidth;
  // The ford runs straight out from the origin.
  const double aside =
      dot(at, kFord) > 0 ? std::abs(cross(at, kFord)) / length(kFord) : kWaterwayRadius;
  return mix(value_at(kFordProfile, inland), value_at(kBankProfile, inland),
             smoothstep((aside - kFordHalfWidth) / 22));
}

}  // namespace

double carve_waterway(Vec2 at, double ground) {
  if (length(at) > kWaterwayRadius + kBankReach) return ground;
  return soft_min(ground, soft_min(lake_height(at), river_height(at)));
}

}  // namespace switchback
