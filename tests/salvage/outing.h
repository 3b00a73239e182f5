// A session whose server runs the salvage mode.
#pragma once

#include "server/modes/salvage/salvage_mode.h"
#include "tests/races/meeting.h"

namespace switchback {

// Home is at the origin, and one cargo lies to the east.
inline Level salvage_field(Vec2 cargo = {150, 0}) {
  Level level = plane_level(1, 0, 1024);
  level.salvage = SalvagePlan{.home = {{}, 25}, .cargo = {{.at = cargo}}};
  return level;
}

struct Outing : Meeting {
  Outing(const Level& level, std::size_t ai, std::uint64_t seed = 1)
      : Meeting(level, {.mode = ModeName::kSalvage, .ai = ai, .seed = seed},
                {"crane", "scout", "guard", "cargo", "pack"}) {}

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
