// A level as plain data, baked from its file. This is what a server sends to its clients.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/error.h"
#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/position.h"
#include "common/core/rotation.h"
#include "common/core/scalar.h"
#include "common/core/texture.h"
#include "common/core/value.h"
#include "common/core/vec.h"
#include "common/gear/damage/params.h"
#include "common/level/area.h"
#include "common/level/height_grid.h"
#include "common/level/zone.h"

namespace switchback {

inline constexpr std::size_t kMaxMeshTriangles = 2'000'000;  // in all of a level's meshes
inline constexpr std::size_t kMaxTexturedTriangles = 500'000;
inline constexpr std::size_t kMaxLevelTextures = 256;
inline constexpr std::size_t kMaxLevelTexels = std::size_t{2048} * 2048;  // in all of them
inline constexpr std::size_t kMaxSolidPlants = 100'000;
inline constexpr std::size_t kMaxRoutePoints = 100'000;
inline constexpr Rule kPlaceRule = within(kMaxLevelSize);
inline constexpr Rule kSoilRule = within(1e3, 1e10);
inline constexpr Rule kGravityRule = within(0.1, 30);
inline constexpr Rule kWindRule = within(100);

struct Surface {
  std::string name;
  double friction = 1;            // multiplies a tire's grip
  double rolling_resistance = 0;  // adds to a tire's
  Vec3 color{0.5, 0.5, 0.5};      // sRGB
  // Of a meter on it to a driver who plans a way, where asphalt is 1. By default it follows from
  // the friction and the rolling resistance.
  std::optional<double> travel_cost;
  std::optional<double> soil_modulus;  // of soft ground: the pressure for each meter of sinking
  bool visible = true;                 // of solids

  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(64)), field("friction", friction, within(0, 5)),
       field("rolling_resistance", rolling_resistance, within(0, 1)),
       field("color", color, within(0, 1)), field("travel_cost", travel_cost, within(1, 1000)),
       field("soil_modulus_pa_per_m", soil_modulus, kSoilRule), field("visible", visible));
  }
};

struct MeshTriangle {
  std::array<std::uint32_t, 3> corners{};  // counterclockwise from outside
  std::uint8_t surface = 0;

  void serialize(auto& ar) { ar(field("corners", corners), field("surface", surface)); }
};

struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<MeshTriangle> triangles;

  void serialize(auto& ar) {
    ar(field("vertices_m", vertices, kPlaceRule.at_most(3 * kMaxMeshTriangles)),
       field("triangles", triangles, any().at_most(kMaxMeshTriangles)));
  }
};

// A triangle of the scenery that is drawn with a texture, in place of its surface's color.
struct TexturedTriangle {
  std::uint32_t triangle = 0;
  std::array<float, 6> uvs{};  // two for each corner
  std::uint8_t texture = 0;
  std::array<std::uint8_t, 3> tint{};  // sRGB, which multiplies the texture

  void serialize(auto& ar) {
    ar(field("triangle", triangle), field("uvs", uvs, within(kMaxTextureSpan)),
       field("texture", texture), field("tint", tint));
  }
};

// A solid that moves as a function of time alone, such as a ferry deck or a turntable. It goes
// from `origin` to `origin + travel` and back once a period, and turns steadily about the vertical.
struct Mover {
  Mesh mesh;  // relative to the origin
  Vec3 origin;
  Vec3 travel;
  double period = 10;  // s
  double spin = 0;     // rad/s, counterclockwise

  Pose pose_at(double time) const;
  Vec3 velocity_at(double time) const;

  void serialize(auto& ar) {
    ar(field("mesh", mesh), field("origin_m", origin, kPlaceRule),
       field("travel_m", travel, kPlaceRule), field("period_s", period, within(0.5, 1e5)),
       field("spin_radps", spin, within(10)));
  }
};

enum class SolidSpecies : std::uint8_t { kPine, kBroadleaf, kRock };
constexpr auto enum_names(SolidSpecies /*tag*/) {
  return std::to_array<std::string_view>({"pine", "broadleaf", "rock"});
}

// A tree or a rock that stands on the terrain. solid_plants.h gives its shape.
struct SolidPlant {
  SolidSpecies species = SolidSpecies::kPine;
  float x = 0;
  float y = 0;
  float height = 1;
  std::uint8_t heading = 0;  // in 256ths of a turn

  bool operator==(const SolidPlant&) const = default;
  void serialize(auto& ar) {
    ar(field("species", species), field("x_m", x, kPlaceRule), field("y_m", y, kPlaceRule),
       field("height_m", height, within(0.1, 30)), field("heading", heading));
  }
};

