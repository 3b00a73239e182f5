// A [[solid]] table of a level file. A shape's origin is the middle of its underside.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/core/field.h"
#include "common/level/level.h"

namespace switchback {

inline constexpr Rule kExtentRule = within(0.001, kMaxLevelSize).required();

struct BoxShape {
  static constexpr std::string_view kName = "box";
  Vec3 size_m;

  void serialize(auto& ar) { ar(field("size_m", size_m, kExtentRule)); }
};

// A wedge that rises toward +x.
struct RampShape : BoxShape {
  static constexpr std::string_view kName = "ramp";
};

// A box with upright ribs, for a container or a sheet of a fence.
struct CorrugatedShape : BoxShape {
  static constexpr std::string_view kName = "corrugated";
};

enum class Axis : std::uint8_t { kX, kY, kZ };
constexpr auto enum_names(Axis /*tag*/) { return std::to_array<std::string_view>({"x", "y", "z"}); }

struct CylinderShape {
  static constexpr std::string_view kName = "cylinder";
  double radius_m = 0;
  double length_m = 0;
  Axis axis = Axis::kZ;

  void serialize(auto& ar) {
    ar(field("radius_m", radius_m, kExtentRule), field("length_m", length_m, kExtentRule),
       field("axis", axis));
  }
};

struct SphereShape {
  static constexpr std::string_view kName = "sphere";
  double radius_m = 0;

  void serialize(auto& ar) { ar(field("radius_m", radius_m, kExtentRule)); }
};

struct RockShape {
  static constexpr std::string_view kName = "rock";
  Vec3 size_m;
  std::uint32_t seed = 1;

  void serialize(auto& ar) { ar(field("size_m", size_m, kExtentRule), field("seed", seed)); }
};

// A crushed car.
struct WreckShape : RockShape {
  static constexpr std::string_view kName = "wreck";
};

// It lies flat.
struct TireShape : SphereShape {
  static constexpr std::string_view kName = "tire";
};

struct MeshShape {
  static constexpr std::string_view kName = "mesh";
  std::vector<Vec3> vertices_m;
  std::vector<std::array<std::uint32_t, 3>> triangles;

  void serialize(auto& ar) {
    ar(field("vertices_m", vertices_m, kPlaceRule.at_most(kMaxMeshTriangles).required()),
       field("triangles", triangles, any().at_most(kMaxMeshTriangles).required()));
  }
};

// A wall, a bank or a half pipe: a profile that is drawn along a path, and has only one side.
struct SweepShape {
  static constexpr std::string_view kName = "sweep";
  std::vector<Vec2> path_m;
  std::vector<Vec2> profile_m;  // to the left of the path, and up
  bool closed = false;
  double corner_radius_m = 0;

  void serialize(auto& ar) {
    ar(field("path_m", path_m, kPlaceRule.at_most(1024).required()),
       field("profile_m", profile_m, kPlaceRule.at_most(64).required()), field("closed", closed),
       field("corner_radius_m", corner_radius_m, within(0, kMaxLevelSize)));
  }
};

using Shape = std::variant<BoxShape, RampShape, CylinderShape, SphereShape, RockShape, MeshShape,
                           SweepShape, CorrugatedShape, WreckShape, TireShape>;

struct MotionParams {
  Vec3 travel_m;
  double period_s = 10;
  double spin_degps = 0;

  void serialize(auto& ar) {
    ar(field("travel_m", travel_m, kPlaceRule), field("period_s", period_s, within(0.5, 1e5)),
       field("spin_degps", spin_degps, within(570)));
  }
};

struct SolidParams {
  Shape shape;
  Vec2 at_m;
  double lift_m = 0;
  double heading_deg = 0;
  double pitch_deg = 0;
  double roll_deg = 0;
  std::string surface = "rock";
  std::vector<std::string> surfaces;  // in place of `surface`: each copy has one of these
  int count = 1;
  Vec3 step_m;
  int stack = 1;
  double jitter_m = 0;
  double jitter_deg = 0;
  std::optional<MotionParams> motion;

  void serialize(auto& ar) {
    ar(field("shape", shape, any().required()), field("at_m", at_m, kPlaceRule),
       field("lift_m", lift_m, within(kMaxLevelHeight)),
       field("heading_deg", heading_deg, within(360)), field("pitch_deg", pitch_deg, within(360)),
       field("roll_deg", roll_deg, within(360)), field("surface", surface),
       field("count", count, within(1, 10'000)), field("step_m", step_m, kPlaceRule),
       field("surfaces", surfaces, any().at_most(64)), field("stack", stack, within(1, 100)),
       field("jitter_m", jitter_m, within(0, 1000)),
       field("jitter_deg", jitter_deg, within(0, 180)), field("motion", motion));
  }
};

}  // namespace switchback
