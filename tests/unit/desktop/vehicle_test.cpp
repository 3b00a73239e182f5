#include <gtest/gtest.h>

#include "client/desktop/characters/driver_characters.h"
#include "client/desktop/hud/instruments.h"
#include "client/desktop/text/catalog.h"
#include "client/visuals/mesh_builder.h"
#include "client/visuals/models/generated_models.h"
#include "client/visuals/models/make_model.h"
#include "client/visuals/palette.h"
#include "client/visuals/vehicle_visuals.h"
#include "common/content/load.h"
#include "common/gear/guns/turret_geometry.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback::desktop {
namespace {

// By the divergence theorem. It is right only for a closed mesh whose faces look outward.
double volume(const RenderMesh& mesh) {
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
  builder.ball({1, 2, 3}, 1, {});
  EXPECT_NEAR(volume(*builder.finish()), 4 * kPi / 3, 0.4);
  builder.hoop({1, 2, 3}, kForward, 2, {1, 1}, {});
  EXPECT_NEAR(volume(*builder.finish()), 3 * kPi, 0.3);
}

struct Build {
  BodyStyle style;
  Vec3 size;
  double wheel_radius;
  std::vector<double> axles;

  VehicleSpec spec() const {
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

TEST(RenderModel, ALooksWheelSteersSpinsAndRisesFromWhereTheModelHasIt) {
  const LookMesh face{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0},
                      .finishes = std::vector<std::uint8_t>(12, 200),
                      .corners = {0, 1, 2},
                      .double_sided = true};
  VehicleParams params{.body = {.center_of_mass_height_m = 0.6}};
  params.look = std::make_shared<VehicleLook>(VehicleLook{
      .body = {.meshes = {face}}, .wheels = {{{{1.3, -1, 0.4}, {face}}, 1}, {{{}, {face}}, 200}}});
  Telemetry telemetry = kSedan.telemetry();
  telemetry.wheels[1].hub.z += 0.1;
  telemetry.wheels[1].steer_angle = kPi / 2;
  telemetry.wheels[1].rotation = kPi / 2;
  std::vector<MeshInstance> instances;
  make_model(params, kSedan.spec(), telemetry)
      .add_instances({kUp * 0.6}, telemetry, {}, {}, instances);

  ASSERT_EQ(instances.size(), 2);  // the vehicle has no wheel 200
  const std::vector<Vertex>& body = instances[0].mesh->vertices;
  ASSERT_EQ(body.size(), 6);
  EXPECT_FLOAT_EQ(body[0].position[2], -0.6F);
  EXPECT_EQ(body[0].normal[2], 1);
  EXPECT_EQ(body[3].normal[2], -1);
  EXPECT_LT(distance(instances[1].pose.position, {1.3, -1, 0.5}), 1e-9);
  // Its top has rolled to its front, which is steered to the right.
  EXPECT_LT(distance(rotate(instances[1].pose.orientation, kUp), -kLeft), 1e-9);
}

TEST(RenderModel, ProportionsChooseABodyThatFillsTheChassis) {
  for (const Build& build : {kSedan, kOffroader, kTruck}) {
    EXPECT_EQ(choose_style(build.spec(), build.telemetry()), build.style);
    const SharedMesh body = make_model({}, build.spec(), build.telemetry()).body;
    const Box chassis = build.spec().chassis;
    EXPECT_TRUE(chassis.grown(0.1 * build.size.y).contains(body->bounds));
    EXPECT_TRUE(body->bounds.grown(0.05 * build.size.y).contains(chassis));
    EXPECT_GT(volume(*body), 0.3 * build.size.x * build.size.y * build.size.z);
  }
}

TEST(RenderModel, WheelsSteerRollAndTravel) {
  Telemetry telemetry = kSedan.telemetry();
  const RenderModel model = make_model({}, kSedan.spec(), telemetry);
  telemetry.braking = true;
  telemetry.wheels[0].steer_angle = radians(30);
  telemetry.wheels[1].rotation = radians(90);
  telemetry.wheels[2].hub.z = 0.25;
  std::vector<MeshInstance> instances;
  model.add_instances({.position = {0, 0, 10}}, telemetry, {}, {}, instances);
  ASSERT_EQ(instances.size(), 5);
  EXPECT_TRUE(instances[0].brake_lights);
  EXPECT_NEAR(heading(instances[1].pose.orientation), radians(-30), 1e-9);
  EXPECT_LT(distance(rotate(instances[2].pose.orientation, kUp), kForward), 1e-9);
  EXPECT_DOUBLE_EQ(instances[3].pose.position.z, 10.25);
}

class VehicleVisualsTest : public testing::Test {
 protected:
  // A sedan that covers a meter in a tick.
  VehicleVisualsTest() {
    shown.state = {.id = VehicleId{7}, .model = world.add_model(load_vehicle("sedan"))};
    shown.state.body = {.position = {1, 0, 5}, .velocity = {60, 0, 0}};
    WheelStates& wheels = std::get<WheeledState>(shown.state.kind).wheels;
    for (int wheel = 0; wheel < 4; ++wheel) wheels.push_back({.spin = 10});
    shown.before = shown.state;
    shown.before.body.position.x = 0;
  }

