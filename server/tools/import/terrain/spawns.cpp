#include "server/tools/import/terrain/spawns.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "common/content/road/road_grader.h"
#include "common/core/scalar.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kMaxTerrainSpawns = 32;
constexpr double kFlatDeg = 8;
constexpr double kMaxSpawnSlopeDeg = 15;  // on grass, a car with one driven axle can just pull away
constexpr double kGap = 10;               // meters between places, and from the terrain's edge
constexpr double kFootprint = 3;

struct SpawnCandidate {
  Vec2 at;
  double slope_deg = 0;  // the steepest under a vehicle
  double cost = 0;
};

double slope_deg_around(const HeightGrid& grid, Vec2 at) {
  double min_normal_z = 1;
  for (const double east : {-kFootprint, -1.0, 1.0, kFootprint}) {
    for (const double north : {-kFootprint, -1.0, 1.0, kFootprint}) {
      min_normal_z = std::min(min_normal_z, grid.normal_at(at + Vec2{east, north}).z);
    }
  }
  return degrees(std::acos(min_normal_z));
}

std::vector<SpawnCandidate> candidate_places(const HeightGrid& grid,
                                             const std::vector<bool>& is_filled) {
  const Vec2 half = grid.size() * 0.5;
  const double gap = std::max(kGap, std::round(std::sqrt(half.x * half.y) / 200));
  const auto reach = [&](double side) {
    return std::max(0, static_cast<int>((side - kGap) / gap));
  };
  std::vector<SpawnCandidate> places;
  for (int north = -reach(half.y); north <= reach(half.y); ++north) {
    for (int east = -reach(half.x); east <= reach(half.x); ++east) {
      const Vec2 at{east * gap, north * gap};
      const double slope_deg = slope_deg_around(grid, at);
      const std::size_t sample = grid.index(static_cast<int>((at.x + half.x) / grid.cell.x),
                                            static_cast<int>((at.y + half.y) / grid.cell.y));
      const double outward = std::max(std::abs(at.x) / half.x, std::abs(at.y) / half.y);
      places.push_back({at, slope_deg, slope_deg + 6 * outward + (is_filled[sample] ? 8 : 0)});
    }
  }
  return places;
}

// The heading on which the ground changes least, and does not end.
double easiest_heading_deg(const HeightGrid& grid, Vec2 from) {
  double best = 0;
  double least = 1e300;
  for (const double heading_deg : {0, 90, 180, -90, 45, 135, -135, -45}) {
    const Vec2 stride = direction_of(heading_deg) * 4;
    double cost = 0;
    for (int step = 1; step <= 20; ++step) {
      const Vec2 at = from + stride * step;
      const double rise = grid.height_at(at) - grid.height_at(at - stride);
      cost += (grid.covers(at) ? square(rise) : 100) / step;
    }
    if (cost < least - 1e-6) {
      least = cost;
      best = heading_deg;
    }
  }
  return best;
}

void level_ground(Vec2 at, HeightGrid& grid) {
  const double radius = 2 * kFootprint + length(grid.cell);
  const double height = grid.height_at(at);
  const std::array<Vec3, 2> line{{{at.x - 1, at.y, height}, {at.x + 1, at.y, height}}};
  grid.surfaces.resize(grid.heights.size());
  grade_road(line, {.level = radius, .reach = radius + 2 * kGap}, grid);
}

}  // namespace

std::vector<SpawnPoint> find_terrain_spawns(HeightGrid& grid, const std::vector<bool>& is_filled,
                                            ImportJob& job) {
  std::vector<SpawnCandidate> places = candidate_places(grid, is_filled);
  const SpawnCandidate flattest = std::ranges::min(places, {}, &SpawnCandidate::slope_deg);
  std::erase_if(places, [](const SpawnCandidate& place) { return place.slope_deg > kFlatDeg; });
  if (places.empty()) places = {flattest};
  if (flattest.slope_deg > kMaxSpawnSlopeDeg) {
    job.assume(
        fmt::format("the ground at {}, {} may be leveled to start on, as none slopes by under {}° "
                    "(--height-scale)",
                    flattest.at.x, flattest.at.y, kMaxSpawnSlopeDeg));
    level_ground(flattest.at, grid);
  }
  const Vec2 first = std::ranges::min(places, {}, &SpawnCandidate::cost).at;
  std::ranges::stable_sort(places, {},
                           [&](const SpawnCandidate& place) { return length(place.at - first); });
  std::vector<SpawnPoint> spawns;
  for (std::size_t i = 0; i < std::min(places.size(), kMaxTerrainSpawns); ++i) {
    spawns.push_back({places[i].at, easiest_heading_deg(grid, places[i].at)});
  }
  return spawns;
}

}  // namespace switchback::importer
