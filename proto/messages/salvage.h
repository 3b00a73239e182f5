// What a server tells its clients of a round of salvage, a few times a second while it changes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "common/level/salvage_plan.h"
#include "common/world/radio.h"
#include "proto/messages/race.h"

namespace switchback {

// To the nearest meter, for what is too far away to be in a client's snapshots.
using MapPoint = std::array<std::int32_t, 2>;

enum class CargoState : std::uint8_t { kLying, kCarried, kDelivered };
constexpr auto enum_names(CargoState /*tag*/) {
  return std::to_array<std::string_view>({"lying", "carried", "delivered"});
}

struct CargoStatus {
  VehicleId vehicle = kNoVehicle;
  CargoState state = CargoState::kLying;
  MapPoint at{};

  bool operator==(const CargoStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("state", state), field("at_m", at));
  }
};

struct PatrolStatus {
  VehicleId vehicle = kNoVehicle;
  Alertness alertness = Alertness::kCalm;
  std::uint8_t suspicion = 0;  // percent

  bool operator==(const PatrolStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("alertness", alertness),
       field("suspicion", suspicion, within(0, 100)));
  }
};

// One of the crew's, or one that patrols have found.
struct WreckStatus {
  VehicleId vehicle = kNoVehicle;
  MapPoint at{};
  bool of_crew = false;
  bool found = false;
  std::uint8_t revived = 0;  // percent

  bool operator==(const WreckStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("at_m", at), field("of_crew", of_crew),
       field("found", found), field("revived", revived, within(0, 100)));
  }
};

struct SalvageStatus {
  static constexpr std::size_t kMaxWrecks = 64;

  std::uint32_t number = 0;            // from 1
  RacePhase phase = RacePhase::kNone;  // kNone unless the server is in salvage mode
  Tick start = 0;                      // the last that the crew is held for
  Tick end = 0;                        // of the time limit or of the results
  Area home{.radius = 1};
  bool searching = false;  // the patrols have found a wreck
  std::vector<CargoStatus> cargo;
  std::vector<PatrolStatus> patrols;
  std::vector<WreckStatus> wrecks;

  bool operator==(const SalvageStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("number", number), field("phase", phase), field("start", start, within(0, 1e15)),
       field("end", end, within(0, 1e15)), field("home", home), field("searching", searching),
       field("cargo", cargo, any().at_most(kMaxCargo)),
       field("patrols", patrols, any().at_most(kMaxPatrols)),
       field("wrecks", wrecks, any().at_most(kMaxWrecks)));
  }
};

}  // namespace switchback
