// Changes made to a world from outside. They are replicated and recorded.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/position.h"
#include "common/core/tick.h"
#include "common/gear/damage/commands.h"
#include "common/gear/guns/commands.h"
#include "common/gear/rails/commands.h"
#include "common/gear/stunts/commands.h"
#include "common/gear/towing/commands.h"

namespace switchback {

// Where to put a vehicle: on the ground at a point, settled on its springs. With no height, that
// is the floor on which a route runs there, or else the topmost.
struct Placement {
  Position at;
  double heading = 0;  // radians, counterclockwise from +x
  double speed = 0;    // along the nose, rolling in a fitting gear
  double lift = 0;     // above that place, to stack it or to drop it
  double rise = 0;     // m/s upward, to throw it

  bool operator==(const Placement&) const = default;
  void serialize(auto& ar) {
    ar(field("at_m", at, within(1e5)), field("heading_rad", heading, within(7)),
       field("speed_mps", speed, within(500)), field("lift_m", lift, within(0, 1e4)),
       field("rise_mps", rise, within(500)));
  }
};

struct Spawn {
  static constexpr std::string_view kName = "spawn";
  VehicleId vehicle{};
  ModelId model{};
  Placement placement;

  bool operator==(const Spawn&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("model", model), field("placement", placement));
  }
};

struct Despawn {
  static constexpr std::string_view kName = "despawn";
  VehicleId vehicle{};

  bool operator==(const Despawn&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle)); }
};

struct Respawn {
  static constexpr std::string_view kName = "respawn";
  VehicleId vehicle{};
  Placement placement;

  bool operator==(const Respawn&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("placement", placement)); }
};

// Turns every vehicle of one model into another, where it is and as it moves. A reloaded file is a
// new model, so that ticks from before the reload still replay with the old one.
struct ReplaceModel {
  static constexpr std::string_view kName = "refit";
  ModelId from{};
  ModelId to{};

  bool operator==(const ReplaceModel&) const = default;
  void serialize(auto& ar) { ar(field("from", from), field("to", to)); }
};

// Turns a vehicle's steepest drivable angle on or off.
struct SetSlopeLimit {
  static constexpr std::string_view kName = "set_slope_limit";
  VehicleId vehicle{};
  bool limited = true;

  bool operator==(const SetSlopeLimit&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("limited", limited)); }
};

// See `VehicleState::intangible`.
struct SetIntangible {
  static constexpr std::string_view kName = "set_intangible";
  VehicleId vehicle{};
  bool intangible = true;

  bool operator==(const SetIntangible&) const = default;
  void serialize(auto& ar) { ar(field("vehicle", vehicle), field("intangible", intangible)); }
};

// An impulse from outside the simulation, such as a blast's.
struct Push {
  static constexpr std::string_view kName = "push";
  static constexpr double kMaxImpulse = 1e12;
  static constexpr double kMaxOffset = 1000;
  VehicleId vehicle{};
  Vec3 impulse;
  Vec3 offset;  // from its center of mass to where the impulse acts, in world axes

  bool operator==(const Push&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("impulse_ns", impulse, within(kMaxImpulse)),
       field("offset_m", offset, within(kMaxOffset)));
  }
};

// Sets parts of a body's state. Unlike after a `Respawn`, a client blends to it if it is near.
struct SetBody {
  static constexpr std::string_view kName = "set_body";
  VehicleId vehicle{};
  std::optional<Vec3> position;
  std::optional<Vec3> roll_pitch_yaw;
  std::optional<Vec3> velocity;
  std::optional<Vec3> angular_velocity;

  bool operator==(const SetBody&) const = default;
  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("position_m", position, within(9e4)),
       field("roll_pitch_yaw_rad", roll_pitch_yaw, within(7)),
       field("velocity_mps", velocity, within(1e4)),
       field("angular_velocity_radps", angular_velocity, within(1e4)));
  }
};

// New alternatives go at the end, since the wire numbers them.
using Change = std::variant<Spawn, Despawn, Respawn, ReplaceModel, SetSlopeLimit, Tow, PutOnRail,
                            AddDamage, Wreck, Repair, Shot, Push, SetBody, SetBoost, SetIntangible>;

struct Command {
  Tick tick = 0;  // applied just before the step that leads to this tick
  Change change;

  bool operator==(const Command&) const = default;
  void serialize(auto& ar) { ar(field("tick", tick), field("change", change)); }
};

}  // namespace switchback
