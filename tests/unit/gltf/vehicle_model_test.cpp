// The [model] table of a vehicle file: from its glTF to a look, a collision shape and the clients.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/content/gltf/convex_hull.h"
#include "common/content/image/png_writer.h"
#include "common/content/load.h"
#include "common/core/random.h"
#include "common/vehicle/vehicle_look.h"
#include "tests/support/process/programs.h"
#include "tests/support/rig/rig.h"
#include "tests/support/session/session.h"
#include "tests/unit/content/refusal.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Of the example car.
constexpr Vec3 kFrontHub{1.156, 1.387 / 2, 0.344};
constexpr Vec3 kRearHub{-1.423, 1.364 / 2, 0.344};

Box bounds_of(const LookPart& part) {
  Box bounds;
  for (const LookMesh& mesh : part.meshes) {
    for (std::size_t i = 0; i < mesh.positions.size(); i += 3) {
      bounds = bounds.with(part.origin +
                           Vec3{mesh.positions[i], mesh.positions[i + 1], mesh.positions[i + 2]});
    }
  }
  return bounds;
}

double volume_of(const VehicleParams& params) {
  double volume = 0;
  for (const ConvexParams& hull : params.body.convex)
    volume += gltf::simplified_hull(hull.points_m, 32).volume;
  return volume;
}

class Model : public testing::Test {
 protected:
  // A pickup on the example car's wheels, drawn in some other unit, place and direction.
  void draw_pickup(double unit = 1, double heading_deg = 0, const Vec3& origin = {}) {
    const auto add = [&](const std::string& name, const Box& box) {
      const Box turned =
          world_bounds({{}, basis_of(from_roll_pitch_yaw(0, 0, radians(heading_deg)))}, box);
      file.box(name, {turned.min * unit + origin, turned.max * unit + origin});
    };
    add("cab", {{0, -0.8, 0.3}, {2, 0.8, 1.5}});
    add("bed", {{-2.4, -0.8, 0.3}, {0, 0.8, 0.8}});
    add("SteeringWheel", Box::around({0.5, 0.3, 1}, {0.2, 0.2, 0.2}));
    for (const double side : {-1, 1}) {
      const Vec3 half{0.344, 0.1, 0.344};
      add(side > 0 ? "Wheel_RL" : "Wheel_RR",
          Box::around(component_product(kRearHub, {1, side, 1}), half));
      add(side > 0 ? "Wheel_FL" : "Wheel_FR",
          Box::around(component_product(kFrontHub, {1, side, 1}), half));
      add("rim", Box::around(component_product(kFrontHub, {1, side, 1}), half * 0.5));
    }
  }
  // Of noise, which does not compress.
  int noisy_material(int side) {
    Random random(1);
    Bytes texels(static_cast<std::size_t>(3 * side) * static_cast<std::size_t>(side));
    for (std::uint8_t& texel : texels) texel = static_cast<std::uint8_t>(random.bits());
    folder.write("noise.png", encode_rgb_png(side, texels));
    return file.textured(R"({"uri": "noise.png"})");
  }
  std::string write(const std::string& keys = "", const std::string& model = "car.glb") const {
    folder.write("car.glb", file.glb());
    return folder.write("car.toml",
                        fmt::format("{}[model]\nfile = \"{}\"\n{}\n", car, model, keys));
  }
  VehicleParams load(const std::string& keys = "") const { return load_vehicle(write(keys)); }
  std::string refusal(const std::string& keys) const {
    return refusal_of([&] { load(keys); });
  }

  const std::string car = read_text(source_path("docs/examples/bmw-320i.toml"));
  TemporaryDirectory folder;
  GltfBuilder file;
};

TEST_F(Model, FindsItsOwnWheelsScaleAndFacing) {
  for (const double heading : {0, 90, 180, 270}) {
    file = {};
    draw_pickup(100, heading, {30, -2000, 7});
    const VehicleParams params = load();
    ASSERT_EQ(params.look->wheels.size(), 4) << heading;
    const std::array hubs{kFrontHub, component_product(kFrontHub, {1, -1, 1}), kRearHub,
                          component_product(kRearHub, {1, -1, 1})};
    for (const LookWheel& wheel : params.look->wheels) {
      EXPECT_LT(distance(wheel.part.origin, hubs.at(wheel.follows)), 1e-4) << heading;
      EXPECT_EQ(wheel.part.meshes[0].corners.size(), wheel.follows < 2 ? 72 : 36);  // with its rim
    }
    EXPECT_LT(distance(bounds_of(params.look->body).max, {2, 0.8, 1.5}), 1e-4) << heading;
    EXPECT_THAT(params.body.convex, testing::IsEmpty());
    EXPECT_THAT(check_file(write()).warnings, testing::IsEmpty());
  }
}

