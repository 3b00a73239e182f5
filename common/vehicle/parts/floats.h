// Buoyancy and drag in water, from the submerged parts of the body and the wheels.
#pragma once

#include <vector>

#include "common/core/box.h"
#include "common/vehicle/ground.h"
#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/step_context.h"

namespace switchback {

inline constexpr double kWaterDensity = 1000;  // kg/m³

// A box of the vehicle that water acts on, in the body's frame.
struct Float {
  Vec3 center;
  Vec3 size;
  double volume = 0;  // that it displaces when under water
  Vec3 drag_area;     // coefficient times area, along each axis
};

// The chassis in eight, the two at the stern first, then one for each wheel.
std::vector<Float> build_floats(const BodyParams& body, const Box& chassis,
                                const WheelProbes& wheels);

// How deep the chassis lies when it floats level. More than its height means that it sinks.
double draft_of(const BodyParams& body, const Box& chassis);

// Returns whether any float is wet.
bool apply_water(const std::vector<Float>& floats, StepContext& step);

}  // namespace switchback
