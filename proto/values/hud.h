// The HUD's widgets, as game values. A mode sets them, and a client draws them without knowing the
// mode. The subject is the vehicle that the player sits in or watches.
//
// A banner, card, table, wreck hint or list of next gates is the player's, or else the subject's,
// or else the world's. Of markers, gauges, zones, gates, ghosts and spoken lines there may be
// several, such as "marker.home", and those of all three owners are shown. Each vehicle has its own
// row, driver's name and paint.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/position.h"
#include "proto/values/round.h"

namespace switchback::hud {

// The key of a text in the mode's catalogs, or with no key, the first argument as it is. In a text,
// {0} to {9} are the arguments, {seconds_left} counts down to the round's end, {distance} is the
// meters to a marker, and {key:reset} is what the player presses for the action of that name.
struct Text {
  std::string key;
  std::vector<std::string> arguments;

  bool operator==(const Text&) const = default;
  void serialize(auto& ar) { ar(field("key", key), field("args", arguments, any().at_most(10))); }
};

enum class Color : std::uint8_t { kPlain, kFaint, kAccent, kRed, kOrange, kYellow, kGreen, kBlue };
constexpr auto enum_names(Color /*tag*/) {
  return std::to_array<std::string_view>(
      {"plain", "faint", "accent", "red", "orange", "yellow", "green", "blue"});
}

// Minutes, seconds and tenths. It stands until `start`, and then runs up from 0, or down to `end`.
struct Timer {
  Tick start = 0;
  Tick end = 0;

  void serialize(auto& ar) {
    ar(field("start", start, kValueTickRule), field("end", end, kValueTickRule));
  }
};

// At the top, once the start lights have gone. A red one is large.
struct Banner {
  static constexpr std::string_view kName = "banner";
  static constexpr Audience kAudience = Audience::kOwner;

  Text text;
  Color color = Color::kPlain;

  void serialize(auto& ar) { ar(field("text", text), field("color", color)); }
};

// A small label with a value or a timer at its right. With neither, the label is in larger type.
struct CardLine {
  Text label;
  std::optional<Text> value;
  std::optional<Timer> timer;
  Color color = Color::kPlain;

  void serialize(auto& ar) {
    ar(field("label", label), field("value", value), field("timer", timer), field("color", color));
  }
};

// In the top right corner: a title line, a large figure with its unit, and more lines.
struct Card {
  static constexpr std::string_view kName = "card";
  static constexpr Audience kAudience = Audience::kOwner;

  std::optional<CardLine> title;
  std::string figure;
  std::optional<Timer> timer;  // in the figure's place
  Text unit;
  std::optional<CardLine> side;  // a label over a value, right of the figure
  std::vector<CardLine> lines;

  void serialize(auto& ar) {
    ar(field("title", title), field("figure", figure), field("timer", timer), field("unit", unit),
       field("side", side), field("lines", lines, any().at_most(12)));
  }
};

// Shows the rows, or the first three and those around the subject's. It is under the card, with
// each row's first cell. A large one is at the left, with all cells, and takes the card's place.
struct Table {
  static constexpr std::string_view kName = "table";
  static constexpr Audience kAudience = Audience::kOwner;

  bool large = false;
  // Of a large one.
  Text title;
  std::vector<Text> columns;
  Text footer;

  void serialize(auto& ar) {
    ar(field("large", large), field("title", title), field("columns", columns, any().at_most(4)),
       field("footer", footer));
  }
};

struct Row {
  static constexpr std::string_view kName = "row";
  static constexpr Audience kAudience = Audience::kEveryone;

  std::uint32_t position = 0;  // from 1
  std::string name;
  bool ai = false;
  std::vector<Text> cells;

  void serialize(auto& ar) {
    ar(field("position", position), field("name", name), field("ai", ai),
       field("cells", cells, any().at_most(4)));
  }
};

// A labeled point, in the world and on the map. In the world it is left out while it is on the
// subject or on what the subject holds.
struct Marker {
  static constexpr std::string_view kName = "marker";
  static constexpr Audience kAudience = Audience::kOwner;

  Vec2 at;
  VehicleId vehicle = kNoVehicle;  // which it follows while that is shown
  Text text;
  Color color = Color::kAccent;
  double radius = 0;  // m, within which it is only on the map
  // It keeps to the screen's side while it is out of view. A subject's marker of the same name
  // as one of the world's takes that one's place, so each player can have a goal of its own.
  bool is_goal = false;

  void serialize(auto& ar) {
    ar(field("at_m", at, within(kMaxLevelSize)), field("vehicle", vehicle), field("text", text),
       field("color", color), field("radius_m", radius), field("is_goal", is_goal));
  }
};

// With kTension a tone rises with the gauge, and a change to kAlert sounds a sting.
enum class Alarm : std::uint8_t { kNone, kTension, kAlert };
constexpr auto enum_names(Alarm /*tag*/) {
  return std::to_array<std::string_view>({"none", "tension", "alert"});
}

// A ring over a vehicle, and an arc around the screen's middle that points to it.
struct Gauge {
  static constexpr std::string_view kName = "gauge";
  static constexpr Audience kAudience = Audience::kOwner;