// Every tree and rock of a level in which they collide.
struct SolidVegetation {
  std::vector<SolidPlant> plants;
  std::uint8_t surface = 0;  // of trunks and rocks, and of nothing else

  void serialize(auto& ar) {
    ar(field("plants", plants, any().at_most(kMaxSolidPlants)), field("surface", surface));
  }
};

// A body of water, wherever the ground within its rectangle is lower than its surface.
struct Water {
  Vec2 center;
  Vec2 size;
  double height = 0;       // when calm
  double wave_height = 0;  // from trough to crest, at most
  double wave_length = 14;

  // The same for everyone who knows the tick: three trains of deep-water waves.
  double surface_at(Vec2 at, double time) const;

  void serialize(auto& ar) {
    ar(field("center_m", center, kPlaceRule.required()),
       field("size_m", size, within(0, 2 * kMaxLevelSize).required()),
       field("height_m", height, within(kMaxLevelHeight).required()),
       field("wave_height_m", wave_height, within(0, 10)),
       field("wave_length_m", wave_length, within(2, 1000)));
  }
};

struct SpawnPoint {
  Position at;
  double heading_deg = 0;
  std::string kind;  // the kind of vehicle that it is kept for, if any
  std::string team;  // whose members a mode starts there, if any

  void serialize(auto& ar) {
    ar(field("at_m", at, kPlaceRule.required()), field("heading_deg", heading_deg, within(360)),
       field("kind", kind, any().at_most(32)), field("team", team, any().at_most(32)));
  }
};

// A vehicle that the server places at the start, with no driver.
struct ParkedVehicle {
  std::string vehicle;  // a shipped name or a path, as `load_vehicle` takes it
  Position at;
  double heading_deg = 0;
  double lift = 0;  // above where it would stand, to stack it

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle, any().at_most(4096).required()),
       field("at_m", at, kPlaceRule.required()), field("heading_deg", heading_deg, within(360)),
       field("lift_m", lift, within(0, 1000)));
  }
};

// A stretch of a route on which a rail vehicle that is wrecked plays a set wreck.
struct WreckHint {
  double from = 0;  // m along the route, from its first point
  double to = 0;
  WreckScript script = WreckScript::kSpinOut;
  bool reverse = false;  // it is for traffic that runs the other way

  void serialize(auto& ar) {
    ar(field("from_m", from, within(0, 1e7).required()),
       field("to_m", to, within(0, 1e7).required()), field("wreck", script, any().required()),
       field("reverse", reverse));
  }
};

// A line along which a vehicle can drive, such as the middle of a road.
struct Route {
  std::string name;
  std::vector<Vec2> points;
  bool closed = false;
  double width = 8;
  std::vector<double> widths;  // at each point, in place of `width`; or empty
  std::vector<WreckHint> wreck_hints;
  std::vector<double> heights;  // of its floor at each point; or empty

  double width_at(std::size_t point) const { return widths.empty() ? width : widths[point]; }
  std::optional<double> height_at(std::size_t point) const {
    return heights.empty() ? std::nullopt : std::optional(heights[point]);
  }

  void serialize(auto& ar) {
    constexpr Rule kWidth = within(0.5, 1000);
    ar(field("name", name, any().at_most(64).required()),
       field("points_m", points, kPlaceRule.at_most(kMaxRoutePoints).required()),
       field("closed", closed), field("width_m", width, kWidth),
       field("widths_m", widths, kWidth.at_most(kMaxRoutePoints)),
       field("heights_m", heights, within(kMaxLevelHeight).at_most(kMaxRoutePoints)),
       field("wreck_hint", wreck_hints));
  }
};

// A line across a track, to be crossed in the direction of its heading.
struct Checkpoint {
  Vec2 at;  // its middle
  double heading_deg = 0;
  double width = 30;

  void serialize(auto& ar) {
    ar(field("at_m", at, kPlaceRule.required()),
       field("heading_deg", heading_deg, within(360).required()),
       field("width_m", width, within(1, 1000)));
  }
};

// A timed way along a route, from the [race] table. The first checkpoint is the start line. On a
// closed route it is also the finish line; on an open one the last is, and there is one lap.
struct Course {
  std::string route;  // the name of the one that AI drivers follow
  int laps = 3;
  std::vector<Checkpoint> checkpoints;
  std::vector<SpawnPoint> grid;  // pole position first
  bool has_gantries = false;     // the level has its own, over the start and the finish