TEST_F(Model, KeysMoveTheBodyAndTheWheelsApart) {
  draw_pickup();
  const VehicleParams params = load(R"(scale = 1
      offset_m = [0, 0, 0.25]
      hide = ["cab", "SteeringWheel", "rim"]
      wheel = [{node = "Wheel_RR", offset_m = [0, -0.1, 0]}, {node = "Wheel_FL"}])");
  EXPECT_NEAR(bounds_of(params.look->body).max.z, 0.8 + 0.25, 1e-5);
  EXPECT_EQ(params.look->wheels[0].follows, 3);
  EXPECT_LT(distance(params.look->wheels[0].part.origin, {-1.423, -0.782, 0.344}), 0.01);
}

TEST_F(Model, ASingleWheelStandsForAllAndZMayBeUp) {
  // In the file's axes this is 4 long in y and 1 high in z.
  file.box("body", {{0, -1, -2}, {1, 1, 2}});
  file.box("tyre", Box::around({0, 5, 0}, {1, 0.25, 1}));
  const VehicleParams params = load("up = \"+z\"\nscale = 1");
  ASSERT_EQ(params.look->wheels.size(), 4);
  EXPECT_LT(distance(bounds_of(params.look->body).half_size(), {2, 1, 0.5}), 1e-5);
  EXPECT_LT(distance(params.look->wheels[2].part.origin, kRearHub), 1e-5);
  EXPECT_NEAR(bounds_of(params.look->wheels[2].part).min.z, 0, 1e-5);
}

TEST_F(Model, ProblemsNameTheirLineAndKey) {
  draw_pickup();
  const auto line = std::ranges::count(car, '\n') + 3;
  EXPECT_THAT(
      refusal("wheel = [{node = \"Wheel_Fl\"}]"),
      HasSubstr(fmt::format(
          "car.toml:{}: model.wheel[0].node: the model has no node \"Wheel_Fl\"; did you mean "
          "\"Wheel_FL\"? It has \"SteeringWheel\", \"Wheel_FL\",",
          line)));
  EXPECT_THAT(refusal("scale = 100"),
              HasSubstr(fmt::format(":{}: model.scale: the model reaches", line)));
  EXPECT_THAT(refusal("forward = \"-y\"\nup = \"+y\""),
              HasSubstr("model.forward: lies along the same axis as up"));
  EXPECT_THAT(refusal_of([&] { load_vehicle(write("", "gone.glb")); }),
              HasSubstr(fmt::format(":{}: model.file: {}: cannot be read", line - 1,
                                    folder.path("gone.glb"))));

  file.box("sign", {{0, 0, 1}, {1, 0.1, 1.1}}, file.textured(R"({"uri": "gone.png"})"));
  const std::vector<std::string> warnings = check_file(write("scale = 2")).warnings;
  EXPECT_THAT(warnings, Contains(HasSubstr("model.file: the picture \"gone.png\" is missing")));
  EXPECT_THAT(warnings,
              Contains(HasSubstr("its wheelbase is 5.16 m, and the vehicle's is 2.58 m")));
}

TEST_F(Model, SizeWarningsHoldWithEveryKindOfCollision) {
  draw_pickup();
  file.box("load", {{-2, -2, 0.8}, {0, 2, 1.2}});
  for (const char* keys : {"", "collision = 'box'", "collision = 'convex'",
                           "collision = 'compound'", "collision_nodes = ['cab']"})
    EXPECT_THAT(check_file(write(keys)).warnings, Contains(HasSubstr("its width is 4.00 m")))
        << keys;
}

