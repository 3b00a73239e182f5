// Crates, barrels, cones and balls: a body and nothing more.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/loose/loose_data.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

class LooseBody : public KindDefaults<LooseParams> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  static void check(const Params& params, const VehicleParams& whole, Problems& problems) {
    const BodyParams& body = whole.body;
    if (params.shape != BodyShape::kSphere) {
      return problems.add_if(params.rolling_resistance > 0, "rolling_resistance",
                             "needs shape = \"sphere\"");
    }
    problems.add_if(body.size_m != Vec3{1, 1, 1} * body.size_m.x, "body.size_m",
                    "is a sphere's diameter, so all three must be the same");
    problems.add_if(body.ground_clearance_m > 0, "body.ground_clearance_m", "a sphere has none");
    problems.add_if(!body.convex.empty(), "body.convex", "a sphere has no other shape");
  }

  LooseBody(const Params& params, const VehicleParams& whole)
      : rolling_arm_(params.rolling_resistance * whole.body.size_m.x / 2) {}

  static VehicleSpec spec(const Params& params, const BodyParams& body) {
    VehicleSpec spec = bare_body_spec(body);
    spec.shape = params.shape;
    spec.is_prop = true;
    if (params.shape == BodyShape::kSphere)
      spec.radius = length(spec.chassis.center()) + spec.chassis.half_size().x;
    return spec;
  }

  // The ground bears its weight a little ahead of its center, which is a torque against its spin.
  void step(State& /*state*/, StepContext& step) const {
    if (rolling_arm_ == 0 || !step.surroundings.touching) return;
    const double torque = step.body.mass * step.surroundings.environment.gravity * rolling_arm_;
    step.next.spin -= clamp_length(step.next.spin, torque * step.body.inverse_inertia.y * step.dt);
  }

 private:
  double rolling_arm_;
};

}  // namespace switchback
