#include "server/tools/import/mesh/surface_guess.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "common/content/level/surface_table.h"
#include "common/content/text/name_words.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"

namespace switchback::importer {
namespace {

// Loose ground comes first: a "dirt road" is dirt.
std::optional<MaterialSurface> guess_surface(const std::string& name) {
  const bool is_ice = has_word(name, {"ice", "icy", "frozen"});
  if (!is_ice && has_word(name, {"water*", "lake", "river", "sea", "ocean", "pond"})) {
    return MaterialSurface{"mud", SpawnGround::kNone};
  }
  if (has_word(name, {"roof*"})) return MaterialSurface{"asphalt", SpawnGround::kNone};
  const bool is_road = has_word(name, {"road*", "street", "track", "racetrack", "highway", "path"});
  const SpawnGround loose = is_road ? SpawnGround::kRoad : SpawnGround::kOther;
  if (is_ice) return MaterialSurface{"ice", loose};
  if (has_word(name, {"mud*", "swamp", "marsh", "bog"})) return MaterialSurface{"mud", loose};
  if (has_word(name, {"dirt", "gravel", "sand", "soil", "earth", "snow", "beach", "desert"})) {
    return MaterialSurface{"dirt", loose};
  }
  if (has_word(name, {"grass*", "lawn", "meadow", "turf", "moss", "field"})) {
    return MaterialSurface{"grass"};
  }
  if (is_road || has_word(name, {"asphalt*", "tarmac", "cement", "concrete", "pave*", "cobble*"})) {
    return MaterialSurface{"asphalt", SpawnGround::kRoad};
  }
  if (has_word(name, {"rock*", "stone", "cliff", "boulder", "mountain"}))
    return MaterialSurface{"rock"};
  return std::nullopt;
}

// By material, with "" for all that are not guessed.
std::map<std::string, std::string> parse_choices(const std::vector<std::string>& choices,
                                                 const gltf::Scene& scene, const ImportJob& job) {
  std::vector<Problem> none;
  const SurfaceTable built_in({}, none);
  const std::vector<std::string_view> surfaces = names_of(built_in.surfaces());
  const std::vector<std::string_view> materials = names_of(scene.materials);

  std::map<std::string, std::string> chosen{{"", "asphalt"}};
  for (const std::string& choice : choices) {
    const std::size_t mark = choice.rfind('=');
    const std::string material = mark == std::string::npos ? "" : choice.substr(0, mark);
    const std::string surface = choice.substr(mark + 1);
    if (std::ranges::find(surfaces, surface) == surfaces.end()) {
      throw InputError(fmt::format("--surface: {} is no surface; {}", in_quotes(surface),
                                   suggest_choice(surface, surfaces)));
    }
    if (!material.empty() && std::ranges::find(materials, material) == materials.end()) {
      job.refuse(fmt::format("has no material {} for --surface; {}", in_quotes(material),
                             suggest_name(material, materials)));
    }
    chosen[material] = surface;
  }
  return chosen;
}

}  // namespace

std::vector<MaterialSurface> choose_surfaces(const gltf::Scene& scene,
                                             const std::vector<std::string>& choices,
                                             ImportJob& job) {
  const std::map<std::string, std::string> chosen = parse_choices(choices, scene, job);
  // A level file tells materials apart by name. The node is empty where there are several.
  std::map<std::string, std::string> node_by_name;
  for (const gltf::MeshPart& part : scene.parts) {
    const std::string& node = scene.nodes[part.node].name;
    std::string& known =
        node_by_name.try_emplace(scene.materials[part.material].name, node).first->second;
    if (known != node) known.clear();
  }
  std::map<std::string, MaterialSurface> by_name;
  std::map<std::string, std::vector<std::string_view>> names_by_guess;
  for (const auto& [name, node] : node_by_name) {
    std::optional<MaterialSurface> use = guess_surface(name);
    if (!use) use = guess_surface(node);
    if (const auto choice = chosen.find(name); choice != chosen.end()) {
      use = {choice->second,
             choice->second == "asphalt" ? SpawnGround::kRoad : SpawnGround::kOther};
    } else {
      names_by_guess[use ? use->surface + ", by name"
                         : chosen.at("") + ", for want of a telling name"]
          .push_back(name);
    }
    by_name[name] = use.value_or(MaterialSurface{chosen.at("")});
  }
  if (by_name.size() > kMeshMaterialsRule.max_count) {
    job.refuse(fmt::format("has {} materials, and the limit is {}; merge some, or --skip them",
                           by_name.size(), kMeshMaterialsRule.max_count));
  }
  for (const auto& [guess, names] : names_by_guess) {
    job.assume(fmt::format("{}: {} (--surface)", guess, quoted_list(names, 12)));
  }
  std::vector<MaterialSurface> uses;
  uses.reserve(scene.materials.size());
  for (const gltf::Material& material : scene.materials) uses.push_back(by_name[material.name]);
  return uses;
}

std::map<std::string, std::string> surfaces_by_material(const gltf::Scene& scene,
                                                        const std::vector<MaterialSurface>& uses) {
  std::map<std::string, std::string> surfaces;
  for (const gltf::MeshPart& part : scene.parts) {
    surfaces[scene.materials[part.material].name] = uses[part.material].surface;
  }
  return surfaces;
}

}  // namespace switchback::importer
