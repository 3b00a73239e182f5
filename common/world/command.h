// Changes made to a world from outside. They are replicated and recorded.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/position.h"
#include "common/core/tick.h"
#include "common/core/vec.h"
#include "common/vehicle/gear/condition.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

// Where to stand a vehicle: on the ground at a point, settled on its springs. With no height, that
// is the floor on which a route runs there, or else the topmost.
struct Placement {
  Position at;
  double heading = 0;  // radians, counterclockwise from +x
  double speed = 0;    // along the nose, rolling in a fitting gear
  double lift = 0;     // above that place, to stack it or to drop it
  double rise = 0;     // m/s upward, to throw it

  bool operator==(const Placement&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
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
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("model", model), field("placement", placement));
  }
};

struct Despawn {
  static constexpr std::string_view kName = "despawn";
  VehicleId vehicle{};

  bool operator==(const Despawn&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle));
  }
};

struct Respawn {
  static constexpr std::string_view kName = "respawn";
  VehicleId vehicle{};
  Placement placement;

  bool operator==(const Respawn&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("placement", placement));
  }
};

// Turns every vehicle of one model into another, where it is and as it moves. A reloaded file is a
// new model, so that ticks from before the reload still replay with the old one.
struct Refit {
  static constexpr std::string_view kName = "refit";
  ModelId from{};
  ModelId to{};

  bool operator==(const Refit&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("from", from), field("to", to));
  }
};

// Turns a vehicle's steepest drivable angle on or off.
struct SetSlopeLimit {
  static constexpr std::string_view kName = "set_slope_limit";
  VehicleId vehicle{};
  bool limited = true;

  bool operator==(const SetSlopeLimit&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("limited", limited));
  }
};

// Joins a vehicle to a tug, or with no tug releases it. Drivers do the same through their input.
struct Tow {
  static constexpr std::string_view kName = "tow";
  VehicleId vehicle{};
  TowState by;

  bool operator==(const Tow&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("by", by));
  }
};

// Puts a vehicle on a rail, which it stays on until something hits it.
struct PutOnRail {
  static constexpr std::string_view kName = "put_on_rail";
  VehicleId vehicle{};
  RailState rail;

  bool operator==(const PutOnRail&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("rail", rail));
  }
};

// Only a server makes the four below, so it alone decides what a hit does.

struct Harm {
  static constexpr std::string_view kName = "harm";
  VehicleId vehicle{};
  std::uint16_t damage = 0;  // to add
  Dent dent;

  bool operator==(const Harm&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("damage", damage), field("dent", dent));
  }
};

struct Wreck {
  static constexpr std::string_view kName = "wreck";
  VehicleId vehicle{};
  VehicleId by = kNoVehicle;
  WreckCause cause = WreckCause::kDamage;
  WreckScript script = WreckScript::kNone;
  std::optional<RailState> rail;  // that it is on, or was just knocked off

  bool operator==(const Wreck&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("by", by), field("cause", cause), field("script", script),
       field("rail", rail));
  }
};

// Makes it as good as new, where it is.
struct Repair {
  static constexpr std::string_view kName = "repair";
  VehicleId vehicle{};

  bool operator==(const Repair&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle));
  }
};

// Where a shot ended. It changes nothing, and becomes an event of the coming step.
struct Shot {
  static constexpr std::string_view kName = "shot";
  VehicleId vehicle{};
  VehicleId hit = kNoVehicle;
  Vec3 end;

  bool operator==(const Shot&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("hit", hit), field("end_m", end, within(1e5)));
  }
};

// New alternatives go at the end, since the wire numbers them.
using Change = std::variant<Spawn, Despawn, Respawn, Refit, SetSlopeLimit, Tow, PutOnRail, Harm,
                            Wreck, Repair, Shot>;

struct Command {
  Tick tick = 0;  // applied just before the step that leads to this tick
  Change change;

  bool operator==(const Command&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("tick", tick), field("change", change));
  }
};

}  // namespace switchback