TEST_F(Model, HullsHaveTheVolumeOfTheirShapes) {
  draw_pickup();
  const double cab_and_bed = 1.6 * (2 * 1.2 + 2.4 * 0.5);
  const double wedge = 1.6 * 2.4 * 0.7 / 2;
  const std::string nodes = "collision_nodes = [\"cab\", \"bed\"]\n";
  EXPECT_NEAR(volume_of(load(nodes)), cab_and_bed, 1e-4);
  EXPECT_NEAR(volume_of(load(nodes + "collision = \"convex\"")), cab_and_bed + wedge, 1e-4);
  // The whole model reaches down to the ground clearance at its wheels.
  const VehicleParams sliced = load("collision = \"compound\"");
  EXPECT_GE(sliced.body.convex.size(), 2);
  EXPECT_GT(volume_of(sliced), 0.99 * cab_and_bed);
  EXPECT_LT(volume_of(sliced), volume_of(load("collision = \"convex\"")) - 0.7 * wedge);
}

TEST(ConvexHull, ThirtyTwoPointsKeepMostOfABallAndNoHullIsFlat) {
  Random random(3);
  std::vector<Vec3> ball(3000);
  for (Vec3& point : ball)
    point = normalized(Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)});
  const gltf::ConvexHull hull = gltf::simplified_hull(ball, 32);
  EXPECT_EQ(hull.points.size(), 32);
  // The best 32 points fill about 84% of a ball.
  EXPECT_GT(hull.volume, 0.77 * 4 * kPi / 3);

  VehicleParams params = reference_car();
  for (int trial = 0; trial < 300; ++trial) {
    const auto extent = [&] {
      const double most = random.chance(0.5) ? random.between(0, 0.04) : 1;
      return most * random.unit();
    };
    const Vec3 size{extent(), extent(), trial % 3 == 0 ? 0 : extent()};
    const double yaw = random.unit();
    const double pitch = random.unit();
    const Quat turn = from_roll_pitch_yaw(random.unit(), pitch, yaw);
    std::vector<Vec3> points(1 + random.below(40));
    for (Vec3& point : points)
      point = rotate(turn, component_product(size, {random.unit(), random.unit(), random.unit()}));
    params.body.convex = {{gltf::simplified_hull(points, 32).points}};
    ASSERT_LE(params.body.convex[0].points_m.size(), 32);
    ASSERT_TRUE(find_problems(params).empty()) << trial;
  }
}

TEST_F(Model, ACarOnItsRoofRestsOnItsHull) {
  draw_pickup();
  file.box("Collider", {{-2, -0.8, 0.3}, {2, 0.8, 2}});
  const VehicleParams params = load("collision_nodes = [\"Collider\"]");
  EXPECT_NEAR(bounds_of(params.look->body).max.z, 1.5, 1e-5);
  EXPECT_NEAR(bounds_of(load().look->body).max.z, 1.5, 1e-5);
  Rig rig(params);
  rig.hold(1, from_roll_pitch_yaw(kPi, 0, 0));
  rig.run(3);
  EXPECT_NEAR(rig.position().z, 2 - 0.575, 0.02);
}

TEST_F(Model, ALargeModelIsSimplifiedToTheSameShape) {
  file.ball("body", {}, 1, 110, noisy_material(1024));  // 48,400 triangles
  const VehicleParams params = unpack_vehicle(pack_vehicle(load("scale = 1")));
  const LookMesh& mesh = params.look->body.meshes.at(0);
  EXPECT_GT(mesh.corners.size() / 3, kMaxLookTriangles * 3 / 4);
  EXPECT_LT(distance(bounds_of(params.look->body).half_size(), {1, 1, 1}), 0.002);
  EXPECT_EQ(params.look->textures.at(0).width, 512);
}

