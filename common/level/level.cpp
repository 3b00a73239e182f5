#include "common/level/level.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/core/problems.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// The angle reached at `time` by something that turns at `rate`, without whole turns.
double phase(double rate, double time) { return wrap_angle(rate * time); }

bool indices_fit(const Mesh& mesh, std::size_t surface_count) {
  return std::ranges::all_of(mesh.triangles, [&](const MeshTriangle& triangle) {
    return triangle.surface < surface_count &&
           std::ranges::max(triangle.corners) < mesh.vertices.size();
  });
}

void check_terrain(const Level& level, Problems& problems) {
  const HeightGrid& grid = level.terrain;
  const std::size_t samples = grid.index(0, grid.rows);
  problems.add_if(grid.columns < 2 || grid.rows < 2 || grid.heights.size() != samples ||
                      (!grid.surfaces.empty() && grid.surfaces.size() != samples),
                  "terrain", "its samples do not fill its grid");
  problems.add_if(std::max(grid.size().x, grid.size().y) > kMaxLevelSize, "terrain",
                  "is {:g} by {:g} m, and a level is at most {:g} m across", grid.size().x,
                  grid.size().y, kMaxLevelSize);
  const std::size_t last_surface = grid.surfaces.empty() ? 0 : std::ranges::max(grid.surfaces);
  problems.add_if(last_surface >= level.surfaces.size(), "terrain",
                  "uses a surface that the level does not have");
}

void check_meshes(const Level& level, Problems& problems) {
  std::size_t triangles = level.scenery.triangles.size() + level.decoration.triangles.size();
  bool fit = indices_fit(level.scenery, level.surfaces.size()) &&
             indices_fit(level.decoration, level.surfaces.size());
  for (const Mover& mover : level.movers) {
    triangles += mover.mesh.triangles.size();
    fit = fit && indices_fit(mover.mesh, level.surfaces.size());
  }
  problems.add_if(!fit, "solid", "uses a vertex or a surface that does not exist");
  problems.add_if(triangles > kMaxMeshTriangles, "solid",
                  "the solids have {} triangles, and the limit is {}", triangles,
                  kMaxMeshTriangles);
}

void check_textures(const Level& level, Problems& problems) {
  std::size_t texels = 0;
  for (const Texture& texture : level.textures) texels += texture.area();
  problems.add_if(
      texels > kMaxLevelTexels || !std::ranges::all_of(level.textures, &Texture::is_filled), "mesh",
      "its textures are too large, or do not fill their sizes");
  const auto fits = [&](const TexturedTriangle& each) {
    return each.triangle < level.scenery.triangles.size() && each.texture < level.textures.size();
  };
  problems.add_if(!std::ranges::all_of(level.textured, fits), "mesh",
                  "uses a triangle or a texture that does not exist");
}

void check_vegetation(const Level& level, const SolidVegetation& vegetation, Problems& problems) {
  problems.add_if(vegetation.surface >= level.surfaces.size(), "vegetation",
                  "uses a surface that the level does not have");
  const auto stands_on_terrain = [&](const SolidPlant& plant) {
    return level.terrain.covers({plant.x, plant.y});
  };
  problems.add_if(!std::ranges::all_of(vegetation.plants, stands_on_terrain), "vegetation",
                  "has a plant outside the terrain");
}

template <class Place>
void check_places(const Level& level, const std::vector<Place>& places, std::string_view key,
                  Problems& problems) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    problems.add_if(!level.terrain.covers(places[i].at), fmt::format("{}[{}].at_m", key, i),
                    "lies outside the terrain");
  }
}

