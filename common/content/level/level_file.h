// A level as its file describes it, before baking. docs/reference/level-file.md explains the keys.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/level/solid_params.h"
#include "common/core/field.h"
#include "common/level/level.h"

namespace switchback {

inline constexpr Rule kPathRule = any().at_most(4096);

enum class Generator : std::uint8_t { kValley };
constexpr auto enum_names(Generator /*tag*/) { return std::to_array<std::string_view>({"valley"}); }

// A plane, unless it has a heightmap or a generator.
struct TerrainParams {
  std::optional<Vec2> size_m;
  std::optional<double> cell_m;
  std::optional<double> slope_deg;
  std::optional<double> height_m;  // of a plane, at the origin
  std::optional<std::string> heightmap;
  std::optional<Vec2> height_range_m;  // of black and of white
  bool packed = false;                 // red, green and blue are the three bytes of one height
  std::optional<Generator> generator;
  std::optional<std::uint32_t> seed;
  std::optional<std::string> surface;
  std::optional<std::string> surface_map;

  void serialize(auto& ar) {
    ar(field("size_m", size_m, within(1, kMaxLevelSize)),
       field("cell_m", cell_m, within(0.05, kMaxLevelSize)),
       field("slope_deg", slope_deg, within(80)),
       field("height_m", height_m, within(kMaxLevelHeight)),
       field("heightmap", heightmap, kPathRule),
       field("height_range_m", height_range_m, within(kMaxLevelHeight)), field("packed", packed),
       field("generator", generator), field("seed", seed), field("surface", surface),
       field("surface_map", surface_map, kPathRule));
  }
};

// What is left out comes from the built-in surface of the same name.
struct SurfaceParams {
  std::optional<double> friction;
  std::optional<double> rolling_resistance;
  std::optional<std::string> color;
  std::optional<std::string> paint;
  std::optional<double> travel_cost;
  std::optional<double> soil_modulus_pa_per_m;
  bool visible = true;

  void serialize(auto& ar) {
    ar(field("friction", friction, within(0, 5)),
       field("rolling_resistance", rolling_resistance, within(0, 1)), field("color", color),
       field("paint", paint), field("travel_cost", travel_cost, within(1, 1000)),
       field("soil_modulus_pa_per_m", soil_modulus_pa_per_m, kSoilRule), field("visible", visible));
  }
};

// A rectangle of the terrain that is painted, raised or lowered.
struct PatchParams {
  Vec2 center_m;
  Vec2 size_m;
  double corner_radius_m = 0;
  std::optional<std::string> surface;
  double raise_m = 0;
  double bank_m = 0;

  void serialize(auto& ar) {
    ar(field("center_m", center_m, kPlaceRule.required()),
       field("size_m", size_m, within(0, kMaxLevelSize).required()),
       field("corner_radius_m", corner_radius_m, within(0, kMaxLevelSize)),
       field("surface", surface), field("raise_m", raise_m, within(1000)),
       field("bank_m", bank_m, within(0, kMaxLevelSize)));
  }
};

// What a road gets to make it a race track.
struct DressingParams {
  bool curbs = true;
  bool runoff = true;
  bool barriers = true;
  bool boards = true;
  bool grid_boxes = true;
  bool gantry = true;
  bool grandstand = true;

  void serialize(auto& ar) {
    ar(field("curbs", curbs), field("runoff", runoff), field("barriers", barriers),
       field("boards", boards), field("grid_boxes", grid_boxes), field("gantry", gantry),
       field("grandstand", grandstand));
  }
};

inline constexpr double kMaxBanking = 45;  // degrees

// A route that is smoothed and paved.
struct RoadParams {
  Route route;
  std::vector<double> offsets_m;  // of the pavement's middle, to the left of each point
  std::string surface = "asphalt";
  double verge_m = 0;
  std::string verge_surface = "dirt";
  std::optional<std::string> line_surface;
  std::vector<double> cross_lines_m;  // along the road
  double bank_m = 10;
  double smoothing_m = 20;
  std::vector<double> banking_deg;  // positive raises the right edge
  std::optional<DressingParams> dressing;

