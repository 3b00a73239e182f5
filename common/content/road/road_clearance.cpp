#include "common/content/road/road_clearance.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include <array>
#include <cmath>
#include <utility>
#include "common/content/road/point_grid.h"

namespace switchback {
namespace {

// In meters.
constexpr double kMaxRoom = 40;
constexpr double kMinRise = 3.5;    // of a bridge over the road that it crosses
constexpr double kSpanMargin = 14;  // from that road's edge to where a bridge may end
constexpr double kRoomOnBridge = 3;

class SectionIndex {
 public:
  SectionIndex(std::vector<RoadSection*> sections, std::span<const Vec2> places, double reach)
      : sections_(std::move(sections)), grid_(places, reach) {}

  const std::vector<RoadSection*>& sections() const { return sections_; }
  double cost() const { return grid_.cost(); }
  template <class Visit>
  void for_each_near(const RoadSection& section, const Visit& visit) const {
    grid_.for_each_near(section.on_route, [&](std::size_t i) { visit(*sections_[i]); });
  }

 private:
  std::vector<RoadSection*> sections_;
  PointGrid grid_;
};

SectionIndex index_of(std::span<RoadLayout> roads) {
  std::vector<RoadSection*> sections;
  std::vector<Vec2> places;
  double widest = 0;
  for (RoadLayout& road : roads) {
    for (RoadSection& section : road.sections) {
      sections.push_back(&section);
      places.push_back(section.on_route);
      widest = std::max(widest, section.station.width);
    }
  }
  return {std::move(sections), places, 2 * kMaxRoom + widest};
}

// From its edge to that of the nearest stretch that is well below it, and not just down its own
// hill.
double gap_to_lower_road(const RoadSection& own, const SectionIndex& index) {
  double gap = kMaxLevelSize;
  index.for_each_near(own, [&](const RoadSection& other) {
    const Vec2 away = other.station.at - own.station.at;
    const double downhill = std::min(own.grade * dot(away, own.station.ahead), 0.0);
    if (own.height + downhill - other.height > kMinRise)
      gap = std::min(gap, length(away) - (own.station.width + other.station.width) / 2);
  });
  return gap;
}

// A bridge starts where the pavements overlap, and runs on until there is room for a bank.
void mark_bridges(RoadLayout& road, const SectionIndex& index) {
  std::vector<double> gaps;
  gaps.reserve(road.sections.size());
  for (const RoadSection& section : road.sections)
    gaps.push_back(gap_to_lower_road(section, index));
  for (std::size_t first = 0; first < gaps.size(); ++first) {
    if (gaps[first] >= 0 || road.sections[first].is_bridge) continue;
    road.sections[first].is_bridge = true;
    for (const std::ptrdiff_t step : {-1, 1}) {
      for (std::size_t i = road.ahead_of(first, step);
           gaps[i] < kSpanMargin && !road.sections[i].is_bridge; i = road.ahead_of(i, step)) {
        road.sections[i].is_bridge = true;
      }
    }
  }
}

// The largest circle that touches the route here, and holds no other point of any, has the radius
// |v|² / (2 v·n) for the worst of them. On the inside of a bend, that is the bend's own radius.
void find_room(RoadSection& own, const SectionIndex& index) {
  const Vec2 left{-own.station.ahead.y, own.station.ahead.x};
  const double half_width = own.station.width / 2;
  std::array radii{kMaxRoom + half_width, kMaxRoom + half_width};
  index.for_each_near(own, [&](const RoadSection& other) {
    if ((own.is_bridge || other.is_bridge) && std::abs(own.height - other.height) > kMinRise)
      return;
    const Vec2 away = other.on_route - own.on_route;
    const double aside = dot(away, left);
    double& radius = radii[aside > 0 ? 0 : 1];
    if (dot(away, away) < 2 * std::abs(aside) * radius)
      radius = dot(away, away) / (2 * std::abs(aside));
  });
  const double offset = dot(own.station.at - own.on_route, left);
  for (const std::size_t side : kRoadSides) {
    const double room = std::max(radii[side] - half_width - sign_of_side(side) * offset, 0.0);
    own.sides[side].room = own.is_bridge ? std::min(room, kRoomOnBridge) : room;
  }
}

}  // namespace

bool find_bridges_and_room(std::span<RoadLayout> roads) {
  constexpr double kMaxVisits = 3e8;  // a few seconds
  const SectionIndex index = index_of(roads);
  if (index.cost() > kMaxVisits) return false;
  for (RoadLayout& road : roads) mark_bridges(road, index);
  for (RoadSection* section : index.sections()) find_room(*section, index);
  return true;
}

}  // namespace switchback
