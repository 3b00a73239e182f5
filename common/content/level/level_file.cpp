#include "common/content/level/level_file.h"

#include "common/content/gltf/scenery.h"
#include "common/content/level/course_layout.h"
#include "common/content/level/parking.h"
#include "common/content/level/roads.h"
#include "common/content/level/salvage_checks.h"
#include "common/content/level/solids.h"
#include "common/content/level/surface_table.h"
#include "common/content/level/terrain.h"
#include "common/content/load.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/core/log.h"

namespace switchback {
namespace {

// The file's own come first, so that a problem's index is that of its table.
template <class T>
void prepend(const std::vector<T>& own, std::vector<T>& generated) {
  generated.insert(generated.begin(), own.begin(), own.end());
}

std::vector<Route> trails_of(const SalvagePlan& plan) {
  const Area& home = plan.home;
  std::vector<Route> trails{
      {.points = {home.center, home.center}, .width = std::min(2 * home.radius, 1000.0)}};
  for (const CargoSite& cargo : plan.cargo) trails.push_back({.points = {cargo.at, cargo.at}});
  for (const LeadRoute& route : plan.routes) trails.push_back({.points = route.points});
  return trails;
}

Level bake(const LevelFile& file, const std::string& path, std::vector<Problem>& problems) {
  const SurfaceTable surfaces(file, problems);
  Level level = bake_terrain(file, path, surfaces, problems);
  if (level.terrain.heights.empty()) return level;

  level.name = file.name;
  level.sleep = file.sleep;
  level.gravity = file.gravity_mps2;
  level.wind = file.wind_mps;
  level.surfaces = surfaces.surfaces();
  level.zones = file.zones;
  prepend(file.waters, level.waters);
  prepend(file.routes, level.routes);
  if (!file.spawns.empty()) level.spawns = file.spawns;
  add_roads(file.roads, surfaces, level, problems);
  level.arena = file.arena;
  if (file.race) add_course(*file.race, level, problems);
  if (!file.parked.empty()) level.parked = resolve_parked(file.parked, path, level, problems);
  level.traffic = resolve_traffic(file.traffic, path, level, problems);
  level.tall_grass = file.tall_grass;
  if (file.salvage) level.salvage = resolve_salvage(*file.salvage, path, level, problems);
  if (level.salvage) level.trails = trails_of(*level.salvage);
  add_solids(file.solids, surfaces, level, problems);
  add_meshes(file.meshes, path, surfaces, level, problems);
  prepend(find_problems(level), problems);
  return level;
}

LevelFile read_level(TomlFile& toml, const std::string& path) {
  if (toml.root().node.find("body") && !toml.root().node.find("terrain")) {
    throw InputError(printable(path) + ": is a vehicle, not a level");
  }
  LevelFile file{.name = "Unnamed"};
  TableReader::read(toml, toml.root(), file);
  if (!toml.values_are_sound()) toml.throw_if_bad();
  toml.release_tree();
  return file;
}

}  // namespace

std::vector<std::string> level_keys() { return list_keys<LevelFile>(); }

Level parse_level(std::string_view text, const std::string& file) {
  TomlFile toml(text, file, level_keys());
  std::vector<Problem> problems;
  // The file's tree and the level can each be large, so they are never in memory together.
  Level level = bake(read_level(toml, file), file, problems);
  if (!problems.empty()) level = {};
  toml.add(problems);
  toml.throw_if_bad();
  return level;
}

}  // namespace switchback