void check_routes(const Level& level, Problems& problems) {
  for (std::size_t i = 0; i < level.routes.size(); ++i) {
    const Route& route = level.routes[i];
    problems.add_if(route.points.size() < 2, fmt::format("route[{}].points_m", i),
                    "needs at least two points");
    problems.add_if(!route.widths.empty() && route.widths.size() != route.points.size(),
                    fmt::format("route[{}].widths_m", i), "has {} widths for {} points",
                    route.widths.size(), route.points.size());
    problems.add_if(!route.heights.empty() && route.heights.size() != route.points.size(),
                    fmt::format("route[{}].heights_m", i), "has {} heights for {} points",
                    route.heights.size(), route.points.size());
    for (std::size_t h = 0; h < route.wreck_hints.size(); ++h) {
      if (route.wreck_hints[h].from < route.wreck_hints[h].to) continue;
      problems.add(fmt::format("route[{}].wreck_hint[{}].to_m", i, h), "must be past from_m");
    }
  }
}

void check_course(const Level& level, const Course& course, Problems& problems) {
  problems.add_if(level.find_route(course.route) == nullptr, "race.route",
                  "is not the name of a route of this level");
  problems.add_if(course.checkpoints.size() < 2, "race.checkpoint", "needs at least two");
  problems.add_if(course.grid.empty(), "race.grid", "needs at least one place");
  check_places(level, course.checkpoints, "race.checkpoint", problems);
  check_places(level, course.grid, "race.grid", problems);
}

}  // namespace

Pose Mover::pose_at(double time) const {
  const double progress = (1 - trig::cos(phase(2 * kPi / period, time))) / 2;
  return {origin + travel * progress, from_rotation_vector(kUp * phase(spin, time))};
}

Vec3 Mover::velocity_at(double time) const {
  return travel * (kPi / period * trig::sin(phase(2 * kPi / period, time)));
}

double Water::surface_at(Vec2 at, double time) const {
  struct Train {
    Vec2 direction;
    double length;  // these two are shares of the water's own figures
    double height;
  };
  constexpr std::array<Train, 3> kTrains{
      {{{0.96, 0.28}, 1, 0.55}, {{0.6, -0.8}, 0.61, 0.3}, {{0.28, 0.96}, 0.37, 0.15}}};
  if (wave_height == 0) return height;
  double surface = height;
  for (const Train& train : kTrains) {
    const double number = 2 * kPi / (train.length * wave_length);
    const double angle =
        number * dot(train.direction, at) - phase(std::sqrt(kGravity * number), time);
    surface += train.height * wave_height / 2 * trig::sin(angle);
  }
  return surface;
}

const Route* Level::find_route(std::string_view route_name) const {
  const auto found = std::ranges::find(routes, route_name, &Route::name);
  return found == routes.end() ? nullptr : &*found;
}

const Water* Level::water_at(Vec2 at) const {
  const auto found = std::ranges::find_if(waters, [&](const Water& water) {
    const Vec2 from_center = at - water.center;
    return 2 * std::abs(from_center.x) <= water.size.x &&
           2 * std::abs(from_center.y) <= water.size.y;
  });
  return found == waters.end() ? nullptr : &*found;
}

std::optional<double> Level::water_height_at(Vec2 at) const {
  const Water* water = water_at(at);
  return water == nullptr ? std::nullopt : std::optional(water->height);
}

bool Level::limits_slope_at(const Vec3& point) const {
  return std::ranges::none_of(
      zones, [&](const Zone& zone) { return !zone.slope_limit && zone.contains(point); });
}

double Level::grass_depth_at(Vec2 at) const {
  double depth = -kMaxLevelSize;
  for (const Area& zone : tall_grass) depth = std::max(depth, zone.depth_at(at));
  return depth;
}

std::vector<Problem> find_problems(const Level& level) {
  Problems problems;
  check_terrain(level, problems);
  check_meshes(level, problems);
  check_textures(level, problems);
  if (level.vegetation) check_vegetation(level, *level.vegetation, problems);
  check_places(level, level.spawns, "spawn", problems);
  check_routes(level, problems);
  if (std::ranges::any_of(level.trails, [](const Route& trail) { return !trail.widths.empty(); }))
    problems.add("trails", "each has one width");
  if (level.course) check_course(level, *level.course, problems);
  return problems.found;
}

}  // namespace switchback
