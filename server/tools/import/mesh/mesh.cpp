// switchback-import mesh: a glTF or GLB model becomes a level.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include <map>
#include "common/content/gltf/mesh_simplifier.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/text/name_words.h"
#include "common/content/text/text_file.h"
#include "common/platform/log.h"
#include "server/tools/import/job/glb_writer.h"
#include "server/tools/import/job/subcommand.h"
#include "server/tools/import/mesh/spawn_search.h"
#include "server/tools/import/mesh/surface_guess.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kMaxTrianglesToSimplify = 8'000'000;
constexpr double kGroundMargin = 60;  // m of ground around the model
// Sizes in meters at which a model may well be in another unit, or no level at all.
constexpr double kSmallLevelSize = 20;
constexpr double kTallLevelHeight = 2000;

struct MeshOptions {
  double scale = 1;
  bool z_up = false;
  std::vector<std::string> surfaces;  // each as MATERIAL=SURFACE, or a SURFACE for all others
  std::vector<std::string> skipped;
  std::optional<std::size_t> max_triangles;
};

gltf::Scene read_source(const MeshOptions& options, const ImportJob& job) {
  try {
    return gltf::read_scene(
        job.source(),
        {.max_triangles = options.max_triangles ? kMaxTrianglesToSimplify : kMaxMeshTriangles,
         .skipped = options.skipped});
  } catch (const gltf::TooManyTriangles& error) {
    const bool can_simplify = error.count <= kMaxTrianglesToSimplify;
    std::string advice =
        can_simplify ? fmt::format("--max-triangles {} would simplify it to fit", kMaxMeshTriangles)
                     : fmt::format(
                           "--max-triangles simplifies a model of up to {}, so export less "
                           "of it, or leave nodes out with --skip",
                           kMaxTrianglesToSimplify);
    for (const std::string& node : error.heaviest) {
      advice += (&node == &error.heaviest.front() ? "; it would also fit with" : "");
      advice += " --skip " + in_quotes(node);
    }
    throw InputError(fmt::format("{}; {}", error.what(), advice));
  }
}

// Vehicles would start on top of it. A name alone is not enough: paint may be "sky blue".
void drop_sky(gltf::Scene& scene, ImportJob& job) {
  const auto is_land = [&](const gltf::MeshPart& part) {
    return !has_word(scene.nodes[part.node].name + " " + scene.materials[part.material].name,
                     {"sky", "skybox", "skydome", "skysphere"});
  };
  if (std::ranges::all_of(scene.parts, is_land) || std::ranges::none_of(scene.parts, is_land))
    return;
  const Box whole = gltf::bounds_of(scene.parts);
  const double slack = 0.1 * length(whole.half_size());
  const auto is_sky = [&](const gltf::MeshPart& part) {
    return !is_land(part) && gltf::bounds_of({&part, 1}).grown(slack).contains(whole);
  };
  for (const gltf::MeshPart& part : scene.parts) {
    if (!is_sky(part)) continue;
    job.assume(fmt::format("{} is a sky around the rest, and is left out",
                           in_quotes(scene.nodes[part.node].name)));
  }
  std::erase_if(scene.parts, is_sky);
}

// Scales the scene, and moves it to the origin if it lies far from there. Returns its bounds.
Box place(gltf::Scene& scene, const MeshOptions& options, ImportJob& job) {
  // The file's +z was read as our x. With z up, the file's own axes are ours.
  const Basis axes = options.z_up ? Basis{kUp, kForward, kLeft} : Basis{};
  const double scale = options.scale;
  gltf::transform(scene.parts, {{}, {axes.forward * scale, axes.left * scale, axes.up * scale}});
  const Box bounds = gltf::bounds_of(scene.parts);
  const Vec3 size = bounds.max - bounds.min;
  const double largest = std::max({size.x, size.y, size.z});
  const std::string measures =
      fmt::format("{:.5g} by {:.5g} m and {:.5g} m high", size.x, size.y, size.z);
  if (largest > kMaxLevelSize) {
    const double max_scale = scale * kMaxLevelSize / largest;
    std::string advice = fmt::format("--scale {:g} would fit", round_down_two_digits(max_scale));
    for (const auto& [name, unit] : {std::pair{"centimeters", 0.01}, {"millimeters", 0.001}}) {
      if (unit <= max_scale)
        advice += fmt::format("; a model in {} needs --scale {:g}", name, unit);
    }
    job.refuse(fmt::format("is {}, and a level is at most {} m across; {}", measures, kMaxLevelSize,
                           advice));
  }
  job.assume(fmt::format("a unit is {:g} m and {} is up, so the model is {} (--scale, --z-up)",
                         scale, options.z_up ? "z" : "y", measures));
  if (largest < kSmallLevelSize) {
    log::warning("that is small for a level. For a vehicle's model, use switchback-import vehicle");
  } else if (size.z > kTallLevelHeight || size.z > 3 * std::min(size.x, size.y)) {
    log::warning("that is tall for a level, so the model may have another unit or another axis up");
  }

  const Vec3 center = bounds.center();
  const Vec3 reach = absolute(center) + bounds.half_size();
  const bool is_off_center = length(center.xy()) > std::max(largest, kGroundMargin) ||
                             std::max(reach.x, reach.y) > kMaxLevelSize / 2;
  const bool is_far_above_or_below =
      std::abs(bounds.min.z) > kTallLevelHeight || reach.z >= kMaxLevelHeight;
  const Vec3 shift{is_off_center ? -center.x : 0, is_off_center ? -center.y : 0,
                   is_far_above_or_below ? -bounds.min.z : 0};
  if (shift == Vec3{}) return bounds;
  job.assume(
      fmt::format("it lies far from the origin, so it is moved by [{:.3f}, {:.3f}, {:.3f}] m",
                  shift.x, shift.y, shift.z));
  gltf::transform(scene.parts, {shift});
  return gltf::bounds_of(scene.parts);
}

