#include "common/vehicle/parts/differential.h"

#include <algorithm>
#include <cmath>

namespace switchback {
namespace {

constexpr double kUnlimitedTorque = 1e12;  // N·m

// `share` is that of the drive torque which passes through the differential. With outputs at
// T/2 ± t, a bias ratio b between them allows t = T/2 × (b - 1) / (b + 1).
void add_lock(const DifferentialParams& params, const Shaft& difference, double share,
              Driveline& driveline) {
  if (params.type == DifferentialType::kLocked) {
    driveline.locks.push_back({difference, kUnlimitedTorque, 0});
  } else if (params.type == DifferentialType::kLimitedSlip) {
    const double locking = share / 2 * (params.bias_ratio - 1) / (params.bias_ratio + 1);
    driveline.locks.push_back({difference, params.preload_nm / 2, locking});
  }
}

}  // namespace

Driveline build_driveline(std::span<const AxleParams> axles, const DifferentialParams& center,
                          std::span<const Wheel> wheels) {
  double total_share = 0;
  for (std::size_t left = 0; left < wheels.size(); left = wheels[left].other + 1) {
    const bool driven = wheels[left].driven || wheels[wheels[left].other].driven;
    total_share += driven ? axles[wheels[left].axle].torque_share : 0;
  }

  Driveline driveline;
  Shaft last_axle{};
  double last_share = 0;
  for (std::size_t left = 0; left < wheels.size(); left = wheels[left].other + 1) {
    const auto on_axle = wheels.subspan(left, wheels[left].other + 1 - left);
    const auto driven = static_cast<double>(std::ranges::count(on_axle, true, &Wheel::driven));
    if (driven == 0) continue;
    const AxleParams& axle = axles[wheels[left].axle];
    const double share = axle.torque_share / total_share;
    Shaft this_axle{};
    Shaft between_axles = last_axle;
    for (std::size_t i = left; i <= wheels[left].other; ++i) {
      if (!wheels[i].driven) continue;
      this_axle[i] = 1.0 / driven;
      between_axles[i] = -this_axle[i];
      driveline.drive[i] = share / driven;
      driveline.wheel_radius += driveline.drive[i] * wheels[i].radius();
    }
    if (driven == 2) {
      Shaft between_sides{};
      between_sides[left] = 1;
      between_sides[left + 1] = -1;
      add_lock(axle.differential, between_sides, share, driveline);
    }
    if (last_share > 0) add_lock(center, between_axles, last_share + share, driveline);
    last_axle = this_axle;
    last_share = share;
  }
  return driveline;
}

void add_locks(const Driveline& driveline, double dt, Couplings& couplings) {
  const double drive_ratio = couplings.empty() ? 0 : std::abs(couplings[0].ratio);
  for (const DifferentialLock& lock : driveline.locks) {
    couplings.push_back({.shaft = &lock.difference,
                         .min = -lock.preload * dt,
                         .max = lock.preload * dt,
                         .locking = lock.locking * drive_ratio});
  }
}

double shaft_speed(const Shaft& shaft, const WheelStates& wheels) {
  double speed = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) speed += shaft[i] * wheels[i].spin;
  return speed;
}

double fastest_driven(const Shaft& drive, const WheelStates& wheels) {
  double fastest = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    if (drive[i] != 0 && std::abs(wheels[i].spin) > std::abs(fastest)) fastest = wheels[i].spin;
  }
  return fastest;
}

}  // namespace switchback
