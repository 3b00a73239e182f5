// The keys of a vehicle file with kind = "wheeled", and the state that it carries between ticks.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/powertrain_params.h"
#include "common/vehicle/parts/steering_params.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

struct WheeledState {
  static constexpr std::string_view kName = "wheeled";
  WheelStates wheels;
  PowertrainState powertrain;
  float steer = 0;  // where the steering has got to, from -1 to 1

  bool operator==(const WheeledState&) const = default;
  void serialize(auto& ar) {
    ar(field("wheels", wheels), field("powertrain", powertrain),
       field("steer", steer, within(1).in_steps(1.0 / 256)));
  }
};

class Wheeled;

struct WheeledParams {
  using Kind = Wheeled;
  using State = WheeledState;
  static constexpr std::string_view kName = "wheeled";

  TireParams tire;
  std::vector<AxleParams> axles;
  SteeringParams steering;
  std::optional<EngineParams> engine;
  std::optional<GearboxParams> gearbox;
  std::optional<MotorParams> motor;
  DrivetrainParams drivetrain;

  void serialize(auto& ar) {
    ar(field("tire", tire, any().required()),
       field("axle", axles, any().at_most(kMaxWheels / 2).required()), field("steering", steering),
       field("engine", engine), field("gearbox", gearbox), field("motor", motor),
       field("drivetrain", drivetrain));
  }
};

}  // namespace switchback
