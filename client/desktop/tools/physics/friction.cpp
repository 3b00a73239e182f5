#include "client/desktop/tools/physics/friction.h"

#include "common/vehicle/parts/supports.h"
#include "common/vehicle/parts/tire_grip.h"

namespace switchback::desktop::physics {
namespace {

template <class Share>
std::vector<Tire> tires_of(const std::vector<Wheel>& wheels, Share share_of) {
  std::vector<Tire> tires;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    Tire& tire = tires.emplace_back(wheels[i].tire);
    const Vec2 share = share_of(i);
    tire.along.extremum_grip *= share.x;
    tire.along.asymptote_grip *= share.x;
    tire.across.extremum_grip *= share.y;
    tire.across.asymptote_grip *= share.y;
  }
  return tires;
}

std::vector<Tire> tires_of(const std::vector<Wheel>& wheels, double share = 1) {
  return tires_of(wheels, [&](std::size_t) { return Vec2{share, share}; });
}

struct TiresOfKind {
  const VehicleModel& model;
  const BodyParams& body;
  const VehicleState& state;

  std::vector<Tire> operator()(const WheeledParams& params) const {
    const std::vector<Wheel> wheels = build_wheels(body, params.tire, params.axles);
    return tires_of(wheels, [&](std::size_t i) {
      return Vec2{1, 1} * (state.controls.handbrake ? wheels[i].handbrake_grip : 1);
    });
  }
  std::vector<Tire> operator()(const MotorcycleParams& params) const {
    return (*this)(params.wheeled);
  }
  std::vector<Tire> operator()(const TankParams& params) const {
    const std::vector<Wheel> wheels = build_wheels(body, params.tire, params.axles);
    return tires_of(wheels, [&](std::size_t i) {
      const AxleParams& axle = params.axles[wheels[i].axle];
      const bool steers = (i % 2 == 0 ? axle.left : axle.right).steer_factor > 0;
      return Vec2{1, steers ? 1.0 - std::get<TankState>(state.kind).grip_loss : 1.0};
    });
  }
  std::vector<Tire> operator()(const HovercraftParams& params) const {
    const double brake = state.controls.handbrake ? 1 : state.controls.brake;
    return tires_of(build_supports(body, params.supports), brake * params.supports.friction);
  }
  std::vector<Tire> operator()(const HelicopterParams& params) const {
    return tires_of(build_supports(body, params.supports), params.supports.friction);
  }
  std::vector<Tire> operator()(const TrailerParams& params) const {
    std::vector<AxleParams> axles = params.axles;
    const Probes probes = model.resting_probes();
    // Its leg has a share of the static load, which hardly depends on the leg's spring.
    if (std::ranges::none_of(axles, [](const AxleParams& axle) { return axle.x_m > 0; })) {
      axles.push_back({.x_m = probes[0].hard_point.x + body.center_of_mass_offset_m.x,
                       .spring_n_per_m = axles[0].spring_n_per_m});
    }
    return tires_of(build_wheels(body, params.tire, axles));
  }
  std::vector<Tire> operator()(const BoatParams& /*params*/) const { return {}; }
  std::vector<Tire> operator()(const FixedTurretParams& /*params*/) const { return {}; }
  std::vector<Tire> operator()(const LooseParams& /*params*/) const { return {}; }
};

}  // namespace

std::vector<Tire> tires_in_use(const VehicleModel& model, const VehicleState& state) {
  return std::visit(TiresOfKind{model, model.params().body, state}, model.params().kind);
}

Vec2 friction_limit(const Tire& tire, const WheelTelemetry& wheel, Vec2 speed, double friction) {
  const Vec2 slip{wheel.spin * wheel.radius - speed.x, -speed.y};
  return grip_for(tire, slip, speed.x, {friction, friction}).limit *
         gripping_load(tire, wheel.load);
}

}  // namespace switchback::desktop::physics
