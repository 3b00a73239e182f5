#include "common/content/level/plant_sites.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/level/surface_look.h"

namespace switchback {
namespace {

constexpr double kMinRelief = 60;      // m
constexpr double kGroveSize = 130;     // m
constexpr double kShoreMargin = 0.25;  // m over the crests of waves
// The normal's z: turf gives way to rock from about 37°, and no road is steeper than 14°.
constexpr double kSteepestTurf = 0.8;
constexpr double kSteepestRoad = 0.97;

std::uint64_t seed_from_name(const Level& level) {
  std::uint64_t seed = 0;
  for (const char letter : level.name)
    seed = Random(seed + static_cast<std::uint8_t>(letter)).bits();
  return seed;
}

std::vector<Clearing> clearings_of(const Level& level) {
  constexpr double kSpawnRadius = 6;  // m
  constexpr double kExitLength = 50;  // m
  std::vector<Clearing> clearings;
  const auto add_route = [&](const Route& route, bool grassy) {
    const std::size_t count = route.points.size();
    for (std::size_t leg = 0; leg + (route.closed ? 0 : 1) < count; ++leg) {
      const std::size_t next = (leg + 1) % count;
      clearings.push_back({route.points[leg], route.points[next],
                           std::max(route.width_at(leg), route.width_at(next)) / 2, grassy});
    }
  };
  for (const Route& route : level.routes) add_route(route, false);
  for (const Route& trail : level.trails) add_route(trail, true);
  const auto add_spawns = [&](const std::vector<SpawnPoint>& spawns) {
    for (const SpawnPoint& spawn : spawns) {
      const trig::SinCos turn = trig::sin_cos(radians(spawn.heading_deg));
      const Vec2 ahead = spawn.at + Vec2{turn.cos, turn.sin} * kExitLength;
      clearings.push_back({spawn.at, ahead, kSpawnRadius, true});
    }
  };
  add_spawns(level.spawns);
  if (level.course) add_spawns(level.course->grid);
  for (const Mover& mover : level.movers) {
    double reach = 0;
    for (const Vec3& vertex : mover.mesh.vertices) reach = std::max(reach, length(vertex.xy()));
    clearings.push_back({mover.origin.xy(), (mover.origin + mover.travel).xy(), reach});
  }
  return clearings;
}

// Pavement need not have a route, so this looks for it all around, on a sunflower's spiral.
bool has_pavement_near(const Level& level, Vec2 at, double margin) {
  constexpr Vec2 kGoldenTurn{-0.737369, 0.67549};
  const HeightGrid& grid = level.terrain;
  const int probes = margin < 1 ? 6 : 24;
  Vec2 way{1, 0};
  for (int probe = 0; probe <= probes; ++probe) {
    const Vec2 place = at + way * (margin * std::sqrt(1.0 * probe / probes));
    if (is_paved(level.surfaces[grid.surface_at(place)]) && grid.normal_at(place).z > kSteepestRoad)
      return true;
    way = way * kGoldenTurn.x + Vec2{-way.y, way.x} * kGoldenTurn.y;
  }
  return false;
}

}  // namespace

double Clearing::distance_to(Vec2 at) const {
  const Vec2 span = to - from;
  const double along = saturate(dot(at - from, span) / (dot(span, span) + 1e-9));
  return length(at - from - span * along) - radius;
}

std::vector<Clearing> clearings_near(std::span<const Clearing> clearings, Vec2 at, double reach) {
  std::vector<Clearing> found;
  std::ranges::copy_if(clearings, std::back_inserter(found),
                       [&](const Clearing& each) { return each.distance_to(at) < reach; });
  return found;
}

std::optional<SolidPlant> choose_tree(const PlantSite& site, Random& random) {
  const double tree_line = saturate((1 - site.height) / 0.3);
  if (!site.turf || !random.chance((0.008 + 0.8 * site.grove) * tree_line)) return std::nullopt;
  const bool is_pine = random.chance(0.1 + 2.2 * site.height + 0.3 * site.slope);
  const double height = is_pine ? random.between(7, 14) : random.between(6, 10.5);
  return SolidPlant{.species = is_pine ? SolidSpecies::kPine : SolidSpecies::kBroadleaf,
                    .height = static_cast<float>(height)};
}

PlantSites::PlantSites(const Level& level, double forest)
    : level_(level),
      seed_(seed_from_name(level)),
      forest_(forest),
      woods_(seed_, kGroveSize, 2),
      clearings_(clearings_of(level)),
      solids_(level.scenery) {
  // A lattice is near enough, and costs the same on any level.
  constexpr int kSamples = 32;
  Box range;
  for (int row = 0; row <= kSamples; ++row) {
    for (int column = 0; column <= kSamples; ++column) {
      const HeightGrid& grid = level.terrain;
      range = range.with(
          grid.vertex((grid.columns - 1) * column / kSamples, (grid.rows - 1) * row / kSamples));
    }
  }
  lowest_ = range.min.z;
  relief_ = std::max(range.max.z - range.min.z, kMinRelief);
}

PlantSite PlantSites::site_at(Vec2 at) const {
  const HeightGrid& grid = level_.terrain;
  const Surface& surface = level_.surfaces[grid.surface_at(at)];
  const double upright = grid.normal_at(at).z;
  const bool turf = is_turf(surface) && upright > kSteepestTurf;
  const double slope = std::sqrt(saturate((1 - upright) / (1 - kSteepestTurf)));
  const double wood = 0.6 * woods_.rolling(at) + forest_;
  return {.color = surface.color,
          .turf = turf,
          .stony = !turf && surface.friction >= 0.6,
          .slope = slope,
          .height = (grid.height_at(at) - lowest_) / relief_,
          // Woods keep to the hills, since people drive where it is flat.
          .grove = smoothstep((wood + 0.55 * slope - 0.12) / 0.25)};
}

bool PlantSites::has_room(Vec2 at, double height, double margin,
                          std::span<const Clearing> clearings) const {
  const Vec3 foot{at.x, at.y, level_.terrain.height_at(at)};
  const Water* water = level_.water_at(at);
  if (water != nullptr && foot.z < water->height + water->wave_height / 2 + kShoreMargin)
    return false;
  const auto is_near = [&](const Clearing& each) { return each.distance_to(at) < margin; };
  if (std::ranges::any_of(clearings, is_near) || has_pavement_near(level_, at, margin))
    return false;
  bool free = true;
  solids_.for_each_in(Box::around(foot, {margin, margin, 2 * height + margin}),
                      [&](const Triangle& /*solid*/) { free = false; });
  return free;
}

}  // namespace switchback