  const PosedVehicle& pose(FrameTime time) {
    visuals.pose(world, {&shown, 1}, time);
    return *visuals.find(VehicleId{7});
  }

  World world{std::make_shared<const Level>(
      Level{.surfaces = {{.name = "ground"}}, .terrain = plane_grid({100, 100})})};
  ShownVehicle shown;
  VehicleVisuals visuals;
};

TEST_F(VehicleVisualsTest, ShippedVehiclesLookThePart) {
  for (const auto& [name, style] : {std::pair{"sedan", BodyStyle::kSedan},
                                    {"offroader", BodyStyle::kOffroader},
                                    {"truck", BodyStyle::kTruck}}) {
    const ModelId model = world.add_model(load_vehicle(name));
    const VehicleId id{number_of(model)};
    world.apply(Spawn{id, model});
    EXPECT_EQ(choose_style(world.spec(model), world.inspect(*world.find(id))), style) << name;
  }
}

TEST_F(VehicleVisualsTest, TheMeshesOfReplacedModelsAreFreed) {
  const auto drawn_body = [&] {
    Scene scene;
    pose({});
    visuals.add_vehicles(world, scene);
    return std::weak_ptr(scene.solids.at(0).mesh);
  };
  const auto first = drawn_body();
  EXPECT_FALSE(first.expired());
  const VehicleParams sedan = load_vehicle("sedan");
  for (std::size_t i = 0; i < VehicleVisuals::kKeptModels; ++i) {
    shown.state.model = world.add_model(sedan);
    EXPECT_FALSE(drawn_body().expired());
  }
  EXPECT_TRUE(first.expired());
}

TEST_F(VehicleVisualsTest, FramesFallBetweenTicks) {
  EXPECT_DOUBLE_EQ(pose({.fraction = 0.25}).state.body.position.x, 0.25);
  EXPECT_EQ(visuals.find(VehicleId{6}), nullptr);
}

TEST_F(VehicleVisualsTest, ADrawnWheelRisesAtALimitedSpeedButNotAfterARespawn) {
  const auto lift = [&](double height, double elapsed) {
    shown.state.body = shown.before.body = {.position = {0, 0, height}};
    return pose({.elapsed = elapsed}).telemetry.wheels[0].hub.z;
  };
  const double low = world.spec({}).rest_height - 0.03;
  const double hanging = lift(5, 0);
  EXPECT_NEAR(lift(low, 0.004) - hanging, VehicleVisuals::kWheelSpeed * 0.004, 1e-9);
  EXPECT_NEAR(lift(low, 0.006) - hanging, VehicleVisuals::kWheelSpeed * 0.01, 1e-9);
  EXPECT_NEAR(lift(low, 1), world.inspect(shown.state).wheels[0].hub.z, 1e-9);
  ++shown.state.respawns;
  EXPECT_NEAR(lift(5, 0.001), hanging, 1e-9);
}

TEST_F(VehicleVisualsTest, WheelsTurnByTheirSpinThoughTheirRotationNeverChanges) {
  const WheelTelemetry start = pose({}).telemetry.wheels[0];
  pose({.elapsed = 0.05});
  const double turned = pose({.elapsed = 0.05}).telemetry.wheels[0].rotation - start.rotation;
  EXPECT_NEAR(wrap_angle(turned), 10 * 0.1, 0.02);
}

TEST_F(VehicleVisualsTest, GhostKeepsPaceWithTheFrameAndIsTiedToItsVehicle) {
  Ghost ghost{shown.state, CorrectionBand::kTeleport};
  ghost.state.body.position.y = 3;
  Scene scene;
  pose({.fraction = 0.25});
  visuals.add_ghosts(world, {&ghost, 1}, {.fraction = 0.25}, scene);
  visuals.add_vehicles(world, scene);
  ASSERT_EQ(scene.ghosts.size(), scene.solids.size());
  EXPECT_LT(distance(scene.ghosts[0].pose.position, {0.25, 3, 5}), 1e-9);
  EXPECT_EQ(scene.ghosts[0].tint, band_color(CorrectionBand::kTeleport));
  ASSERT_EQ(scene.marks.size(), 1);
  const MeshInstance& line = scene.marks[0];
  EXPECT_LT(distance(line.pose.position, {0.25, 0, 5}), 1e-9);
  EXPECT_LT(distance(line.pose.frame().to_world(kForward * line.scale.x), {0.25, 3, 5}), 1e-6);
}

// Shipped vehicles as they are spawned, but at the origin.
class ParkedVehicle : public VehicleVisualsTest {
 protected:
  VehicleState& add(const std::string& name) {
    const VehicleId id{static_cast<std::uint32_t>(parked.size() + 1)};
    world.apply(Spawn{id, world.add_model(load_vehicle(name))});
    parked.push_back({.state = *world.find(id)});
    parked.back().state.body = {};
    return parked.back().state;
  }

