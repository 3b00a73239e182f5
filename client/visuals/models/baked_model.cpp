#include "client/visuals/models/baked_model.h"

#include <memory>
#include <utility>

#include "client/visuals/mesh_builder.h"
#include "client/visuals/models/generated_models.h"
#include "client/visuals/models/livery.h"
#include "common/core/assert.h"
#include "common/core/rotation.h"
#include "common/core/scalar.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/vehicle_look.h"

namespace switchback {
namespace {

using Textures = std::vector<SharedTexture>;

constexpr double kCrease = radians(35);

Vec3 position_of(const LookMesh& mesh, std::size_t vertex) {
  const float* at = &mesh.positions[3 * vertex];
  return {at[0], at[1], at[2]};
}

// `side` is -1 for back faces.
void add_faces(const LookMesh& mesh, double side, const Vec3& offset, RenderMesh& drawn) {
  const std::size_t first = drawn.vertices.size();
  for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
    std::array<std::size_t, 3> corners{mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]};
    if (side < 0) std::swap(corners[1], corners[2]);
    const Vec3 start = position_of(mesh, corners[0]);
    const Vec3 facing = normalized(
        cross(position_of(mesh, corners[1]) - start, position_of(mesh, corners[2]) - start));
    for (const std::size_t corner : corners) {
      Vec3 normal = facing;
      if (!mesh.normals.empty()) {
        const std::uint8_t* bytes = &mesh.normals[3 * corner];
        normal = normalized(Vec3{bytes[0] - 127.5, bytes[1] - 127.5, bytes[2] - 127.5}) * side;
      }
      const Vec3 position = position_of(mesh, corner) + offset;
      const std::uint8_t* finish = &mesh.finishes[4 * corner];
      drawn.vertices.push_back({narrow(position),
                                narrow(normal),
                                {.color = {finish[0], finish[1], finish[2]}, .gloss = finish[3]}});
      drawn.uvs.push_back(mesh.texture
                              ? std::array{mesh.uvs[2 * corner], mesh.uvs[2 * corner + 1], 1.0F}
                              : std::array<float, 3>{});
      drawn.bounds = drawn.bounds.with(position);
    }
  }
  if (mesh.normals.empty()) smooth_normals(std::span(drawn.vertices).subspan(first), kCrease);
}

std::shared_ptr<RenderMesh> drawn_mesh(const LookPart& part, const Vec3& offset,
                                       const Textures& textures) {
  RenderMesh drawn;
  for (const LookMesh& mesh : part.meshes) {
    const std::size_t first = drawn.vertices.size();
    add_faces(mesh, 1, offset, drawn);
    if (mesh.double_sided) add_faces(mesh, -1, offset, drawn);
    drawn.runs.push_back(
        {drawn.vertices.size() - first, mesh.texture ? textures[*mesh.texture] : nullptr});
  }
  return std::make_shared<RenderMesh>(std::move(drawn));
}

}  // namespace

RenderModel baked_model(const VehicleParams& params, const Telemetry& telemetry,
                        LiveryOptions livery) {
  SB_ASSERT(params.look != nullptr);
  const VehicleLook& look = *params.look;
  Textures textures;
  textures.reserve(look.textures.size());
  for (const Texture& texture : look.textures) textures.push_back(with_paint_mask(texture));
  const auto body = drawn_mesh(look.body, to_body_frame(params.body, look.body.origin), textures);
  RenderModel model{body};
  if (livery.player_color && !body->vertices.empty()) {
    if (livery.brake_lights && !mark_brake_lights(*body)) model.lamps = added_brake_lights(*body);
    if (!look.paint || !paint_white(*body)) model.rider = pennant(*body);
  }
  if (look.generated_wheels) model.wheel = road_wheel();
  for (const LookWheel& wheel : look.wheels) {
    if (wheel.follows >= telemetry.wheels.size()) continue;
    // Only a hub's height changes, and at rest that is its radius.
    const WheelTelemetry& followed = telemetry.wheels[wheel.follows];
    const Vec3 resting{followed.hub.x, followed.hub.y,
                       to_body_frame(params.body, kUp * followed.radius).z};
    model.baked_wheels.push_back({drawn_mesh(wheel.part, {}, textures), wheel.follows,
                                  to_body_frame(params.body, wheel.part.origin) - resting});
  }
  if (!look.rotor.meshes.empty()) {
    model.hinged.push_back({drawn_mesh(look.rotor, {}, textures),
                            to_body_frame(params.body, look.rotor.origin), kUp,
                            &JointAngles::rotor});
  }
  return model;
}

}  // namespace switchback
