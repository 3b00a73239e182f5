#include <gtest/gtest.h>

#include "client/visuals/mesh_builder.h"
#include "client/visuals/models/baked_model.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback::desktop {
namespace {

constexpr Color kWhite{240, 240, 240};
constexpr Color kRed{200, 20, 20};
constexpr Color kGreen{60, 110, 50};
constexpr Color kPlayer{10, 20, 250};

// A car of 4 m, with a lamp at each end. Its colors are in its vertices, or else in a palette.
std::vector<MeshInstance> braking_car(Color paint, Color lamps, bool textured,
                                      bool takes_paint = true) {
  MeshBuilder builder;
  builder.box({-2, -1, 0}, {2, 1, 1}, {paint});
  builder.box({-2.05, 0.5, 0.6}, {-2, 0.9, 0.8}, {lamps, 1});
  builder.box({2, 0.5, 0.6}, {2.05, 0.9, 0.8}, {lamps, 1});
  LookMesh mesh;
  const SharedMesh boxes = builder.finish();
  for (const Vertex& vertex : boxes->vertices) {
    const Color color = textured ? Color{} : vertex.material.color;
    mesh.corners.push_back(static_cast<std::uint16_t>(mesh.vertex_count()));
    for (const float each : vertex.position) mesh.positions.push_back(each);
    for (const std::uint8_t each : {color.red, color.green, color.blue, {}})
      mesh.finishes.push_back(each);
    for (const float each : {vertex.material.decal == 0 ? -0.75F : 0.75F, 0.5F})
      mesh.uvs.push_back(each);
  }
  if (textured) mesh.texture = 0;
  const Texture palette{
      2, 1, {paint.red, paint.green, paint.blue, lamps.red, lamps.green, lamps.blue}};
  VehicleParams params;
  params.look = std::make_shared<VehicleLook>(
      VehicleLook{.textures = {palette}, .body = {.meshes = {mesh}}, .paint = takes_paint});
  std::vector<MeshInstance> instances;
  baked_model(params, {})
      .add_instances({}, {.braking = true}, {.ridden = true}, kPlayer, instances);
  return instances;
}

Box bounds_where(const std::vector<MeshInstance>& instances, std::uint8_t Material::* trait) {
  Box bounds;
  for (const MeshInstance& instance : instances) {
    EXPECT_EQ(instance.tint, kPlayer);
    if (trait == &Material::brake_glow && !instance.brake_lights) continue;
    for (const Vertex& vertex : instance.mesh->vertices) {
      const auto [x, y, z] = vertex.position;
      if (vertex.material.*trait > 0) bounds = bounds.with(Vec3{x, y, z});
    }
  }
  return bounds;
}

TEST(Livery, AWhiteBodyTakesThePlayersColorAndItsRedTailLampGlows) {
  for (const bool textured : {false, true}) {
    const std::vector<MeshInstance> instances = braking_car(kWhite, kRed, textured);
    ASSERT_EQ(instances.size(), 1);
    EXPECT_NEAR(bounds_where(instances, &Material::tinted).half_size().x, 2, 0.06);
    const Box glow = bounds_where(instances, &Material::brake_glow);
    EXPECT_NEAR(glow.center().x, -2.05, 1e-3);
    EXPECT_NEAR(glow.half_size().y, 0.2, 1e-3);
  }
}

TEST(Livery, PaintGoesOnTheWhiteTexelsAloneUnlessItIsTurnedOff) {
  const std::vector<MeshInstance> instances = braking_car(kWhite, kGreen, true);
  EXPECT_EQ(instances.at(0).mesh->runs.at(0).texture->paint, (std::vector<std::uint8_t>{255, 0}));
  const std::vector<MeshInstance> unpainted = braking_car(kWhite, kRed, true, false);
  EXPECT_GT(bounds_where(unpainted, &Material::tinted).min.z, 1) << "only its pennant";
}

TEST(Livery, AColoredBodyKeepsItsColorAndFliesAPennant) {
  for (const bool textured : {false, true}) {
    const std::vector<MeshInstance> instances = braking_car(kGreen, kRed, textured);
    ASSERT_EQ(instances.size(), 2);
    const Box painted = bounds_where(instances, &Material::tinted);
    EXPECT_GT(painted.half_size().x, 0.1);
    EXPECT_GT(painted.min.z, instances[0].mesh->bounds.max.z);
  }
}

TEST(Livery, ABodyThatIsRedOrHasNoLampsGetsAPairOnItsTail) {
  for (const Color color : {kRed, kGreen}) {
    const Box glow = bounds_where(braking_car(color, color, false), &Material::brake_glow);
    EXPECT_NEAR(glow.center().x, -2, 0.03);
    EXPECT_NEAR(glow.center().y, 0, 1e-3);
    EXPECT_NEAR(glow.half_size().y, 0.8, 0.1);
    EXPECT_LT(glow.half_size().z, 0.1);
  }
}

}  // namespace
}  // namespace switchback::desktop
