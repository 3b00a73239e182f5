// Keeps a level's rail traffic going: it brakes for what is ahead, and an AI driver takes a vehicle
// that has left its rail back onto it.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "server/modes/traffic/obstacle_index.h"

namespace switchback {

class Authority;
class AiDrivers;

class TrafficFlow {
 public:
  // Both outlive this. Traffic whose vehicle the authority does not have is left out.
  TrafficFlow(Authority& authority, AiDrivers& ai_drivers);

  // Before each tick, and before the AI drivers drive.
  void update();

 private:
  struct Stream {
    const RailTraffic& plan;
    Lane lane;
    std::uint8_t route = 0;
  };
  enum class Phase : std::uint8_t {
    kOnRail,
    kKnockedOff,
    kRejoining,
    kEntering,
    kBorrowed,
    kWrecked
  };
  struct Car {
    const Stream* stream = nullptr;
    double along = 0;  // where it is, or is to appear
    VehicleId vehicle = kNoVehicle;
    Phase phase = Phase::kOnRail;
    Tick since = 0;  // when the phase began; on the rail, when it last had the way free
  };
  struct Entry {
    Car* car;
    RailPoint at;
  };

  void update_car(Car& car, const VehicleState& vehicle, const ObstacleIndex& obstacles);
  void watch_the_road(Car& car, const VehicleState& vehicle, const ObstacleIndex& obstacles);
  void rejoin(Car& car, const VehicleState& vehicle, const ObstacleIndex& obstacles);
  void send_driver(Car& car, const VehicleState& vehicle);
  // Has the car placed at `along` if there is room, and otherwise tries farther on next time.
  void ask_for_entry(Car& car, const ObstacleIndex& obstacles);
  void enter(Car& car, const RailPoint& at);
  void put_on_rail(Car& car, const RailPoint& at);
  void begin(Car& car, Phase phase) const;
  double seconds_in_phase(const Car& car) const;

  Authority& authority_;
  AiDrivers& ai_drivers_;
  std::deque<Stream> streams_;
  std::vector<Car> cars_;
  std::vector<Entry> entries_;
};

}  // namespace switchback
