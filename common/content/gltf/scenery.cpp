#include "common/content/gltf/scenery.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/content/gltf/flat_shading.h"
#include "common/content/gltf/names.h"
#include "common/content/gltf/neighbors.h"
#include "common/content/gltf/shading.h"
#include "common/content/gltf/simplify.h"
#include "common/core/log.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxSurfaces = 256;  // what a triangle's byte can name

// For each of the scene's materials, its surface among the level's.
std::vector<std::size_t> surfaces_of(const gltf::Scene& scene, const MeshParams& params,
                                     const std::string& key, const SurfaceTable& surfaces,
                                     std::vector<Problem>& problems) {
  std::vector<std::size_t> found(scene.materials.size(),
                                 surfaces.index_of(params.surface, key + ".surface", problems));
  std::vector<std::string_view> names;
  names.reserve(scene.materials.size());
  for (const gltf::Material& material : scene.materials) names.emplace_back(material.name);
  for (const auto& [name, surface] : params.materials) {
    const std::string own_key = fmt::format("{}.materials.{}", key, name);
    const std::size_t index = surfaces.index_of(surface, own_key, problems);
    for (std::size_t i = 0; i < names.size(); ++i) found[i] = names[i] == name ? index : found[i];
    if (std::ranges::find(names, name) != names.end()) continue;
    problems.push_back(
        {own_key, "the model has no such material; " + gltf::suggest_name(name, names)});
  }
  return found;
}

gltf::Scene read_placed(const MeshParams& params, const std::string& level_path, std::size_t room) {
  const std::string path = gltf::path_beside(level_path, params.file);
  gltf::Scene scene = gltf::read_scene(path, {.max_triangles = room, .skipped = params.skip});
  for (const std::string& warning : scene.warnings) log::warning("{}: {}", path, warning);
  const Basis turn = basis_of(from_roll_pitch_yaw(0, 0, radians(params.heading_deg)));
  const double scale = params.scale;
  for (gltf::Part& part : scene.parts) {
    gltf::transform(part,
                    {params.offset_m, {turn.forward * scale, turn.left * scale, turn.up * scale}});
  }
  gltf::drop_transparent(scene);
  gltf::add_back_faces(scene, room);
  const Box bounds = gltf::bounds_of(scene.parts);
  if (!Box::around({}, Vec3{1, 1, 1} * kPlaceRule.max).contains(bounds)) {
    throw InputError(
        fmt::format("reaches over {} m from the origin; set scale or offset_m", kPlaceRule.max));
  }
  return scene;
}

void add_scene(const gltf::Scene& scene, std::span<const std::size_t> surfaces, Level& level) {
  const std::size_t first_shade = level.surfaces.size();
  const gltf::Palette palette = gltf::find_palette(scene, surfaces, kMaxSurfaces - first_shade);
  std::vector<std::uint8_t> surface_of_shade;
  for (const gltf::Shade& shade : palette.shades) {
    const bool has_room = level.surfaces.size() < kMaxSurfaces;
    surface_of_shade.push_back(
        static_cast<std::uint8_t>(has_room ? level.surfaces.size() : shade.group));
    if (!has_room) continue;
    Surface shaded = level.surfaces[shade.group];
    shaded.color = shade.color;
    level.surfaces.push_back(std::move(shaded));
  }
  Mesh& mesh = level.scenery;
  auto shade = palette.shade_of.begin();
  for (gltf::Part part : scene.parts) {
    gltf::weld_positions(part);
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const gltf::Vertex& vertex : part.vertices) mesh.vertices.push_back(vertex.position);
    for (const auto& [a, b, c] : part.triangles) {
      mesh.triangles.push_back({{first + a, first + b, first + c}, surface_of_shade[*shade++]});
    }
  }
}

}  // namespace

void add_meshes(std::span<const MeshParams> meshes, const std::string& level_path,
                const SurfaceTable& surfaces, Level& level, std::vector<Problem>& problems) {
  // They are baked as one scene, so that they share the shades.
  gltf::Scene whole;
  std::vector<std::size_t> surface_of_material;
  std::size_t room =
      kMaxMeshTriangles - std::min(level.scenery.triangles.size(), kMaxMeshTriangles);
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const std::string key = fmt::format("mesh[{}]", i);
    try {
      gltf::Scene scene = read_placed(meshes[i], level_path, room);
      room -= gltf::count_triangles(scene.parts);
      for (gltf::Part& part : scene.parts) {
        whole.parts.emplace_back(std::move(part)).material += whole.materials.size();
      }
      const auto own = surfaces_of(scene, meshes[i], key, surfaces, problems);
      surface_of_material.insert(surface_of_material.end(), own.begin(), own.end());
      whole.materials.insert(whole.materials.end(), scene.materials.begin(), scene.materials.end());
    } catch (const InputError& error) {
      problems.push_back({key + ".file", error.what()});
    }
  }
  add_scene(whole, surface_of_material, level);
}

}  // namespace switchback
