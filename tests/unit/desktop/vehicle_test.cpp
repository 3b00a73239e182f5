#include <gtest/gtest.h>

#include "client/desktop/models/wheels.h"
#include "client/desktop/scene/fleet.h"
#include "client/desktop/scene/mesh_builder.h"
#include "client/desktop/scene/palette.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

// By the divergence theorem. It is right only for a closed mesh whose faces look outward.
double volume(const DrawnMesh& mesh) {
  const auto corner = [&](std::size_t index) {
    const auto [x, y, z] = mesh.vertices[index].position;
    return Vec3{x, y, z};
  };
  double sum = 0;
  for (std::size_t i = 0; i < mesh.vertices.size(); i += 3) {
    sum += dot(corner(i), cross(corner(i + 1), corner(i + 2))) / 6;
  }
  return sum;
}

TEST(MeshBuilder, SolidsAreClosedAndFaceOutward) {
  MeshBuilder builder;
  builder.box({5, 3, 1}, {7, 0, 5}, {});
  EXPECT_NEAR(volume(*builder.finish()), 24, 1e-4);
  builder.cylinder({1, 2, 3}, {1, 5, 7}, 1, {});
  EXPECT_NEAR(volume(*builder.finish()), 5 * kPi, 0.05 * 5 * kPi);
  EXPECT_NEAR(volume(*road_wheel()), kPi, 0.15 * kPi);
}

struct Build {
  BodyStyle style;
  Vec3 size;
  double wheel_radius;
  std::vector<double> axles;

  Outline outline() const {
    return {.chassis = {{-size.x / 2, -size.y / 2, -0.3}, {size.x / 2, size.y / 2, size.z - 0.6}},
            .rest_height = 0.6};
  }
  Telemetry telemetry() const {
    Telemetry telemetry;
    for (const double x : axles) {
      for (const double side : {0.43, -0.43}) {
        telemetry.wheels.push_back(
            {.hub = {x, side * size.y, wheel_radius - 0.6}, .radius = wheel_radius, .width = 0.25});
      }
    }
    return telemetry;
  }
};

const Build kSedan{BodyStyle::kSedan, {4.5, 1.8, 1.4}, 0.33, {1.3, -1.4}};
const Build kOffroader{BodyStyle::kOffroader, {4.2, 1.9, 1.9}, 0.42, {1.3, -1.2}};
const Build kTruck{BodyStyle::kTruck, {7.5, 2.5, 3.1}, 0.55, {2.6, -1, -2.3}};

TEST(VehicleModel, ProportionsChooseABodyThatFillsTheChassis) {
  for (const Build& build : {kSedan, kOffroader, kTruck}) {
    EXPECT_EQ(choose_style(build.outline(), build.telemetry()), build.style);
    const SharedMesh body = make_model(build.outline(), build.telemetry()).body;
    const Box chassis = build.outline().chassis;
    EXPECT_TRUE(chassis.grown(0.1 * build.size.y).contains(body->bounds));
    EXPECT_TRUE(body->bounds.grown(0.05 * build.size.y).contains(chassis));
    EXPECT_GT(volume(*body), 0.3 * build.size.x * build.size.y * build.size.z);
  }
}

TEST(VehicleModel, WheelsSteerRollAndTravel) {
  Telemetry telemetry = kSedan.telemetry();
  const VehicleModel model = make_model(kSedan.outline(), telemetry);
  telemetry.braking = true;
  telemetry.wheels[0].steer_angle = radians(30);
  telemetry.wheels[1].rotation = radians(90);
  telemetry.wheels[2].hub.z = 0.25;
  std::vector<Piece> pieces;
  model.add_pieces({.position = {0, 0, 10}}, telemetry, {}, pieces);
  ASSERT_EQ(pieces.size(), 5);
  EXPECT_TRUE(pieces[0].brake_lights);
  EXPECT_NEAR(heading(pieces[1].pose.orientation), radians(-30), 1e-9);
  EXPECT_LT(distance(rotate(pieces[2].pose.orientation, kUp), kForward), 1e-9);
  EXPECT_DOUBLE_EQ(pieces[3].pose.position.z, 10.25);
}

class FleetTest : public testing::Test {
 protected:
  // A sedan that covers a meter in a tick.
  FleetTest() {
    shown.state = {.id = VehicleId{7}, .model = world.add_model(load_vehicle("sedan"))};
    shown.state.body = {.position = {1, 0, 5}, .velocity = {60, 0, 0}};
    WheelStates& wheels = std::get<WheeledState>(shown.state.kind).wheels;
    for (int wheel = 0; wheel < 4; ++wheel) wheels.push_back({.spin = 10});
    shown.before = shown.state;
    shown.before.body.position.x = 0;
  }

  const PosedVehicle& pose(FrameTime time) {
    fleet.pose(world, {&shown, 1}, time);
    return *fleet.find(VehicleId{7});
  }

  World world{std::make_shared<const Level>(
      Level{.surfaces = {{.name = "ground"}}, .terrain = plane_grid({100, 100})})};
  ShownVehicle shown;
  Fleet fleet;
};

TEST_F(FleetTest, ShippedVehiclesLookThePart) {
  for (const auto& [name, style] : {std::pair{"sedan", BodyStyle::kSedan},
                                    {"offroader", BodyStyle::kOffroader},
                                    {"truck", BodyStyle::kTruck}}) {
    const ModelId model = world.add_model(load_vehicle(name));
    const VehicleId id{number_of(model)};
    world.apply(Spawn{id, model});
    EXPECT_EQ(choose_style(world.outline(model), world.inspect(*world.find(id))), style) << name;
  }
}

TEST_F(FleetTest, FramesFallBetweenTicks) {
  EXPECT_DOUBLE_EQ(pose({.fraction = 0.25}).state.body.position.x, 0.25);
  EXPECT_EQ(fleet.find(VehicleId{6}), nullptr);
}

TEST_F(FleetTest, WheelsTurnByTheirSpinThoughTheirRotationNeverChanges) {
  const WheelTelemetry start = pose({}).telemetry.wheels[0];
  pose({.elapsed = 0.05});
  const double turned = pose({.elapsed = 0.05}).telemetry.wheels[0].rotation - start.rotation;
  EXPECT_NEAR(wrap_angle(turned), 10 * 0.1, 0.02);
}

TEST_F(FleetTest, GhostKeepsPaceWithTheFrameAndIsTiedToItsVehicle) {
  Ghost ghost{shown.state, Band::kTeleport};
  ghost.state.body.position.y = 3;
  Scene scene;
  pose({.fraction = 0.25});
  fleet.add_ghosts(world, {&ghost, 1}, {.fraction = 0.25}, scene);
  ASSERT_EQ(scene.ghosts.size(), 5);
  EXPECT_LT(distance(scene.ghosts[0].pose.position, {0.25, 3, 5}), 1e-9);
  EXPECT_EQ(scene.ghosts[0].tint, band_color(Band::kTeleport));
  ASSERT_EQ(scene.marks.size(), 1);
  const Piece& line = scene.marks[0];
  EXPECT_LT(distance(line.pose.position, {0.25, 0, 5}), 1e-9);
  EXPECT_LT(distance(line.pose.frame().to_world(kForward * line.scale.x), {0.25, 3, 5}), 1e-6);
}

}  // namespace
}  // namespace switchback::desktop