// The plane under the model, which must not flicker through its lowest faces from afar.
GroundPlane floor_under(const Box& bounds) {
  const Vec3 reach = absolute(bounds.center()) + bounds.half_size();
  const auto side = [](double half) {
    return std::min(2 * std::ceil(half + kGroundMargin), kMaxLevelSize);
  };
  const double gap = std::clamp(length(bounds.half_size()) / 4000, 0.02, 0.1);
  return {{side(reach.x), side(reach.y)}, bounds.min.z - gap};
}

// One scene's triangles, with the ground type of each in place of a surface.
Mesh spawn_ground_mesh(const gltf::Scene& scene, const std::vector<MaterialSurface>& uses) {
  Mesh mesh;
  for (const gltf::MeshPart& part : scene.parts) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const auto ground_type = static_cast<std::uint8_t>(uses[part.material].ground_type);
    for (const gltf::Vertex& vertex : part.vertices) mesh.vertices.push_back(vertex.position);
    for (const auto& [a, b, c] : part.triangles) {
      mesh.triangles.push_back({{first + a, first + b, first + c}, ground_type});
    }
  }
  return mesh;
}

void write_spawns(const MeshSpawns& spawns, ImportJob& job) {
  if (spawns.points.empty()) {
    log::warning(
        "no open, flat ground was found, so the level has no spawn points; a sky or a "
        "ceiling can be left out with --skip");
  } else {
    job.assume(
        fmt::format("{} spawn points on open, flat ground, {} of them on the model ([[spawn]] "
                    "in level.toml)",
                    spawns.points.size(), spawns.on_mesh));
  }
  job.toml().spawns(spawns.points);
}

// A level is shaded by its faces, and has its back faces by now.
std::string scenery_glb(gltf::Scene scene) {
  for (gltf::MeshPart& part : scene.parts) gltf::weld(part);
  for (gltf::Material& material : scene.materials) material.double_sided = false;
  std::vector<GlbNode> nodes;
  nodes.push_back({"scenery", std::move(scene.parts)});
  return write_glb(std::move(nodes), scene.materials);
}

void import_mesh(const MeshOptions& options, ImportJob& job) {
  job.progress().start("reading the model");
  gltf::Scene scene = read_source(options, job);
  for (const std::string& warning : scene.warnings) log::warning("{}: {}", job.source(), warning);
  gltf::remove_transparent_triangles(scene);
  if (scene.parts.empty()) job.refuse("has nothing but transparent triangles");
  drop_sky(scene, job);
  const GroundPlane floor = floor_under(place(scene, options, job));
  const std::vector<MaterialSurface> uses = choose_surfaces(scene, options.surfaces, job);

  const std::size_t limit = options.max_triangles.value_or(kMaxMeshTriangles);
  if (const std::size_t count = gltf::count_triangles(scene.parts); count > limit) {
    job.progress().start(fmt::format("simplifying {} triangles", count));
    gltf::simplify(scene.parts, limit, 3 * limit);
    if (scene.parts.empty()) job.refuse("has nothing left at that --max-triangles");
  }
  gltf::add_back_faces(scene, limit);
  job.progress().start("looking for spawn points");
  const MeshSpawns spawns = find_mesh_spawns(spawn_ground_mesh(scene, uses), floor);

  TomlWriter& level = job.toml();
  level.table("terrain");
  level.point("size_m", floor.size);
  level.number("height_m", floor.height);
  level.text("surface", "grass");
  job.assume(fmt::format("a plane of grass lies under it, at a height of {:.2f} m", floor.height));
  job.progress().start(fmt::format("writing {} triangles", gltf::count_triangles(scene.parts)));
  level.next_table("mesh");
  const std::map<std::string, std::string> surfaces = surfaces_by_material(scene, uses);
  level.text("file", job.add_file("scenery.glb", scenery_glb(std::move(scene))));
  level.table("mesh.materials");
  for (const auto& [material, surface] : surfaces) level.text(material, surface);
  write_spawns(spawns, job);
}

}  // namespace

Import add_mesh_options(CommandLine& command) {
  const auto options = std::make_shared<MeshOptions>();
  command.number("--scale", options->scale, 1e-9, 1e6, "Meters in one unit of the model");
  command.flag("--z-up", options->z_up, "The model has z up, and not y as glTF asks");
  command
      .text("--surface", options->surfaces,
            "A material's surface, such as Track=dirt; without a material, that of all whose "
            "names say nothing. May be repeated")
      .value_name("[MATERIAL=]SURFACE");
  command.text("--skip", options->skipped, "A node or a material to leave out. May be repeated")
      .value_name("NAME");
  command.number("--max-triangles", options->max_triangles, 100, kMaxMeshTriangles,
                 "Simplifies the model to this many triangles");
  return [options](ImportJob& job) { import_mesh(*options, job); };
}

}  // namespace switchback::importer