  void serialize(auto& ar) {
    ar(field("route", route, any().at_most(64).required()), field("laps", laps, within(1, 1000)),
       field("checkpoint", checkpoints, any().at_most(4096).required()),
       field("grid", grid, any().at_most(4096).required()), field("has_gantries", has_gantries));
  }
};

// Vehicles that the server spaces evenly along a route, on rails.
struct RailTraffic {
  std::string vehicle;  // as for a parked one
  std::string route;
  int count = 1;
  double speed = 10;     // where the route's bends allow
  double offset = 0;     // to the right of the route, as they travel
  bool reverse = false;  // from the route's last point to its first

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle, any().at_most(4096).required()),
       field("route", route, any().at_most(64).required()), field("count", count, within(1, 1000)),
       field("speed_mps", speed, within(0.5, 100)), field("offset_m", offset, within(50)),
       field("reverse", reverse));
  }
};

inline constexpr double kMaxMapNumber = 1e12;

// Where a map's coordinates lie in a level.
struct MapTransform {
  Vec2 origin;  // the coordinates of the level's
  // The meters in the level that one more of each coordinate makes.
  Vec2 first_step;
  Vec2 second_step;

  Vec2 to_level(Vec2 from_origin) const {
    return first_step * from_origin.x + second_step * from_origin.y;
  }
  void serialize(auto& ar) {
    constexpr Rule kAnyMap = within(kMaxMapNumber).required();
    ar(field("origin", origin, kAnyMap), field("first_step_m", first_step, kAnyMap),
       field("second_step_m", second_step, kAnyMap));
  }
};

// Where an imported terrain is from, so that a track can be laid over it.
struct Georeference {
  std::optional<MapTransform> degrees;  // longitude and latitude
  std::optional<MapTransform> map;      // of its source, if that was not in degrees

  void serialize(auto& ar) { ar(field("degrees", degrees), field("map", map)); }
};

struct Level {
  std::string name;
  bool sleep = true;  // whether vehicles at rest stop being simulated
  double gravity = kGravity;
  Vec2 wind;  // the air's velocity
  std::vector<Surface> surfaces;
  HeightGrid terrain;
  Mesh scenery;  // every fixed solid, in world coordinates
  std::vector<Mover> movers;
  std::vector<Zone> zones;
  std::vector<Water> waters;
  std::vector<SpawnPoint> spawns;
  std::vector<Route> routes;
  std::optional<Course> course;
  std::vector<Area> tall_grass;
  std::vector<Route> trails;  // unmarked ways, on which nothing tall grows
  Mesh decoration;            // drawn like the scenery, but nothing collides with it
  std::vector<Texture> textures;
  std::vector<TexturedTriangle> textured;  // in the order of the scenery's triangles
  // Without it, a client scatters trees and rocks of its own, which are only drawn.
  std::optional<SolidVegetation> vegetation;
  // Not in the field list, so that no path of a server's disk reaches a client or a recording.
  std::vector<ParkedVehicle> parked;
  std::vector<RailTraffic> traffic;
  Value mode_tables;                       // a table of the file's tables that belong to modes
  std::vector<std::string> mode_vehicles;  // that those name, as for a parked one
  Georeference georeference;

  // Both are null where there is none.
  const Route* find_route(std::string_view route_name) const;
  const Water* water_at(Vec2 at) const;
  // The height of the calm surface over a point, if there is water.
  std::optional<double> water_height_at(Vec2 at) const;
  bool limits_slope_at(const Vec3& point) const;
  // Meters inside the tall grass. It is negative outside.
  double grass_depth_at(Vec2 at) const;

  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(64)), field("sleep", sleep), field("surfaces", surfaces),
       field("terrain", terrain), field("scenery", scenery), field("movers", movers),
       field("zones", zones, any().at_most(kMaxZones)), field("waters", waters),
       field("spawns", spawns, any().at_most(4096)), field("routes", routes), field("race", course),
       field("tall_grass", tall_grass), field("trails", trails),
       field("gravity_mps2", gravity, kGravityRule), field("wind_mps", wind, kWindRule),
       field("decoration", decoration),
       field("textures", textures, any().at_most(kMaxLevelTextures)),
       field("textured", textured, any().at_most(kMaxTexturedTriangles)),
       field("vegetation", vegetation));
  }
};

// What makes a level impossible although each field keeps its own rule: sizes that disagree,
// indices out of range, limits passed. A level with none of these is safe to simulate and draw.
std::vector<Problem> find_problems(const Level& level);

}  // namespace switchback
