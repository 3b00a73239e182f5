// `switchback-lab curves`: what a vehicle's file implies, as points to plot.
#pragma once

#include <string>

#include "common/vehicle/vehicle_params.h"

namespace switchback {

// CSV with the columns x_name, y_name, series, x and y. Each pair of names is one plot.
std::string curves_csv(const VehicleParams& params);

}  // namespace switchback
