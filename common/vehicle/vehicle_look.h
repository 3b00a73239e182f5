// What a vehicle looks like, baked from its model file. It is plain data of a bounded size, so that
// a client needs neither the file nor a decoder of pictures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/error.h"
#include "common/core/field.h"
#include "common/core/texture.h"
#include "common/core/vec.h"

namespace switchback {

// In all of a look's meshes, or textures.
inline constexpr std::size_t kMaxLookVertices = 32'768;
inline constexpr std::size_t kMaxLookTriangles = 32'768;
inline constexpr std::size_t kMaxLookTexels = std::size_t{512} * 512;
inline constexpr std::size_t kMaxLookMeshes = 512;
inline constexpr std::size_t kMaxLookTextures = 64;
inline constexpr std::size_t kMaxLookWheels = 64;
inline constexpr double kMaxLookReach = 50;  // m from the vehicle's origin, along each axis

// Triangles that share a texture.
struct LookMesh {
  std::vector<float> positions;        // three to a vertex
  std::vector<std::uint8_t> normals;   // three, from -1 to 1; or none, to shade by the faces
  std::vector<std::uint8_t> finishes;  // four: sRGB red, green and blue, then gloss
  std::vector<float> uvs;              // two, if there is a texture
  std::vector<std::uint16_t> corners;  // three to a triangle, counterclockwise from outside
  std::optional<std::uint8_t> texture;
  bool double_sided = false;

  std::size_t vertex_count() const { return positions.size() / 3; }

  void serialize(auto& ar) {
    ar(field("positions_m", positions, within(2 * kMaxLookReach).at_most(3 * kMaxLookVertices)),
       field("normals", normals, any().at_most(3 * kMaxLookVertices)),
       field("finishes", finishes, any().at_most(4 * kMaxLookVertices)),
       field("uvs", uvs, within(kMaxTextureSpan).at_most(2 * kMaxLookVertices)),
       field("corners", corners, any().at_most(3 * kMaxLookTriangles)), field("texture", texture),
       field("double_sided", double_sided));
  }
};

// What moves as one.
struct LookPart {
  Vec3 origin;  // of its meshes, which turn about it; at rest, and placed like a seat
  std::vector<LookMesh> meshes;

  void serialize(auto& ar) {
    ar(field("origin_m", origin, within(kMaxLookReach)),
       field("meshes", meshes, any().at_most(kMaxLookMeshes)));
  }
};

struct LookWheel {
  LookPart part;
  std::uint8_t follows = 0;  // the wheel of the telemetry that steers, spins and lifts it

  void serialize(auto& ar) { ar(field("part", part), field("follows", follows)); }
};

struct VehicleLook {
  std::vector<Texture> textures;
  LookPart body;
  std::vector<LookWheel> wheels;
  LookPart rotor;
  bool generated_wheels = false;    // whether it also has those of a vehicle with no model
  bool paint = true;                // whether its white takes the player's color
  std::optional<Vec3> hood_camera;  // placed like a seat

  void serialize(auto& ar) {
    ar(field("textures", textures, any().at_most(kMaxLookTextures)), field("body", body),
       field("wheels", wheels, any().at_most(kMaxLookWheels)), field("rotor", rotor),
       field("generated_wheels", generated_wheels), field("paint", paint),
       field("hood_camera_m", hood_camera, within(2 * kMaxLookReach)));
  }
};

// Sizes that disagree, indices out of range and limits passed. A look that keeps every rule and has
// none of these is safe to draw.
std::vector<Problem> find_problems(const VehicleLook& look);

}  // namespace switchback