  void serialize(auto& ar) {
    route.serialize(ar);
    ar(field("offsets_m", offsets_m, within(500).at_most(kMaxRoutePoints)),
       field("surface", surface), field("verge_m", verge_m, within(0, 100)),
       field("verge_surface", verge_surface), field("line_surface", line_surface),
       field("cross_lines_m", cross_lines_m, within(0, 1e7).at_most(64)),
       field("bank_m", bank_m, within(0, 200)), field("smoothing_m", smoothing_m, within(0, 1000)),
       field("banking_deg", banking_deg, within(kMaxBanking).at_most(kMaxRoutePoints)),
       field("dressing", dressing));
  }
};

// A course, whose checkpoints and grid may be left to be laid out along its route.
struct RaceParams {
  std::string route;
  int laps = Course{}.laps;
  std::vector<Checkpoint> checkpoints;
  std::vector<SpawnPoint> grid;
  std::optional<double> start_m;  // these two are along the route
  std::optional<double> finish_m;
  double margin_m = 6;
  int grid_places = 32;

  void serialize(auto& ar) {
    ar(field("route", route, any().at_most(64).required()), field("laps", laps, within(1, 1000)),
       field("checkpoint", checkpoints, any().at_most(4096)),
       field("grid", grid, any().at_most(4096)), field("start_m", start_m, within(0, 1e7)),
       field("finish_m", finish_m, within(0, 1e7)), field("margin_m", margin_m, within(0, 200)),
       field("grid_places", grid_places, within(1, 4096)));
  }
};

inline constexpr Rule kMeshMaterialsRule = any().at_most(4096);

// Scenery from a glTF model.
struct MeshParams {
  std::string file;
  double scale = 1;
  double heading_deg = 0;
  Vec3 offset_m;
  std::vector<std::string> skip;
  std::string surface = "asphalt";
  std::map<std::string, std::string> materials;  // the surface of each that has its own

  void serialize(auto& ar) {
    ar(field("file", file, kPathRule.required()), field("scale", scale, within(1e-6, 1e6)),
       field("heading_deg", heading_deg, within(360)), field("offset_m", offset_m, within(1e9)),
       field("skip", skip), field("surface", surface),
       field("materials", materials, kMeshMaterialsRule));
  }
};

struct VegetationParams {
  bool solid = false;
  std::optional<double> forest;
  std::optional<double> margin_m;

  void serialize(auto& ar) {
    ar(field("solid", solid), field("forest", forest, within(-1, 1)),
       field("margin_m", margin_m, within(1, 50)));
  }
};

struct LevelFile {
  std::string name;
  bool sleep = true;
  double gravity_mps2 = kGravity;
  Vec2 wind_mps;
  TerrainParams terrain;
  std::map<std::string, SurfaceParams> surfaces;
  std::vector<PatchParams> patches;
  std::vector<SolidParams> solids;
  std::vector<MeshParams> meshes;
  std::vector<Zone> zones;
  std::vector<Water> waters;
  std::vector<SpawnPoint> spawns;
  std::vector<Route> routes;
  std::vector<RoadParams> roads;
  std::optional<RaceParams> race;
  std::vector<Area> tall_grass;
  std::vector<ParkedVehicle> parked;
  std::vector<RailTraffic> traffic;
  Georeference georeference;
  VegetationParams vegetation;

  void serialize(auto& ar) {
    // A generator's own surfaces, water, spawn points and routes must fit in a Level beside these.
    constexpr Rule kFew = any().at_most(200);
    ar(field("name", name, any().at_most(64)), field("sleep", sleep),
       field("gravity_mps2", gravity_mps2, kGravityRule), field("wind_mps", wind_mps, kWindRule),
       field("terrain", terrain, any().required()), field("surface", surfaces, kFew),
       field("patch", patches, kFew), field("solid", solids, any().at_most(50'000)),
       field("mesh", meshes, any().at_most(4096)), field("zone", zones, kFew),
       field("water", waters, kFew), field("spawn", spawns, any().at_most(4096)),
       field("route", routes, kFew), field("road", roads, any().at_most(50)), field("race", race),
       field("parked", parked, any().at_most(1000)), field("traffic", traffic, kFew),
       field("tall_grass", tall_grass, kFew), field("georeference", georeference),
       field("vegetation", vegetation));
  }
};

}  // namespace switchback
