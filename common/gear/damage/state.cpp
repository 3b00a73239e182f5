#include "common/gear/damage/state.h"

#include <algorithm>
#include <cmath>

namespace switchback {
namespace {

constexpr double kSameDent = 0.6;  // m
constexpr int kMaxDentDepth = 40;  // cm

int severity_of(const Dent& dent) { return 8 * dent.depth + dent.scrape; }

}  // namespace

Dent Dent::at(const Box& chassis, const Vec3& point) {
  const auto across = [](double offset, double half) {
    return static_cast<std::int8_t>(std::round(127 * std::clamp(offset / half, -1.0, 1.0)));
  };
  const Vec3 offset = point - chassis.center();
  const Vec3 half = chassis.half_size();
  return {{across(offset.x, half.x), across(offset.y, half.y), across(offset.z, half.z)}};
}

Vec3 Dent::point_on(const Box& chassis) const {
  const Vec3 share{place[0] / 127.0, place[1] / 127.0, place[2] / 127.0};
  return chassis.center() + component_product(share, chassis.half_size());
}

void add_dent(const Box& chassis, const Dent& dent, Dents& dents) {
  if (severity_of(dent) == 0) return;
  const auto gap_to = [&](const Dent& other) {
    return distance(other.point_on(chassis), dent.point_on(chassis));
  };
  Dent* into = std::ranges::min_element(dents, {}, gap_to);
  if (into == dents.end() || gap_to(*into) > kSameDent) {
    into = dents.full() ? std::ranges::min_element(dents, {}, severity_of) : &dents.emplace_back();
    if (severity_of(*into) > severity_of(dent)) return;
    *into = {dent.place};
  }
  into->depth = static_cast<std::uint8_t>(std::min(into->depth + dent.depth, kMaxDentDepth));
  into->scrape = static_cast<std::uint8_t>(std::min(into->scrape + dent.scrape, 255));
}

std::optional<VehicleCondition> without_timed_effects(
    const std::optional<VehicleCondition>& condition) {
  if (!condition) return std::nullopt;
  VehicleCondition lasting{condition->damage, condition->dents};
  if (condition->wreck) lasting.wreck = WreckState{condition->wreck->cause};
  return lasting != VehicleCondition{} ? std::optional(lasting) : std::nullopt;
}

}  // namespace switchback
