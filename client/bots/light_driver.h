// Drives in circles, knowing nothing but its own vehicle as of the last snapshot.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/random.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

class LightDriver {
 public:
  explicit LightDriver(std::uint64_t seed) : random_(seed) {}

  // It circles to the left of where it first sees itself, and asks for a reset when it is stuck.
  void observe(const VehicleState& own, double now);
  // Once a tick.
  Input drive(double tick_seconds);

 private:
  Random random_;
  std::optional<Vec2> center_;
  std::uint8_t respawns_ = 0;
  double speed_ = 0;  // the target, in m/s
  double change_at_ = 0;
  double moved_at_ = 0;
  Input wanted_;
  Input input_;
};

}  // namespace switchback
