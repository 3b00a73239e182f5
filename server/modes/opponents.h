// The AI drivers that `--ai` asks for. Each has a name, a pace and a vehicle of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/core/ids.h"
#include "common/core/tick.h"

namespace switchback {

class Authority;
class AiDrivers;
class Mode;
struct MatchSettings;

struct Opponent {
  std::string name;
  double pace = 1;  // see `Driver::race`
  std::size_t index = 0;
  VehicleId vehicle = kNoVehicle;
  bool at_wheel = false;  // false while it has given its seat up to a player
  Tick back_at = 0;       // when it takes that seat again
};

class Opponents {
 public:
  // Throws InputError if the settings name a vehicle that is not on offer.
  Opponents(Authority& authority, AiDrivers& ai_drivers, const MatchSettings& settings);

  // Before each tick: spawns their vehicles, and has `mode` instruct each who takes a wheel.
  void update(Mode& mode);
  // Each whose seat is free starts afresh now, with new orders. One whose vehicle the mode does
  // not admit gets another in the next update.
  void reseat(Mode& mode);

  std::span<const Opponent> all() const { return opponents_; }

 private:
  ModelId choose_model(const Opponent& opponent, const Mode& mode) const;
  void spawn_vehicle(Opponent& opponent, Mode& mode);
  void seat(Opponent& opponent, Mode& mode);

  Authority& authority_;
  AiDrivers& ai_drivers_;
  double skill_;
  std::vector<std::string> vehicles_;  // see `MatchSettings::ai_vehicles`
  std::vector<Opponent> opponents_;
  std::optional<Tick> full_until_;  // once the level has had no room for one
};

}  // namespace switchback
