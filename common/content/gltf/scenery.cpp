// Bakes the [[mesh]] tables of a level file into its scenery.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <map>
#include "common/content/gltf/mesh_simplifier.h"
#include "common/content/gltf/palette.h"
#include "common/content/gltf/texture_packer.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/level/bake_steps.h"
#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/scalar.h"
#include "common/platform/log.h"
#include "common/platform/process.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxSurfaces = 256;  // what a triangle's byte can name

// For each of the scene's materials, its surface among the level's.
std::vector<std::size_t> surfaces_of(const gltf::Scene& scene, const MeshParams& params,
                                     const std::string& key, const SurfaceTable& surfaces,
                                     std::vector<Problem>& problems) {
  std::vector<std::size_t> found(scene.materials.size(),
                                 surfaces.index_of(params.surface, key + ".surface", problems));
  const std::vector<std::string_view> names = names_of(scene.materials);
  for (const auto& [name, surface] : params.materials) {
    const std::string own_key = fmt::format("{}.materials.{}", key, name);
    const std::size_t index = surfaces.index_of(surface, own_key, problems);
    for (std::size_t i = 0; i < names.size(); ++i) found[i] = names[i] == name ? index : found[i];
    if (std::ranges::find(names, name) != names.end()) continue;
    problems.push_back({own_key, "the model has no such material"});
    // A report shows only its first lines.
    if (problems.size() > FileReport::kMaxReportEntries) continue;
    problems.back().reason += "; " + suggest_name(name, names);
  }
  return found;
}

// Leaves the triangles without their surfaces.
void append_to_scenery(gltf::MeshPart part, Mesh& mesh) {
  gltf::weld_positions(part);
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const gltf::Vertex& vertex : part.vertices) mesh.vertices.push_back(vertex.position);
  part.vertices = std::vector<gltf::Vertex>();  // freed before the triangles take their room
  for (const auto& [a, b, c] : part.triangles) {
    mesh.triangles.push_back({{first + a, first + b, first + c}});
  }
}

// Of a part that is about to be appended to the scenery.
void add_textured_triangles(const gltf::MeshPart& part, std::uint8_t texture, Level& level) {
  auto number = static_cast<std::uint32_t>(level.scenery.triangles.size());
  for (const gltf::TriangleIndices& corners : part.triangles) {
    TexturedTriangle& look = level.textured.emplace_back(TexturedTriangle{number++, {}, texture});
    for (std::size_t i = 0; i < 3; ++i) {
      std::ranges::copy(part.vertices[corners[i]].uv, look.uvs.begin() + 2 * i);
      double sum = 0;
      for (const std::uint32_t corner : corners) sum += part.vertices[corner].color[i];
      look.tint[i] = gltf::to_byte(gltf::to_srgb(sum / 3));
    }
  }
}

// What a level's meshes share.
struct SceneryLook {
  gltf::PaletteBuilder palette;
  gltf::TexturePacker textures{kMaxLevelTextures, kMaxLevelTexels};
};

