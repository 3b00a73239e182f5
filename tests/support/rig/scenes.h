// Vehicles and levels for tests.
#pragma once

#include <string>

#include "common/core/box.h"
#include "common/level/level.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// A file in docs/examples, by its stem.
VehicleParams example_vehicle(const std::string& name);
// The scenarios' REF: the BMW with all four grips at 1, and no drag or rolling resistance.
VehicleParams reference_car();

inline WheeledParams& wheeled(VehicleParams& params) {
  return std::get<WheeledParams>(params.kind);
}

// A plane through the origin that rises toward +x, with sleep off.
Level plane_level(double friction = 1, double slope_deg = 0, double size = 4096);
// Flat, but made of cells whose heights a test can change.
Level cell_level(int side, double cell);

// Appends a closed box, turned about its own center.
void add_box(Mesh& mesh, const Box& box, const Quat& turn = {}, std::uint8_t surface = 0);

}  // namespace switchback
