// A glTF or GLB file as plain triangles, in the pose that its nodes, skins and morph targets give
// it at rest. glTF's +z, +x and +y are our x, y and z. docs/guides/models.md says what is read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/content/gltf/texture_image.h"
#include "common/core/box.h"
#include "common/core/error.h"
#include "common/core/texture.h"

namespace switchback::gltf {

using Rgba = std::array<float, 4>;  // linear
using TriangleIndices = std::array<std::uint32_t, 3>;

inline constexpr double kMaxGloss = 0.7;  // of a material with no roughness

struct Material {
  std::string name;
  std::shared_ptr<const Image> image;  // null with no texture
  std::array<TextureWrap, 2> wrap{};
  bool smooth = true;
  bool double_sided = false;
  double gloss = 0;
  double alpha_cutoff = 0;  // under which a face is not seen
};

struct Vertex {
  Vec3 position;
  std::array<float, 3> normal{};
  std::array<float, 2> uv{};
  Rgba color{};  // its own, times its material's factor
};

// One primitive of one instance of a mesh. Every vertex is used.
struct MeshPart {
  std::size_t node = 0;
  std::size_t material = 0;
  bool has_normals = false;
  std::vector<Vertex> vertices;
  std::vector<TriangleIndices> triangles;  // counterclockwise from outside
};

struct Node {
  std::string name;                   // "node N" if the file gives none
  std::optional<std::size_t> parent;  // comes earlier
  std::string mesh_name;
};

struct Scene {
  std::vector<Node> nodes;
  std::vector<Material> materials;  // the file's, and last the default
  std::vector<MeshPart> parts;
  std::vector<std::string> warnings;
};

struct ReadOptions {
  std::size_t max_triangles = 0;
  std::size_t max_parts = SIZE_MAX;  // that the scene keeps
  std::size_t max_picture_texels = kMaxTextureArea;
  // Names of nodes, with all under them, and of materials. An unknown one is an error.
  std::vector<std::string> skipped;
  // If given, it gains every file that was read or missed, even when reading fails.
  std::vector<std::string>* files = nullptr;
};

// Thrown before any geometry is decoded.
class TooManyTriangles : public InputError {
 public:
  TooManyTriangles(const std::string& message, std::size_t total, std::vector<std::string> nodes)
      : InputError(message), count(total), heaviest(std::move(nodes)) {}

  std::size_t count = 0;
  std::vector<std::string> heaviest;  // a few nodes without which it would fit, if there are such
};

// Throws InputError, naming the file. The scene has at least one triangle.
Scene read_scene(const std::string& path, const ReadOptions& options);
// The same, but the scene keeps no parts. Each pass in turn is given all of them, one at a time,
// with the scene so far, which has the part's material.
using PartVisitor = std::function<void(const Scene&, MeshPart)>;
Scene read_scene(const std::string& path, const ReadOptions& options,
                 std::span<const PartVisitor> passes);

std::size_t count_triangles(std::span<const MeshPart> parts);
Box bounds_of(std::span<const MeshPart> parts);
// `inner` first.
Frame operator*(const Frame& outer, const Frame& inner);
// Negative for a map that mirrors.
double determinant(const Basis& axes);
// By any affine map, which may mirror.
void transform(Vertex& vertex, const Frame& frame, bool has_normal);
void transform(MeshPart& part, const Frame& frame);
void transform(std::span<MeshPart> parts, const Frame& frame);
// Some of its triangles, with the vertices that they use.
MeshPart with_triangles(const MeshPart& part, std::vector<TriangleIndices> triangles);
// Drops the vertices that no triangle uses.
void remove_unused_vertices(MeshPart& part);
// A triangle's normal times its area.
Vec3 area_vector(const MeshPart& part, const TriangleIndices& corners);

// A level's triangles are one-sided. Whether the part is double-sided and not closed.
bool needs_back_faces(const MeshPart& part, const Material& material);
// Without room for them, it only turns the triangles to face up.
void add_back_faces(MeshPart& part, bool has_room);
// To each part that needs them. There is room if all of them fit in `max_triangles`.
void add_back_faces(Scene& scene, std::size_t max_triangles);

}  // namespace switchback::gltf
