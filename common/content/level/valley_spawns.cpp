#include "common/content/level/valley_spawns.h"

#include <cmath>
#include <cstddef>

#include "common/content/level/waterway.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Facing along the road, `back` points before its start.
SpawnPoint beside(const Route& road, std::size_t back, double to_left, const char* kind) {
  const std::size_t count = road.points.size();
  const std::size_t i = count - back;
  const Vec2 ahead = road.points[(i + 1) % count] - road.points[i - 1];
  return {road.points[i % count] + Vec2{-ahead.y, ahead.x} * (to_left / length(ahead)),
          std::round(degrees(trig::atan2(ahead.y, ahead.x))), kind};
}

}  // namespace

std::vector<SpawnPoint> valley_spawns(const Route& road) {
  std::vector<SpawnPoint> spawns;
  // Staggered on both lanes, back from the start and all the way around.
  constexpr std::size_t kPointsApart = 3;
  for (std::size_t place = 0; place < road.points.size() / kPointsApart; ++place) {
    const double lane = (place % 2 == 0 ? -0.25 : 0.25) * road.width;
    spawns.push_back(beside(road, place * kPointsApart, lane, ""));
  }
  // On the inner verge, clear of the yard.
  constexpr double kVerge = 15;
  for (std::size_t back = 14; back + 24 < road.points.size(); back += 10) {
    spawns.push_back(beside(road, back, kVerge, "helicopter"));
    spawns.push_back(beside(road, back + 5, kVerge, "turret"));
  }
  // Around the lake, every other place first, all heading the same way around.
  for (const int first_deg : {0, 20}) {
    for (int angle_deg = first_deg; angle_deg < 360; angle_deg += 40) {
      const trig::SinCos out = trig::sin_cos(radians(angle_deg));
      spawns.push_back({Waterway::kLake + Vec2{out.cos, out.sin} * 45,
                        static_cast<double>((angle_deg + 110) % 360), "boat"});
    }
  }
  return spawns;
}

std::vector<ParkedVehicle> valley_parked(Vec2 yard) {
  std::vector<ParkedVehicle> parked{{"trailer", yard + Vec2{-20, -4}},
                                    {"trailer", yard + Vec2{-20, 2}},
                                    {"tank", yard + Vec2{-9, 6}, -90},
                                    {"helicopter", yard + Vec2{6, 6}, -90},
                                    {"turret", yard + Vec2{20, 7}, -90},
                                    {"boat", Waterway::kLake + Vec2{22, -76}, 100},
                                    {"barge", Waterway::kLake + Vec2{4, -76}, 90}};
  constexpr double kCrateHeight = 0.9;
  for (const double tier : {0, 1, 2}) {
    parked.push_back({"crate", yard + Vec2{24, -4}, 0, tier * kCrateHeight});
  }
  for (const Vec2 place : {Vec2{16, -4}, Vec2{17, -3.4}, Vec2{17, -4.6}}) {
    parked.push_back({"barrel", yard + place});
  }
  for (const double east : {-10, -5, 0, 5, 10}) parked.push_back({"cone", yard + Vec2{east, -9}});
  return parked;
}

}  // namespace switchback
