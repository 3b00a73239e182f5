// A session whose server runs the salvage mode.
#pragma once

#include "server/modes/salvage/salvage_mode.h"
#include "tests/modes/match_session.h"

namespace switchback {

// A level, with its plan at hand.
struct SalvageLevel : Level {
  SalvagePlan plan;

  Level with_plan() const {
    Level level = *this;
    level.mode_tables = Value::Table{{"salvage", to_value(plan)}};
    return level;
  }
};

// Home is at the origin, and one cargo lies to the east.
inline SalvageLevel salvage_field(Vec2 cargo = {150, 0}) {
  return {plane_level(1, 0, 1024), {.home = {{}, 25}, .cargo = {{.at = cargo}}}};
}

inline std::optional<hud::Marker> marker_on(const SessionClient& client, VehicleId vehicle) {
  const Value& marker =
      values_of(client).get(kOfWorld, "marker." + std::to_string(number_of(vehicle)));
  return from_value<std::optional<hud::Marker>>(marker);
}

struct SalvageSession : MatchSession {
  SalvageSession(const Level& level, std::size_t ai, std::uint64_t seed = 1)
      : MatchSession(level, {.mode = "salvage", .ai = ai, .seed = seed},
                     {"crane", "scout", "guard", "cargo", "pack"}) {}
  SalvageSession(const SalvageLevel& level, std::size_t ai)
      : SalvageSession(level.with_plan(), ai) {}

  const SalvageRound& round() const {
    return *dynamic_cast<const SalvageMode&>(match.mode()).round();
  }
  VehicleId teammate(CrewRole role) const {
    return match.opponents().all()[number_of(role)].vehicle;
  }
  void put(VehicleId id, Vec2 at) { authority.apply(Respawn{id, {at}}); }
  // The seconds until it runs again.
  std::optional<double> revival_of(VehicleId id, double most_seconds = 60) {
    return run_until([this, id] { return !truth(id).is_wrecked(); }, most_seconds);
  }
  SessionClient& join_parked(const std::string& vehicle = "scout", std::string_view link = "") {
    SessionClient& client = join(link, {.vehicle = vehicle});
    client.input = {.brake = 1, .handbrake = true};
    return client;
  }
};

}  // namespace switchback
