// What a kind does about the members of kinds/kinds.h that it has no use for.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/vehicle/ground.h"
#include "common/vehicle/parts/equipment_params.h"
#include "common/vehicle/parts/part_checks.h"
#include "common/vehicle/parts/wheel_set.h"
#include "common/vehicle/readout.h"
#include "common/vehicle/step_context.h"

namespace switchback {

template <class OwnParams, class OwnState = typename OwnParams::State>
struct KindDefaults {
  using Params = OwnParams;
  using State = OwnState;

  static constexpr std::optional<SeatRole> kDefaultSeat = SeatRole::kDriver;

  static void check(const Params& /*params*/, const VehicleParams& /*whole*/,
                    Problems& /*problems*/) {}
  static void check_plausibility(const Params& /*params*/, const VehicleParams& /*whole*/,
                                 Problems& /*warnings*/) {}
  static State state_at(double /*speed*/) { return {}; }
  static bool fits(const State& /*state*/) { return true; }
  static void prepare_probes(State& /*state*/, const Input& /*controls*/, double /*speed*/,
                             double /*dt*/, WheelProbes& /*probes*/) {}
  static void step(State& /*state*/, StepContext& /*step*/) {}
  static VehicleReadout readout(const Params& /*params*/, const ReadoutContext& /*context*/) {
    return {};
  }
};

// The same for a kind on unsteered wheels or supports, whose states are its `State::wheels`.
template <class OwnParams>
class KindOnWheels : public KindDefaults<OwnParams> {
 public:
  using State = typename OwnParams::State;

  explicit KindOnWheels(std::vector<Wheel> wheels) : wheels_(std::move(wheels)) {}
  State state_at(double speed) const { return {rolling_wheels(wheels_, speed)}; }
  bool fits(const State& state) const { return state.wheels.size() == wheels_.size(); }
  void prepare_probes(State& /*state*/, const Input& /*controls*/, double /*speed*/, double /*dt*/,
                      WheelProbes& probes) const {
    for (const Wheel& wheel : wheels_) probes.push_back(wheel.probe);
  }

 protected:
  WheelSet wheels_;  // NOLINT(*-identifier-naming): named as a kind's own members are
};

}  // namespace switchback
