#include "common/ai/navigation/landing_site.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kSteepestGrade = 0.2;
constexpr int kBearings = 12;
constexpr int kRings = 6;

Vec2 bearing(int i) {
  const double angle = 2 * kPi * i / kBearings;
  return {std::cos(angle), std::sin(angle)};
}

bool is_level(const World& world, Vec2 at, double size) {
  const auto height = [&](Vec2 place) {
    const double ground = world.ground_height(place).value_or(-2 * kMaxLevelHeight);
    return std::max(ground, world.level().water_height_at(place).value_or(ground));
  };
  const double middle = height(at);
  for (int i = 0; i < kBearings; ++i) {
    if (std::abs(height(at + bearing(i) * size) - middle) > kSteepestGrade * size) return false;
  }
  return world.level().terrain.covers(at);
}

}  // namespace

std::optional<Vec2> find_landing_site(const World& world, Vec2 near, double range, double size,
                                      std::span<const Obstacle> obstacles) {
  for (int ring = 0; ring <= kRings; ++ring) {
    for (int i = 0; i < (ring == 0 ? 1 : kBearings); ++i) {
      const Vec2 at = near + bearing(i) * (range * ring / kRings);
      const auto holds = [&](const Obstacle& one) { return length(one.at - at) < one.radius; };
      if (std::ranges::none_of(obstacles, holds) && is_level(world, at, size)) return at;
    }
  }
  return std::nullopt;
}

}  // namespace switchback