TEST(Look, TheLargestFitsInABlobAndABadOneIsRefused) {
  Random random(2);
  const auto noise = [&](auto& list, std::size_t count, double most) {
    list.resize(count);
    for (auto& item : list)
      item = static_cast<std::decay_t<decltype(item)>>(random.between(0, most));
  };
  VehicleLook look{.textures = {{512, 512}}, .body = {.meshes = {{.texture = 0}}}};
  LookMesh& mesh = look.body.meshes[0];
  noise(look.textures[0].texels, 3 * kMaxLookTexels, 256);
  noise(mesh.positions, 3 * kMaxLookVertices, 50);
  noise(mesh.normals, 3 * kMaxLookVertices, 256);
  noise(mesh.finishes, 4 * kMaxLookVertices, 256);
  noise(mesh.uvs, 2 * kMaxLookVertices, 1000);
  noise(mesh.corners, 3 * kMaxLookTriangles, kMaxLookVertices);
  const auto sent = [&](const auto& change) {
    VehicleParams params = reference_car();
    auto changed = std::make_shared<VehicleLook>(look);
    change(*changed);
    params.look = changed;
    return refusal_of([&] { unpack_vehicle(pack_vehicle(params)); });
  };
  EXPECT_EQ(sent([](VehicleLook& /*look*/) {}), "accepted");
  EXPECT_THAT(sent([](VehicleLook& l) { l.body.meshes[0].corners[5] = kMaxLookVertices; }),
              HasSubstr("does not exist"));
  EXPECT_THAT(sent([](VehicleLook& l) { l.body.meshes[0].texture = 1; }),
              HasSubstr("does not exist"));
  EXPECT_THAT(sent([](VehicleLook& l) { l.body.meshes[0].uvs.pop_back(); }),
              HasSubstr("does not exist"));
  EXPECT_THAT(sent([](VehicleLook& l) { l.body.meshes[0].positions[0] = NAN; }),
              HasSubstr("out of range"));
  EXPECT_THAT(sent([](VehicleLook& l) { l.textures[0].width = 513; }), HasSubstr("does not fill"));
  EXPECT_THAT(sent([](VehicleLook& l) { l.textures.push_back({1, 1, {0, 0, 0}}); }),
              HasSubstr("too many"));
}

TEST_F(Model, ClientsGetALookAtJoiningAndAtAReload) {
  draw_pickup();
  const VehicleParams plain = load();
  file.box("sign", {{0, 0, 1}, {1, 0.1, 1.1}}, noisy_material(512));
  const VehicleParams large = load("collision = \"compound\"");
  const Bytes blob = pack_vehicle(large);
  ASSERT_GT(blob.size(), 4 * NewModel::kMaxSize);

  Session session({std::make_shared<Level>(plane_level()), {{"car", plain}}});
  const auto drives = [](const SessionClient& client, const Bytes& wanted) {
    return pack_vehicle(client.replica->world()->params(client.own().state.model)) == wanted;
  };
  SessionClient& early = session.join("rtt=100,loss=2");
  EXPECT_TRUE(drives(early, pack_vehicle(plain)));
  early.input.throttle = 1;
  session.authority.reload(0, large);
  session.run(10);
  EXPECT_TRUE(drives(early, blob));
  EXPECT_GT(session.truth(early.id()).body.velocity.x, 15);
  EXPECT_TRUE(drives(session.join(), blob));
}

TEST_F(Model, TheServerReloadsWhenTheModelOrItsTextureChanges) {
  draw_pickup();
  file.box("sign", {{0, 0, 1}, {1, 0.1, 1.1}}, file.textured(R"({"uri": "noise.png"})"));
  ServerProcess server({"--level", "proving-ground", "--seconds", "100", "--vehicle", write()});
  ASSERT_FALSE(server.address().empty());
  const auto reloads_after = [&](const auto& change) {
    const std::size_t before = server.errors().size();
    change();
    return wait_until(
        [&] { return server.errors().find("reloaded", before) != std::string::npos; });
  };
  EXPECT_TRUE(reloads_after([&] { noisy_material(4); }));
  folder.write("car.glb", "half saved");
  EXPECT_THAT(server.wait_for_line("keeping the old car"),
              testing::Optional(HasSubstr("neither glTF nor GLB")));
  file.box("aerial", {{0, 0, 1}, {0.1, 0.1, 2}});
  EXPECT_TRUE(reloads_after([&] { folder.write("car.glb", file.glb()); }));
}

TEST_F(Model, KenneysTruckNeedsOnlyItsFileNameAndDrives) {
  const auto path = shared_path("data/models/kenney/vehicle-truck-red.glb");
  if (!path) GTEST_SKIP() << "../shared is absent";
  for (const char* collision : {"box", "convex", "compound"}) {
    const VehicleParams params =
        load_vehicle(write(fmt::format("collision = \"{}\"", collision), *path));
    ASSERT_EQ(params.look->wheels.size(), 4);
    for (const LookWheel& wheel : params.look->wheels) {
      EXPECT_NEAR(wheel.part.origin.x, wheel.follows < 2 ? kFrontHub.x : kRearHub.x, 1e-3);
    }
    EXPECT_EQ(params.look->textures.size(), 1);
    Rig rig(params);
    rig.run(5, {.throttle = 1}, [&] { ASSERT_FALSE(rig.state().chassis_touching); });
    EXPECT_GT(rig.speed(), 12) << collision;
  }
}

}  // namespace
}  // namespace switchback
