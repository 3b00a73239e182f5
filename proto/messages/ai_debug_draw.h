// What the server's AI intends, as lines for a client to draw.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/core/ids.h"

namespace switchback {

enum class AiDebugLineKind : std::uint8_t {
  kPath,      // that a driver means to take
  kAim,       // from the vehicle to the point that it steers for
  kProbe,     // that touches nothing
  kProbeHit,  // one that ends where it touches something
  kTurningCircle,
  kSight,  // the outline of what a driver sees
};
constexpr auto enum_names(AiDebugLineKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"path", "aim", "probe", "probe_hit", "turning_circle", "sight"});
}

// A line through points. A circle has two: its center, and one on its rim.
struct AiDebugLine {
  static constexpr std::size_t kMaxPoints = 32;
  using Point = std::array<float, 3>;

  AiDebugLineKind kind = AiDebugLineKind::kPath;
  // With a vehicle, the points are from its center of mass and turn with its heading, so that the
  // line stays with it wherever a client shows it. Without one they are in the world.
  VehicleId vehicle = kNoVehicle;
  std::vector<Point> points;

  void serialize(auto& ar) {
    ar(field("kind", kind), field("vehicle", vehicle),
       field("points_m", points, within(1e6).at_most(kMaxPoints)));
  }
};

// A place that a driver has rated.
struct AiDebugPost {
  AiDebugLine::Point at{};
  float rating = 0;
  bool chosen = false;

  void serialize(auto& ar) {
    ar(field("at_m", at, within(1e6)), field("rating", rating, within(0, 10)),
       field("chosen", chosen));
  }
};

// From a client, which asks again once it has the answer. So a slow link gets fewer.
struct AskAiDebugDraw {
  void serialize(auto& /*ar*/) {}
};

struct AiDebugDraw {
  bool allowed = false;  // otherwise it is empty
  std::vector<AiDebugLine> lines;
  std::vector<AiDebugPost> posts;

  void serialize(auto& ar) {
    ar(field("allowed", allowed), field("lines", lines), field("posts", posts));
  }
};

}  // namespace switchback
