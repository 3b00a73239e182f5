// A vehicle's wheels, and their figures in the batches of four that the wheel solver takes.
#pragma once

#include <vector>

#include "common/vehicle/parts/spring_law.h"
#include "common/vehicle/parts/tire_grip.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {

struct WheelBatch {  // NOLINT(clang-analyzer-optin.performance.Padding)
  // From the wheel `from` on.
  WheelBatch(const std::vector<Wheel>& all, std::size_t from);

  std::size_t first;  // of the vehicle's wheels
  std::size_t count;
  LaneItems<Wheel> each;
  bool paired;  // the lanes are two whole axles

  QuadMask real;
  Quad radius;
  Quad inertia;
  Quad rolling_resistance;
  SuspensionBatch suspension;
  TireBatch tires;
};

class WheelSet {
 public:
  explicit WheelSet(std::vector<Wheel> wheels);
  // The batches point into the wheels, so it has no copy.
  WheelSet(WheelSet&&) = default;
  WheelSet& operator=(WheelSet&&) = default;

  const Wheel* begin() const { return wheels_.data(); }
  const Wheel* end() const { return wheels_.data() + wheels_.size(); }
  std::size_t size() const { return wheels_.size(); }
  const Wheel& operator[](std::size_t index) const { return wheels_[index]; }
  const std::vector<WheelBatch>& batches() const { return batches_; }

 private:
  std::vector<Wheel> wheels_;
  std::vector<WheelBatch> batches_;
};

}  // namespace switchback
