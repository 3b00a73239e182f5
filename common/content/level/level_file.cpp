#include "common/content/level/level_file.h"

#include "common/content/level/bake_steps.h"
#include "common/content/level/course_layout.h"
#include "common/content/level/surface_table.h"
#include "common/content/load.h"
#include "common/content/road/roads.h"
#include "common/content/road/track_furniture.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/core/text.h"

namespace switchback {
namespace {

// The file's own come first, so that a problem's index is that of its table.
template <class T>
void prepend(const std::vector<T>& own, std::vector<T>& generated) {
  generated.insert(generated.begin(), own.begin(), own.end());
}

// A file as it was read: the engine's own keys, and the modes' tables.
struct LevelDocument {
  LevelFile file{.name = "Unnamed"};
  std::vector<std::string_view> other_tables;
  Value::Table mode_tables;

  template <class Archive>
  void serialize(Archive& ar) {
    file.serialize(ar);
    if constexpr (std::is_same_v<Archive, TableReader>) {
      for (const std::string_view name : other_tables) ar.accept(name);
    }
  }
};

Level bake(LevelDocument document, const std::string& path, LevelTables tables,
           std::vector<Problem>& problems) {
  const LevelFile& file = document.file;
  const SurfaceTable surfaces(file, problems);
  Level level = bake_terrain(file, path, surfaces, problems);
  if (level.terrain.heights.empty()) return level;

  level.name = file.name;
  level.sleep = file.sleep;
  level.gravity = file.gravity_mps2;
  level.wind = file.wind_mps;
  level.surfaces = surfaces.surfaces();
  level.zones = file.zones;
  level.georeference = file.georeference;
  prepend(file.waters, level.waters);
  prepend(file.routes, level.routes);
  if (!file.spawns.empty()) level.spawns = file.spawns;
  const std::vector<RoadLayout> strips = add_roads(file.roads, surfaces, level, problems);
  if (file.race) add_course(*file.race, level, problems);
  for (const RoadLayout& strip : strips) add_track_furniture(strip, level);
  add_vehicles(file, path, level, problems);
  level.tall_grass = file.tall_grass;
  for (const LevelTable& table : tables) {
    const auto found = document.mode_tables.find(table.name);
    if (found != document.mode_tables.end()) table.resolve(found->second, path, level, problems);
  }
  level.mode_tables = std::move(document.mode_tables);
  add_solids(file.solids, surfaces, level, problems);
  add_meshes(file.meshes, path, surfaces, level, problems);
  prepend(find_problems(level), problems);
  if (problems.empty()) add_vegetation(file.vegetation, level, problems);
  return level;
}

LevelDocument read_level(TomlFile& toml, const std::string& path, LevelTables tables) {
  const TomlValue root = toml.root();
  if (root.node.find("body") && !root.node.find("terrain")) {
    throw InputError(printable(path) + ": is a vehicle, not a level");
  }
  LevelDocument document;
  for (const LevelTable& table : tables) {
    document.other_tables.push_back(table.name);
    if (const std::optional<TomlNode> node = root.node.find(table.name))
      document.mode_tables.emplace(table.name, table.read(toml, root.member(*node)));
  }
  for (const TomlNode& child : root.node.children(tables.empty() ? Rule().max_count : 0)) {
    if (child.type == TomlNode::Type::kTable) document.other_tables.push_back(child.key);
  }
  TableReader::read(toml, root, document);
  if (!toml.values_are_valid()) toml.throw_if_invalid();
  toml.release_tree();
  return document;
}

}  // namespace

std::vector<std::string> level_keys(LevelTables tables) {
  std::vector<std::string> keys = list_keys<LevelFile>();
  for (const LevelTable& table : tables) std::ranges::copy(table.keys(), std::back_inserter(keys));
  return keys;
}

Level parse_level(std::string_view text, const std::string& file, LevelTables tables) {
  TomlFile toml(text, file, level_keys(tables));
  std::vector<Problem> problems;
  // The file's tree and the level can each be large, so they are never in memory together.
  Level level = bake(read_level(toml, file, tables), file, tables, problems);
  if (!problems.empty()) level = {};
  toml.add(problems);
  toml.throw_if_invalid();
  return level;
}

}  // namespace switchback
