// The physics view's arrows and circles, against mechanics.
#include <gtest/gtest.h>

#include "client/desktop/tools/physics/trace_figure.h"
#include "common/content/load.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "tests/support/rig/rig.h"

namespace switchback::desktop::physics {
namespace {

constexpr double kDt = 1.0 / kDefaultTickRate;
constexpr double kScale = 2000;  // N to a meter

Level lake() {
  Level level = plane_level();
  for (float& height : level.terrain.heights) height = -20;
  level.waters.push_back({{}, {4096, 4096}, 0});
  return level;
}

class TracedRig : public Rig {
 public:
  using Rig::Rig;

  // Of the coming tick, with every vehicle awake.
  VehicleTrace trace(VehicleId id = kId) const {
    WorldState awake = world.state();
    for (VehicleState& each : awake.vehicles) each.asleep = false;
    World copy = world.empty_copy();
    copy.restore(awake);
    StepTrace all;
    copy.step(&all);
    return *std::ranges::find(all.vehicles, id, &VehicleTrace::id);
  }
  Figure figure(VehicleId id = kId) const {
    Figure drawn;
    add_forces(trace(id), kDt, kScale, drawn);
    return drawn;
  }
  // What the arrows of one layer, or of all, add up to by the stated scale.
  Vec3 sum(std::optional<Layer> layer = {}, VehicleId id = kId) const {
    Vec3 total;
    for (const Figure::Segment& arrow : figure(id).arrows) {
      if (!layer || arrow.layer == layer) total += (arrow.to - arrow.from) * kScale;
    }
    return total;
  }
  double weight(VehicleId id = kId) const {
    const VehicleParams& params = world.params(state(id).model);
    double mass = params.body.mass_kg;
    for (const ArmParams& arm : params.arms) mass += arm.tool_mass_kg;
    return mass * kGravity;
  }
  // How far from its weight, as a share of it, a layer's arrows are.
  double error_in_carrying(Layer layer, VehicleId id = kId) const {
    return distance(sum(layer, id), kUp * weight(id)) / weight(id);
  }
};

TEST(ForceArrows, OfAVehicleAtRestAddUpToItsWeight) {
  for (const std::string& name : shipped_vehicles()) {
    VehicleParams params = load_vehicle(name);
    params.wall_grip.reset();
    TracedRig rig(params);
    if (rig.world.spec({}).anchored) {
      EXPECT_EQ(rig.sum(), Vec3{}) << name;
      continue;
    }
    rig.run(3, {.brake = 1});
    const Layer bearer = rig.telemetry().wheels.empty() ? Layer::kContacts : Layer::kSuspension;
    EXPECT_LT(rig.error_in_carrying(bearer), 0.01) << name;
    EXPECT_LT(length(rig.sum(Layer::kThrust)), 0.01 * rig.weight()) << name;
  }
}

TEST(ForceArrows, ShowWallGripAndBoostAsThrust) {
  VehicleParams params = reference_car();
  params.wall_grip = {.hold_mps2 = 1.5 * kGravity};
  params.boost = {.acceleration_mps2 = 0.25 * kGravity};
  TracedRig rig(params);
  rig.run(2, {.brake = 1, .boost = true});
  EXPECT_LT(distance(rig.sum(Layer::kThrust) / rig.weight(), Vec3{0.25, 0, -0.5}), 0.02);
  EXPECT_NEAR(rig.sum(Layer::kSuspension).z / rig.weight(), 1.5, 0.02);
}

TEST(ForceArrows, OnASlopeDivideTheWeightBySineAndCosine) {
  const double slope = radians(15);
  for (const auto& [heading, holder] : {std::pair{0.0, Layer::kDrive}, {kPi / 2, Layer::kSide}}) {
    TracedRig rig(reference_car(), plane_level(1, 15), {.heading = heading});
    rig.run(3, {.brake = 1});
    EXPECT_NEAR(length(rig.sum(Layer::kSuspension)) / rig.weight(), std::cos(slope), 0.01);
    EXPECT_NEAR(length(rig.sum(holder)) / rig.weight(), std::sin(slope), 0.01);
    EXPECT_GT(rig.sum(holder).x, 0) << "uphill";
  }
}

TEST(ForceArrows, InASteadyTurnAreTheCentripetalForce) {
  TracedRig rig(reference_car(), plane_level(), {.speed = 15});
  for (int tick = 0; tick < 600; ++tick) rig.step(rig.cruise(15, 0.15));
  const Vec3 wanted =
      cross(rig.body().angular_velocity, rig.body().velocity) * (rig.weight() / kGravity);
  ASSERT_GT(length(wanted), 0.1 * rig.weight());
  EXPECT_LT(distance(rig.sum(Layer::kSide) + rig.sum(Layer::kDrive), wanted),
            0.03 * length(wanted));
}

TEST(ForceArrows, ShowWhatCarriesABoatAHovercraftAndAHelicopter) {
  TracedRig boat(load_vehicle("boat"), lake());
  boat.run(5);
  EXPECT_LT(boat.error_in_carrying(Layer::kBuoyancy), 0.01);

  TracedRig hovercraft(load_vehicle("hovercraft"), lake());
  hovercraft.run(3);
  EXPECT_LT(hovercraft.error_in_carrying(Layer::kSuspension), 0.01);
  hovercraft.step({.throttle = 1});
  const double fan = std::get<HovercraftParams>(hovercraft.world.params({}).kind).fans.thrust_n;
  EXPECT_NEAR(hovercraft.sum(Layer::kThrust).x, fan, 0.03 * fan);

  TracedRig helicopter(load_vehicle("helicopter"));
  helicopter.run(6, {.rise = 1});
  helicopter.run(15);
  ASSERT_FALSE(helicopter.telemetry().on_ground);
  EXPECT_LT(helicopter.error_in_carrying(Layer::kThrust), 0.01);
}

TEST(ForceArrows, OfAnOverturnedCarAreOnItsRoof) {
  TracedRig rig(reference_car());
  rig.hold(0.5, from_roll_pitch_yaw(kPi, 0, 0));
  rig.run(3);
  EXPECT_LT(rig.error_in_carrying(Layer::kContacts), 0.02);
  const VehicleTrace vehicle = rig.trace();
  EXPECT_GE(vehicle.contact_points.size(), 3);
  for (const Vec3& point : vehicle.contact_points) EXPECT_NEAR(point.z, 0, 0.02);
}

TEST(ForceArrows, OfAHitchAreEqualAndOppositeAndCarryTheNoseWeight) {
  TracedRig rig(load_vehicle("offroader"));
  const VehicleParams params = load_vehicle("trailer");
  const double hitch = rig.position().x + rig.world.spec({}).hitch.value().x;
  const VehicleId trailer = rig.add(params, {{hitch - params.towing.coupler_m.value().x, 0}});
  rig.world.apply(Tow{trailer, {Rig::kId}});
  rig.run(4, {.brake = 1});
  EXPECT_GT(rig.sum(Layer::kContacts, trailer).z, 0.02 * rig.weight(trailer));
  EXPECT_LT(length(rig.sum(Layer::kContacts) + rig.sum(Layer::kContacts, trailer)), 1e-6);
  EXPECT_NEAR(rig.sum({}, trailer).z / rig.weight(trailer), 1, 0.02);
}

TEST(FrictionCircle, HasALockedWheelsForceOnItAndTheRadiusOfCoulombsLaw) {
  VehicleParams params = reference_car();
  wheeled(params).drivetrain.abs = false;
  wheeled(params).tire.load_sensitivity = 0;
  for (AxleParams& axle : wheeled(params).axles) axle.brake_nm = 20'000;
  TracedRig rig(params, plane_level(0.6), {.speed = 20});
  rig.edit([](VehicleState& car) { car.body.velocity.y = 8; });
  rig.run(0.5, {.brake = 1});

  const VehicleTrace vehicle = rig.trace();
  const Figure figure = rig.figure();
  for (std::size_t i = 0; i < 4; ++i) {
    const WheelTelemetry& wheel = vehicle.telemetry.wheels[i];
    ASSERT_EQ(wheel.spin, 0);
    const Vec3 tip =
        figure.arrows[3 * i + 1].to + figure.arrows[3 * i + 2].to - wheel.contact_point;
    const double radius = 0.6 * wheel.load / kScale;
    EXPECT_NEAR(distance(tip, wheel.contact_point), radius, 0.01 * radius);
    const auto on_rim = std::ranges::count_if(figure.lines, [&](const Figure::Segment& line) {
      return line.emphasis == Emphasis::kAlarm &&
             std::abs(distance(line.from, wheel.contact_point) - radius) < 1e-6;
    });
    EXPECT_GE(on_rim, 24);
  }
}

TEST(FrictionCircle, OfEveryKindIsNeverLeftAndIsReachedInASlide) {
  Random random(1);
  for (const std::string& name : shipped_vehicles()) {
    TracedRig rig(load_vehicle(name), plane_level(0.5), {.speed = 12});
    if (rig.telemetry().wheels.empty()) continue;
    int slides = 0;
    for (int spell = 0; spell < 12; ++spell) {
      const Input input{.throttle = static_cast<float>(random.below(2)),
                        .brake = spell % 3 == 0 ? 0.6F : 0,
                        .steer = static_cast<float>(random.below(3)) - 1,
                        .handbrake = spell % 4 == 1};
      rig.run(0.3, input);
      const VehicleState before = rig.state();
      for (const double shove : {0, 25}) {
        rig.edit([&](VehicleState& state) {
          // Along the ground, even if it leans.
          state.body.velocity +=
              normalized(cross(kUp, rotate(state.body.orientation, kForward))) * shove;
        });
        const VehicleTrace trace = rig.trace();
        for (const WheelTelemetry& wheel : trace.telemetry.wheels) {
          if (length(tire_force(wheel, kDt)) == 0) continue;
          ASSERT_TRUE(wheel.on_ground) << name;
          EXPECT_LT(grip_usage(wheel, kDt), 1.005) << name << " in spell " << spell;
          if (shove == 0) continue;
          EXPECT_GT(grip_usage(wheel, kDt), kFullGripUsage) << name << " in spell " << spell;
          ++slides;
        }
      }
      rig.world.put(before);
    }
    EXPECT_GE(slides, 4) << name;
  }
}

TEST(ForceScale, IsARoundNumberAtWhichEveryKindsArrowsSuitItsSize) {
  for (const std::string& name : shipped_vehicles()) {
    const VehicleModel model(load_vehicle(name));
    const double scale = force_scale(model);
    const double digit = scale / std::pow(10, std::floor(std::log10(scale)));
    EXPECT_TRUE(digit == 1 || digit == 2 || digit == 5) << scale;
    const double radii = model.body().mass * kGravity / scale / model.spec().radius;
    EXPECT_GT(radii, 0.5) << name;
    EXPECT_LT(radii, 12) << name;
    EXPECT_DOUBLE_EQ(force_scale(model, 3), scale / 10);
  }
}

}  // namespace
}  // namespace switchback::desktop::physics
