#include "common/content/road/roadside.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace switchback {
namespace {

using PerSection = std::vector<double>;

// In meters.
constexpr double kCurbRadius = 220;  // tighter bends get a curb on the inside
constexpr double kExitRadius = 130;  // and on the outside as they open
constexpr double kGravelRadius = 350;
constexpr double kBarrierSetback = 4;      // from the verge
constexpr double kMinRoadside = 1.3;       // for a curb or a barrier
constexpr double kMaxDressedSlope = 0.15;  // an oval's banking has neither curbs nor gravel

template <class Value>
PerSection for_each_section(const RoadLayout& road, const Value& value_of) {
  PerSection values;
  values.reserve(road.sections.size());
  for (const RoadSection& section : road.sections) values.push_back(value_of(section));
  return values;
}

// The greatest of the values from `behind` meters back to `ahead` meters on.
PerSection greatest_within(const RoadLayout& road, const PerSection& values, double behind,
                           double ahead) {
  PerSection greatest = values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::ptrdiff_t step = -road.count_in(behind); step <= road.count_in(ahead); ++step)
      greatest[i] = std::max(greatest[i], values[road.ahead_of(i, step)]);
  }
  return greatest;
}

PerSection blurred_over(const RoadLayout& road, PerSection values, double meters) {
  return blurred(std::move(values), static_cast<std::size_t>(road.count_in(meters)), road.closed());
}

// As fast as each bend allows, and as a car can get there from the bends before and after it.
void plan_speeds(RoadLayout& road) {
  constexpr double kTopSpeed = 80;
  // In m/s².
  constexpr double kCornering = 12;
  constexpr double kAcceleration = 5;
  constexpr double kBraking = 11;
  std::vector<RoadSection>& sections = road.sections;
  for (RoadSection& section : sections)
    section.speed =
        std::min(kTopSpeed, std::sqrt(kCornering / (std::abs(section.curvature) + 1e-9)));
  for (const auto& [step, rate] : {std::pair{1, kAcceleration}, {-1, kBraking}}) {
    std::size_t i = step > 0 ? 0 : sections.size() - 1;
    for (std::size_t count = 0; count < 2 * sections.size(); ++count) {
      const double reached = std::sqrt(square(sections[i].speed) + 2 * rate * road.spacing);
      i = road.ahead_of(i, step);
      sections[i].speed = std::min(sections[i].speed, reached);
    }
  }
}

// 1 where the road bends toward a side more tightly than a radius, and else 0.
PerSection bends_toward(const RoadLayout& road, std::size_t side, double radius) {
  return for_each_section(road, [&](const RoadSection& section) {
    return sign_of_side(side) * section.curvature * radius > 1 &&
           std::abs(section.cross_slope) < kMaxDressedSlope;
  });
}

// On the outside of each bend, and deeper the faster cars come up to it.
PerSection gravel_depths(const RoadLayout& road, std::size_t side) {
  const PerSection approach = greatest_within(
      road, for_each_section(road, [](const RoadSection& each) { return each.speed; }), 100, 0);
  PerSection depths = bends_toward(road, 1 - side, kGravelRadius);
  for (std::size_t i = 0; i < depths.size(); ++i)
    depths[i] *= std::clamp(0.35 * approach[i], 10.0, 22.0);
  return blurred_over(road, greatest_within(road, depths, 40, 10), 9);
}

// The room, without the dents that would put corners in a barrier.
PerSection even_room(const RoadLayout& road, std::size_t side) {
  constexpr double kGap = 0.3;
  constexpr double kBlur = 6;
  const auto lack = [&](const RoadSection& section) { return kGap - section.sides[side].room; };
  PerSection room = blurred_over(
      road, greatest_within(road, for_each_section(road, lack), 2 * kBlur, 2 * kBlur), kBlur);
  for (std::size_t i = 0; i < room.size(); ++i)
    room[i] = std::max(-std::max(room[i], lack(road.sections[i])), 0.0);
  return room;
}

void plan_side(RoadLayout& road, std::size_t side) {
  const RoadParams& params = *road.params;
  const auto has = [&](bool DressingParams::* part) {
    return params.dressing && *params.dressing.*part;
  };
  const PerSection room = even_room(road, side);
  const PerSection gravel =
      has(&DressingParams::runoff) ? gravel_depths(road, side) : PerSection(room.size());
  const PerSection apex = greatest_within(road, bends_toward(road, side, kCurbRadius), 9, 9);
  const PerSection exit = bends_toward(road, 1 - side, kExitRadius);
  const PerSection past_bend = greatest_within(road, exit, 40, 0);
  const PerSection near_bridge = greatest_within(
      road, for_each_section(road, [](const RoadSection& each) { return each.is_bridge; }), 15, 15);
  for (std::size_t i = 0; i < room.size(); ++i) {
    RoadSide& own = road.sections[i].sides[side];
    const bool wants_barrier = has(&DressingParams::barriers) || near_bridge[i] > 0;
    const double setback = has(&DressingParams::barriers) ? kBarrierSetback : 0;
    own.end = std::min(
        std::max(params.verge_m + gravel[i] + setback, wants_barrier ? kMinRoadside : 0), room[i]);
    own.verge_end = std::min(params.verge_m, own.end);
    own.gravel_end =
        std::max(own.verge_end, std::min(params.verge_m + gravel[i], own.end - setback / 4));
    own.has_barrier = wants_barrier && own.end >= kMinRoadside;
    const bool leaves_bend = past_bend[i] > 0 && exit[road.ahead_of(i, road.count_in(20))] == 0;
    own.has_curb =
        has(&DressingParams::curbs) && room[i] >= kMinRoadside && (apex[i] > 0 || leaves_bend);
  }
}

}  // namespace

void plan_roadsides(RoadLayout& road) {
  plan_speeds(road);
  for (const std::size_t side : kRoadSides) plan_side(road, side);
}

}  // namespace switchback