  VehicleId vehicle = kNoVehicle;
  std::uint8_t percent = 0;
  Color color = Color::kPlain;
  Alarm alarm = Alarm::kNone;

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("percent", percent, within(0, 100)), field("color", color),
       field("alarm", alarm));
  }
};

// A ring of poles.
struct Zone {
  static constexpr std::string_view kName = "zone";
  static constexpr Audience kAudience = Audience::kOwner;

  Area area{.radius = 1};
  Color color = Color::kGreen;

  void serialize(auto& ar) { ar(field("area", area), field("color", color)); }
};

// A line to cross in the direction of its heading: an arch, or a gantry with a checkered banner.
struct Gate {
  static constexpr std::string_view kName = "gate";
  static constexpr Audience kAudience = Audience::kOwner;

  Vec2 at;
  double heading_deg = 0;
  double width = 30;
  bool checkered = false;
  Color color = Color::kYellow;  // of an arch

  void serialize(auto& ar) {
    ar(field("at_m", at, within(kMaxLevelSize)), field("heading_deg", heading_deg, within(360)),
       field("width_m", width, within(1, 1000)), field("checkered", checkered),
       field("color", color));
  }
};

// The gates ahead, in order. The server's word is a moment old, so the client passes over up to
// three that are just behind. It draws the next as a faint arch and two more as posts, but no
// checkered one.
struct NextGates {
  static constexpr std::string_view kName = "next_gates";
  static constexpr Audience kAudience = Audience::kOwner;

  std::vector<Gate> gates;

  void serialize(auto& ar) { ar(field("gates", gates, any().at_most(6))); }
};

// A see-through vehicle that touches nothing. It passes through evenly timed poses, and stands at
// the first before `start` and at the last after them. A mode renews a long path as it goes.
struct Ghost {
  static constexpr std::string_view kName = "ghost";
  static constexpr Audience kAudience = Audience::kOwner;

  VehicleId like = kNoVehicle;  // a vehicle of the same model; none for the subject
  Tick start = 0;
  double interval = 1;          // s from one pose to the next
  std::vector<Vec3> positions;  // of the center of mass
  std::vector<Vec3> angles;     // roll, pitch and yaw at each position
  Color color = Color::kBlue;

  void serialize(auto& ar) {
    ar(field("like", like), field("start", start, kValueTickRule),
       field("interval_s", interval, within(0.001, 3600)),
       field("positions_m", positions, within(kMaxLevelSize).at_most(256)),
       field("angles_deg", angles, within(360).at_most(256)), field("color", color));
  }
};

// Shown once among the lines of chat, if it is the player's own or a few seconds old at most.
struct SpokenLine {
  static constexpr std::string_view kName = "line";
  static constexpr Audience kAudience = Audience::kOwner;

  Tick tick = 0;
  VehicleId speaker = kNoVehicle;  // none for the server itself
  Text text;

  void serialize(auto& ar) {
    ar(field("tick", tick, kValueTickRule), field("speaker", speaker), field("text", text));
  }
};

// What an action of the client, such as "reset", does in this mode.
struct KeyLabel {
  std::string action;
  Text text;

  void serialize(auto& ar) { ar(field("action", action), field("text", text)); }
};

// A driver's key hints, after those for moving the vehicle. The buttons and axes are those of an
// `Input` that are left for a mode, and each that has a name is shown.
struct Controls {
  static constexpr std::string_view kName = "controls";
  static constexpr Audience kAudience = Audience::kOwner;

  std::vector<Text> buttons;
  std::vector<Text> axes;
  std::vector<KeyLabel> keys;  // if there are any, they take the place of the hint for towing

  void serialize(auto& ar) {
    ar(field("buttons", buttons, any().at_most(4)), field("axes", axes, any().at_most(2)),
       field("keys", keys, any().at_most(4)));
  }
};

// What the driver of a wreck reads, in place of the offer of a reset.
struct WreckHint {
  static constexpr std::string_view kName = "wreck_hint";
  static constexpr Audience kAudience = Audience::kOwner;

  Text text;
  bool may_watch = false;  // whether the driver may follow other drivers' vehicles meanwhile

  void serialize(auto& ar) { ar(field("text", text), field("may_watch", may_watch)); }
};

// In place of the name of a vehicle's AI driver, so that it can be translated.
struct DriverName {
  static constexpr std::string_view kName = "driver_name";
  static constexpr Audience kAudience = Audience::kEveryone;

  Text text;

  void serialize(auto& ar) { ar(field("text", text)); }
};

// In place of the color that a vehicle has by its id.
struct Paint {
  static constexpr std::string_view kName = "paint";
  static constexpr Audience kAudience = Audience::kEveryone;

  Vec3 color;  // sRGB

  void serialize(auto& ar) { ar(field("color", color, within(0, 1))); }
};

}  // namespace switchback::hud
