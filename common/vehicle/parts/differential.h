// The differentials between the gearbox and the wheels.
#pragma once

#include <span>
#include <vector>

#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/coupling.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {

// What a limited-slip or locked differential adds to an open one: friction between its outputs.
struct DifferentialLock {
  Shaft difference{};
  double preload = 0;  // N·m that it can move from one output to the other
  double locking = 0;  // and this share of the drive shaft's torque besides
};

struct Driveline {
  Shaft drive{};  // the weights add up to 1, or to 0 with no driven wheel
  std::vector<DifferentialLock> locks;
  double wheel_radius = 0;  // the mean of the driven wheels
};

Driveline build_driveline(std::span<const AxleParams> axles, const DifferentialParams& center,
                          std::span<const Wheel> wheels);

// Appends the locks. The drive shaft's coupling, if there is one, is already first.
void add_locks(const Driveline& driveline, double dt, Couplings& couplings);

double shaft_speed(const Shaft& shaft, const WheelStates& wheels);
// The spin of the driven wheel that turns fastest.
double fastest_driven(const Shaft& drive, const WheelStates& wheels);

}  // namespace switchback