  std::vector<MeshInstance> draw(double elapsed = 0) {
    for (ShownVehicle& vehicle : parked) vehicle.before = vehicle.state;
    visuals.pose(world, parked, {.fraction = 1, .elapsed = elapsed});
    Scene scene;
    visuals.add_vehicles(world, scene);
    return scene.solids;
  }

  ui::Dial dial_of(const std::string& name) {
    const VehicleState state = add(name);
    draw();
    const VehicleSpec& spec = world.spec(state.model);
    return ui::read_dial(Catalog(), spec, *visuals.find(state.id),
                         state.body.position.z - spec.rest_height - 12);
  }

  std::vector<ShownVehicle> parked;
};

Box bounds_of(const std::vector<MeshInstance>& instances) {
  Box all;
  for (const MeshInstance& instance : instances) {
    for (const Vertex& vertex : instance.mesh->vertices) {
      const auto [x, y, z] = vertex.position;
      all = all.with(instance.pose.frame().to_world(component_product({x, y, z}, instance.scale)));
    }
  }
  return all;
}

class ShippedModel : public ParkedVehicle, public testing::WithParamInterface<std::string> {};

TEST_P(ShippedModel, IsSolidAndFitsItsOutline) {
  const ModelId model = add(GetParam()).model;
  const VehicleSpec& spec = world.spec(model);
  const std::vector<MeshInstance> instances = draw();
  for (const MeshInstance& instance : instances) EXPECT_GT(volume(*instance.mesh), 0);

  // Only a rotor and its tail, a barrel, an arm, a wheelhouse and the sign over a pad reach far
  // beyond what collides.
  const VehicleParams& params = world.params(model);
  const auto* helicopter = std::get_if<HelicopterParams>(&params.kind);
  double reach = 0.4 * spec.radius;
  if (helicopter != nullptr) reach = helicopter->rotor.radius_m;
  if (params.turret) reach = params.turret->barrel_length_m;
  if (!params.arms.empty()) reach = params.arms.front().reach_m / 2;
  if (params.pad) reach = 1.25;
  const Box all = bounds_of(instances);
  EXPECT_TRUE(spec.chassis.with(spec.coupler.value_or(Vec3{})).grown(reach).contains(all));
  EXPECT_TRUE(all.grown(0.15 * spec.radius).contains(spec.chassis));
}

TEST_P(ShippedModel, HasAGhostWithEveryPart) {
  const Ghost ghost{add(GetParam()), CorrectionBand::kBlend};
  const std::vector<MeshInstance> solids = draw();
  Scene scene;
  visuals.add_ghosts(world, {&ghost, 1}, {.fraction = 1}, scene);
  ASSERT_EQ(scene.ghosts.size(), solids.size());
  for (const MeshInstance& instance : scene.ghosts)
    EXPECT_EQ(instance.tint, band_color(CorrectionBand::kBlend));
}

INSTANTIATE_TEST_SUITE_P(Every, ShippedModel, testing::ValuesIn(shipped_vehicles()), [](auto each) {
  std::ranges::replace(each.param, '-', '_');
  return each.param;
});

TEST_F(ParkedVehicle, BarrelPointsWhereTheTurretDoes) {
  VehicleState& tank = add("tank");
  const double barrel = world.params(tank.model).turret->barrel_length_m;
  tank.turret.yaw = static_cast<float>(radians(90));
  EXPECT_LT(bounds_of(draw()).min.y, -barrel);
  EXPECT_LT(bounds_of(draw()).max.y, barrel / 2);
  const Pose raised = barrel_pose(world.params(tank.model), radians(90), radians(30));
  EXPECT_LT(distance(rotate(raised.orientation, kForward), {0, -std::sqrt(0.75), 0.5}), 1e-6);
}

TEST_F(ParkedVehicle, TurretTakesTheShortWayAcrossItsBackBetweenTicks) {
  shown.before.turret.yaw = 3;
  shown.state.turret.yaw = -3;
  EXPECT_NEAR(std::abs(pose({.fraction = 0.5}).joints.turret_yaw), kPi, 1e-6);
}

TEST_F(ParkedVehicle, RotorTurnsOnlyUnderPower) {
  VehicleState& helicopter = add("helicopter");
  const Box still = bounds_of(draw());
  EXPECT_EQ(bounds_of(draw(0.02)).max, still.max);
  std::get<HelicopterState>(helicopter.kind).rotor_speed = 1;
  EXPECT_LT(bounds_of(draw(0.02)).max.x, still.max.x - 0.1);
}

TEST_F(ParkedVehicle, RopeRunsFromEyeToEyeAndSagsWhenSlack) {
  const VehicleState tug = add("truck");
  VehicleState& towed = add("sedan");
  const std::size_t untied = draw().size();
  const Vec3 from = world.spec(tug.model).rear_eye();
  towed.tow = {tug.id, TowLink::kRope};
  const auto rope_across = [&](double gap) {
    towed.body.position = from - kForward * gap - world.spec(towed.model).front_eye();
    const std::vector<MeshInstance> instances = draw();
    return bounds_of({instances.begin() + static_cast<std::ptrdiff_t>(untied), instances.end()});
  };
  const double rope = world.params(tug.model).towing.rope_length_m;
  const Box taut = rope_across(rope);
  EXPECT_LT(distance(taut.min, from - kForward * rope), 0.05);
  EXPECT_LT(distance(taut.max, from), 0.05);
  const Box slack = rope_across(rope / 2);
  EXPECT_LT(slack.min.z, from.z - 0.3);
  EXPECT_GT(slack.min.z, -world.spec(tug.model).rest_height);
}

TEST_F(ParkedVehicle, MotorcycleHasARiderOnlyWhileAPlayerSitsOnIt) {
  const PlayerView player{.vehicle = add("motorcycle").id};
  const Box empty = bounds_of(draw());
  visuals.show_riders({&player, 1});
  Scene scene;
  visuals.add_vehicles(world, scene);
  EXPECT_GT(bounds_of(scene.solids).max.z, empty.max.z + 0.3);
}

TEST_F(ParkedVehicle, DialSuitsTheKind) {
  EXPECT_TRUE(dial_of("motorcycle").above.ends_with("rpm"));
  EXPECT_NE(dial_of("sedan").below, "");
  EXPECT_EQ(dial_of("boat").below, "");
  EXPECT_EQ(dial_of("helicopter").below, "12 m");
  EXPECT_EQ(dial_of("turret").unit, "degrees");
  PosedVehicle fast;
  fast.telemetry.speed = 44.704;
  EXPECT_EQ(ui::read_dial(Catalog(), {}, fast, 0).figure, "161");
  EXPECT_EQ(ui::read_dial(Catalog(), {}, fast, 0, true).figure, "100");
  EXPECT_EQ(ui::read_dial(Catalog(), {}, fast, 0, true).unit, "mph");
}

}  // namespace
}  // namespace switchback::desktop
