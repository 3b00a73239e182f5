// Bakes the [[solid]] tables of a level file into its scenery and movers.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "common/content/level/bake_steps.h"
#include "common/content/level/shapes.h"
#include "common/core/assert.h"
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
  const auto count = static_cast<std::size_t>(solid.count);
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

// Returns whether the copy lies within the space that a level may fill.
bool add_copy(const SolidParams& solid, int copy, std::uint8_t surface, Level& level) {
  const Vec3 shift = solid.step_m * copy;
  const Vec2 at = solid.at_m + shift.xy();
  const Frame frame{{at.x, at.y, level.terrain.height_at(at) + solid.lift_m + shift.z},
                    basis_of(from_roll_pitch_yaw(radians(solid.roll_deg), radians(solid.pitch_deg),
                                                 radians(solid.heading_deg)))};
  const Mesh mesh = mesh_of(solid.shape, static_cast<std::uint32_t>(copy));
  if (solid.motion) {
    Mover& mover = level.movers.emplace_back(Mover{.origin = frame.origin,
                                                   .travel = solid.motion->travel_m,
                                                   .period = solid.motion->period_s,
                                                   .spin = radians(solid.motion->spin_degps)});
    append_mesh(mesh, {{}, frame.axes}, surface, mover.mesh);
  } else {
    append_mesh(mesh, frame, surface, level.scenery);
  }
  return is_within_level_bounds(frame.origin) &&
         std::ranges::all_of(mesh.vertices, [&](const Vec3& vertex) {
           return is_within_level_bounds(frame.to_world(vertex)) &&
                  is_within_level_bounds(frame.axes.to_world(vertex));
         });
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
    const std::uint8_t surface = surfaces.index_of(solids[i].surface, key + ".surface", problems);
    for (int copy = 0; copy < solids[i].count; ++copy) {
      if (add_copy(solids[i], copy, surface, level)) continue;
      problems.push_back({key, fmt::format("reaches over {} m from the origin", kPlaceRule.max)});
      break;
    }
  }
}

}  // namespace switchback
