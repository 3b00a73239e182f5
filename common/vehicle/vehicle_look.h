// What a vehicle looks like, baked from its model file. It is plain data of a bounded size, so that
// a client needs neither the file nor a decoder of pictures.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "common/core/error.h"
#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

// In all of a look's meshes, or textures.
inline constexpr std::size_t kMaxLookVertices = 32'768;
inline constexpr std::size_t kMaxLookTriangles = 32'768;
inline constexpr std::size_t kMaxLookTexels = std::size_t{512} * 512;
inline constexpr std::size_t kMaxLookMeshes = 512;
inline constexpr std::size_t kMaxLookTextures = 64;
inline constexpr std::size_t kMaxLookWheels = 64;
inline constexpr int kMaxLookTextureSide = 1024;
inline constexpr double kMaxLookReach = 50;     // m from the vehicle's origin, along each axis
inline constexpr double kMaxTextureSpan = 1e6;  // repeats

enum class TextureWrap : std::uint8_t { kRepeat, kMirror, kClamp };
constexpr auto enum_names(TextureWrap /*tag*/) {
  return std::to_array<std::string_view>({"repeat", "mirror", "clamp"});
}

struct LookTexture {
  int width = 1;
  int height = 1;
  std::vector<std::uint8_t> texels;  // sRGB red, green and blue, from the top row down
  std::array<TextureWrap, 2> wrap{};
  bool smooth = true;  // false shows texels as squares

  void serialize(auto& ar) {
    ar(field("width", width, within(1, kMaxLookTextureSide)),
       field("height", height, within(1, kMaxLookTextureSide)),
       field("texels", texels, any().at_most(3 * kMaxLookTexels)), field("wrap", wrap),
       field("smooth", smooth));
  }
};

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
  std::vector<LookTexture> textures;
  LookPart body;
  std::vector<LookWheel> wheels;
  LookPart rotor;
  bool generated_wheels = false;  // whether it also has those of a vehicle with no model

  void serialize(auto& ar) {
    ar(field("textures", textures, any().at_most(kMaxLookTextures)), field("body", body),
       field("wheels", wheels, any().at_most(kMaxLookWheels)), field("rotor", rotor),
       field("generated_wheels", generated_wheels));
  }
};

// Sizes that disagree, indices out of range and limits passed. A look that keeps every rule and has
// none of these is safe to draw.
std::vector<Problem> find_problems(const VehicleLook& look);

}  // namespace switchback
