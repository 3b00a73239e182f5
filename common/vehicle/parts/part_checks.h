// Checks of the tables that several kinds of vehicle share. Each appends what it finds.
#pragma once

#include <span>
#include <string>

#include "common/core/curve.h"
#include "common/core/problems.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/parts/powertrain_params.h"
#include "common/vehicle/parts/support_params.h"
#include "common/vehicle/parts/tire_params.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

struct VehicleParams;

void check_curve(const Curve& curve, const std::string& key, Problems& problems);
void check_body(const BodyParams& body, Problems& problems);
void check_supports(const BodyParams& body, const SupportParams& supports, Problems& problems);
void check_tire(const TireParams& tire, Problems& problems, const std::string& key = "tire");
void check_axles(const BodyParams& body, const TireParams& tire, std::span<const AxleParams> axles,
                 Problems& problems);
void check_power(const PowertrainSpec& powertrain, Problems& problems);

// These take only valid tables, and find what is merely implausible.
void check_body_plausibility(const BodyParams& body, Problems& warnings);
void check_axle_plausibility(const BodyParams& body, const TireParams& tire,
                             std::span<const AxleParams> axles, Problems& warnings);
void check_engine_plausibility(const BodyParams& body, const EngineParams& engine,
                               Problems& warnings);

}  // namespace switchback
