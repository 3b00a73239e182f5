// Bakes the [[solid]] tables of a level file into its scenery and movers.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "common/content/level/bake_steps.h"
#include "common/content/level/scrap_shapes.h"
#include "common/content/level/shapes.h"
#include "common/core/assert.h"
#include "common/core/random.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxMovers = Rule{}.max_count;

// What the roads and the solids so far take of a level's limits.
struct GeometryCount {
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  std::size_t movers = 0;
};

std::optional<Problem> find_problem(const SolidParams& solid, const std::string& key,
                                    GeometryCount& total) {
  const auto* given = std::get_if<MeshShape>(&solid.shape);
  for (std::size_t i = 0; given != nullptr && i < given->triangles.size(); ++i) {
    const std::uint32_t last = std::ranges::max(given->triangles[i]);
    if (last < given->vertices_m.size()) continue;
    return Problem{fmt::format("{}.triangles[{}]", key, i),
                   fmt::format("names vertex {}, but there are {}, counted from 0", last,
                               given->vertices_m.size())};
  }
  const Mesh mesh = mesh_of(solid.shape);
  if (mesh.triangles.empty()) {
    return given != nullptr ? Problem{key + ".triangles", "has none with any area"}
                            : Problem{key, "needs two different points in path_m and in profile_m"};
  }
  if (solid.count > 1 && solid.step_m == Vec3{}) {
    return Problem{key + ".count", "needs step_m, or the copies would all be in one place"};
  }
  const auto count = static_cast<std::size_t>(solid.count) * static_cast<std::size_t>(solid.stack);
  total.triangles += count * mesh.triangles.size();
  total.vertices += count * mesh.vertices.size();
  total.movers += solid.motion ? count : 0;
  return std::nullopt;
}

// Finds what is wrong before any of it is baked.
bool can_bake(std::span<const SolidParams> solids, GeometryCount& total,
              std::vector<Problem>& problems) {
  const std::size_t before = problems.size();
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const std::string key = fmt::format("solid[{}]", i);
    if (auto problem = find_problem(solids[i], key, total)) problems.push_back(*problem);
    if (total.triangles > kMaxMeshTriangles || total.vertices > 3 * kMaxMeshTriangles ||
        total.movers > kMaxMovers) {
      problems.push_back({key, fmt::format("takes the level past its limit of {} triangles and {} "
                                           "moving solids",
                                           kMaxMeshTriangles, kMaxMovers)});
      break;
    }
  }
  return problems.size() == before;
}

bool is_within_level_bounds(const Vec3& point) {
  return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <= kPlaceRule.max;
}

// Indices among the level's.
struct SolidSurfaces {
  std::vector<std::uint8_t> choices;
  std::uint8_t trim = 0;
};

SolidSurfaces surfaces_of(const SolidParams& solid, const std::string& key,
                          const SurfaceTable& table, std::vector<Problem>& problems) {
  SolidSurfaces found{.trim = table.index_of("asphalt", key, problems)};
  for (const std::string& name : solid.surfaces) {
    found.choices.push_back(
        table.index_of(name, fmt::format("{}.surfaces[{}]", key, found.choices.size()), problems));
  }
  if (found.choices.empty())
    found.choices = {table.index_of(solid.surface, key + ".surface", problems)};
  return found;
}

void append_trimmed(const Mesh& part, const Frame& frame, std::uint8_t surface, std::uint8_t trim,
                    Mesh& whole) {
  const std::size_t first = whole.triangles.size();
  append_mesh(part, frame, surface, whole);
  for (std::size_t i = 0; i < part.triangles.size(); ++i) {
    if (part.triangles[i].surface == kTrimFace) whole.triangles[first + i].surface = trim;
  }
}

// These come by the hundred, so their vertices are rounded, which makes them compress well.
bool is_scrap(const Shape& shape) {
  return std::holds_alternative<WreckShape>(shape) || std::holds_alternative<TireShape>(shape) ||
         std::holds_alternative<CorrugatedShape>(shape);
}

void round_vertices(std::span<Vec3> vertices) {
  const auto rounded = [](double meters) { return std::round(128 * meters) / 128; };
  for (Vec3& vertex : vertices) vertex = {rounded(vertex.x), rounded(vertex.y), rounded(vertex.z)};
}

// Returns whether the copy lies within the space that a level may fill.
bool add_copy(const SolidParams& solid, const Mesh& mesh, const Frame& frame, std::uint8_t surface,
              std::uint8_t trim, Level& level) {
  if (solid.motion) {
    Mover& mover = level.movers.emplace_back(Mover{.origin = frame.origin,
                                                   .travel = solid.motion->travel_m,
                                                   .period = solid.motion->period_s,
                                                   .spin = radians(solid.motion->spin_degps)});
    append_trimmed(mesh, {{}, frame.axes}, surface, trim, mover.mesh);
  } else {
    append_trimmed(mesh, frame, surface, trim, level.scenery);
    if (is_scrap(solid.shape))
      round_vertices(std::span(level.scenery.vertices).last(mesh.vertices.size()));
  }
  return is_within_level_bounds(frame.origin) &&
         std::ranges::all_of(mesh.vertices, [&](const Vec3& vertex) {
           return is_within_level_bounds(frame.to_world(vertex)) &&
                  is_within_level_bounds(frame.axes.to_world(vertex));
         });
}

// One of the solid's `count` places, with its stack.
bool add_stack(const SolidParams& solid, int place, const SolidSurfaces& surfaces, Random& random,
               Level& level) {
  const Vec3 shift = solid.step_m * place;
  const Vec2 at = solid.at_m + shift.xy();
  double base = level.terrain.height_at(at) + solid.lift_m + shift.z;
  for (int tier = 0; tier < solid.stack; ++tier) {
    const Mesh mesh = mesh_of(solid.shape, static_cast<std::uint32_t>(place * solid.stack + tier));
    const Vec3 stray{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    const Frame frame{
        {at.x + solid.jitter_m * stray.x, at.y + solid.jitter_m * stray.y, base},
        basis_of(from_roll_pitch_yaw(radians(solid.roll_deg), radians(solid.pitch_deg),
                                     radians(solid.heading_deg + solid.jitter_deg * stray.z)))};
    const std::uint8_t surface = surfaces.choices[random.below(surfaces.choices.size())];
    if (!add_copy(solid, mesh, frame, surface, surfaces.trim, level)) return false;
    for (const Vec3& vertex : mesh.vertices) base = std::max(base, frame.to_world(vertex).z);
  }
  return true;
}

}  // namespace

void add_solids(std::span<const SolidParams> solids, const SurfaceTable& surfaces, Level& level,
                std::vector<Problem>& problems) {
  SB_ASSERT(!level.terrain.heights.empty());
  GeometryCount total{
      .triangles = level.scenery.triangles.size() + level.decoration.triangles.size(),
      .vertices = level.scenery.vertices.size()};
  if (!can_bake(solids, total, problems)) return;
  // Growing by steps would at times take twice the memory.
  level.scenery.triangles.reserve(total.triangles);
  level.scenery.vertices.reserve(total.vertices);
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const std::string key = fmt::format("solid[{}]", i);
    const SolidSurfaces own = surfaces_of(solids[i], key, surfaces, problems);
    Random random(i);
    for (int place = 0; place < solids[i].count; ++place) {
      if (add_stack(solids[i], place, own, random, level)) continue;
      problems.push_back({key, fmt::format("reaches over {} m from the origin", kPlaceRule.max)});
      break;
    }
  }
}

}  // namespace switchback
