#include <gtest/gtest.h>

#include <memory>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/sim/world.h"

namespace switchback {
namespace {

// Pure pursuit: steers along the arc that passes through the target, and a quarter more for
// understeer.
Input toward(Vec2 target, double speed, const BodyState& body, const VehicleSpec& spec) {
  const Vec2 ahead = body.frame().to_local({target.x, target.y, body.position.z}).xy();
  const double curvature = 2 * ahead.y / dot(ahead, ahead);
  return {.throttle = static_cast<float>(saturate(0.3 * (speed - body.forward_speed()))),
          .steer = static_cast<float>(-1.25 * curvature * spec.wheelbase / spec.max_steer),
          .aids_off = {.steering = true}};
}

TEST(Valley, TheSedanLapsItsRoadAtSpeedWithEveryWheelOnTheAsphalt) {
  constexpr VehicleId kCar{1};
  constexpr double kSpeed = 22;
  constexpr double kLookAhead = 20;
  World world(std::make_shared<const Level>(load_level("valley")));
  const std::vector<Vec2>& road = world.level().routes.at(0).points;
  const ModelId model = world.add_model(load_vehicle("sedan"));
  world.apply(Spawn{kCar, model, {.at = road[0], .speed = kSpeed}});

  for (std::size_t next = 0; next < road.size() + 5;) {
    const BodyState body = world.find(kCar)->body;
    while (length(road[next % road.size()] - body.position.xy()) < kLookAhead) ++next;
    world.set_input(kCar, toward(road[next % road.size()], kSpeed, body, world.spec(model)));
    world.step();
    ASSERT_GT(body.forward_speed(), 15) << next;
    const Telemetry telemetry = world.inspect(*world.find(kCar));
    for (const WheelTelemetry& wheel : telemetry.wheels) {
      ASSERT_TRUE(wheel.on_ground) << next;
      ASSERT_EQ(world.level().surfaces.at(wheel.surface).name, "asphalt") << next;
    }
  }
}

}  // namespace
}  // namespace switchback