// A part takes nearly three times the memory of what is baked from it, so only one is held at a
// time. The first pass finds whether the mesh fits, and the second adds it.
void add_mesh(const MeshParams& params, const std::string& key, const std::string& level_path,
              const SurfaceTable& surfaces, SceneryLook& look, Level& level,
              std::vector<Problem>& problems) {
  Mesh& mesh = level.scenery;
  const std::size_t taken = mesh.triangles.size() + level.decoration.triangles.size();
  const std::size_t room = kMaxMeshTriangles - std::min(taken, kMaxMeshTriangles);
  const Basis turn = basis_of(from_roll_pitch_yaw(0, 0, radians(params.heading_deg)));
  const double scale = params.scale;
  // Returns whether it needs back faces.
  const auto place = [&](gltf::MeshPart& part, const gltf::Material& material) {
    gltf::transform(part,
                    {params.offset_m, {turn.forward * scale, turn.left * scale, turn.up * scale}});
    gltf::remove_transparent_triangles(part, material);
    return gltf::needs_back_faces(part, material);
  };
  std::vector<std::size_t> surface_of;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  Box bounds;
  const auto fits = [&] {
    return Box::around({}, Vec3{1, 1, 1} * kPlaceRule.max).contains(bounds);
  };
  const gltf::PartVisitor measure = [&](const gltf::Scene& scene, gltf::MeshPart part) {
    if (surface_of.empty()) surface_of = surfaces_of(scene, params, key, surfaces, problems);
    const std::size_t sides = place(part, scene.materials[part.material]) ? 2 : 1;
    triangles += sides * part.triangles.size();
    vertices += part.vertices.size();
    bounds = bounds.with(gltf::bounds_of({&part, 1}));
  };
  std::map<std::size_t, std::optional<std::uint8_t>> texture_of;  // each material
  std::size_t left_plain = 0;
  const gltf::PartVisitor bake = [&](const gltf::Scene& scene, gltf::MeshPart part) {
    if (!fits()) return;
    // Growing step by step would hold them twice.
    if (vertices > mesh.vertices.capacity()) mesh.vertices.reserve(mesh.vertices.size() + vertices);
    const gltf::Material& material = scene.materials[part.material];
    if (place(part, material)) gltf::add_back_faces(part, triangles <= room);
    look.palette.add(part, material, surface_of[part.material]);
    const bool has_room = level.textured.size() + part.triangles.size() <= kMaxTexturedTriangles;
    if (has_room && !texture_of.contains(part.material))
      texture_of[part.material] = look.textures.add(material);
    if (const auto texture = has_room ? texture_of[part.material] : std::nullopt) {
      add_textured_triangles(part, *texture, level);
    } else if (material.image) {
      left_plain += part.triangles.size();
    }
    append_to_scenery(std::move(part), mesh);
  };
  const std::string path = path_beside(level_path, params.file);
  const gltf::Scene scene = gltf::read_scene(path, {.max_triangles = room, .skipped = params.skip},
                                             std::array{measure, bake});
  for (const std::string& warning : scene.warnings) log::warning("{}: {}", path, warning);
  if (left_plain > 0) {
    log::warning(
        "{}: {} triangles get plain colors, as a level has at most {} textures on {} triangles",
        path, left_plain, kMaxLevelTextures, kMaxTexturedTriangles);
  }
  if (!fits()) {
    throw InputError(
        fmt::format("reaches over {} m from the origin; set scale or offset_m", kPlaceRule.max));
  }
}

// The palette is that of the scenery's last triangles.
void add_shades(const gltf::Palette& palette, Level& level) {
  std::vector<std::uint8_t> surface_of_shade;
  for (const gltf::PaletteColor& shade : palette.colors) {
    const bool has_room = level.surfaces.size() < kMaxSurfaces;
    surface_of_shade.push_back(
        static_cast<std::uint8_t>(has_room ? level.surfaces.size() : shade.group));
    if (!has_room) continue;
    Surface shaded = level.surfaces[shade.group];
    shaded.color = shade.color;
    level.surfaces.push_back(std::move(shaded));
  }
  auto triangle = level.scenery.triangles.end() - std::ssize(palette.color_index_of);
  for (const std::uint32_t shade : palette.color_index_of)
    (triangle++)->surface = surface_of_shade[shade];
}

}  // namespace

void add_meshes(std::span<const MeshParams> meshes, const std::string& level_path,
                const SurfaceTable& surfaces, Level& level, std::vector<Problem>& problems) {
  SceneryLook look;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const std::string key = fmt::format("mesh[{}]", i);
    try {
      add_mesh(meshes[i], key, level_path, surfaces, look, level, problems);
    } catch (const InputError& error) {
      problems.push_back({key + ".file", error.what()});
    }
  }
  level.textures = look.textures.finish();
  add_shades(std::move(look.palette).finish(kMaxSurfaces - level.surfaces.size()), level);
  if (!meshes.empty()) release_free_memory();  // or the heap keeps what reading them took
}

}  // namespace switchback
