// Builds meshes from faces, boxes and lofted rings.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "client/visuals/mesh.h"
#include "common/core/scalar.h"

namespace switchback {

// A closed loop of points, counterclockwise when seen from the next ring of a loft.
using Ring = std::vector<Vec3>;
// The material of the face that starts at a ring and at one of its points.
using FaceMaterials = std::function<Material(std::size_t ring, std::size_t point)>;

class MeshBuilder {
 public:
  // Corners go counterclockwise from outside. A face with no area is dropped.
  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material);
  // The same with a texture, which all of the mesh's faces must share. Two numbers for each corner.
  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material,
                const SharedTexture& texture, const std::array<float, 6>& uvs);
  void quad(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, const Material& material);
  // Between two opposite corners, with its edges cut back by `bevel`.
  void box(const Vec3& from, const Vec3& to, const Material& material, double bevel = 0);
  // A box, and its mirror image across the plane y = 0.
  void box_pair(const Vec3& from, const Vec3& to, const Material& material, double bevel = 0);
  void cylinder(const Vec3& from, const Vec3& to, double radius, const Material& material);
  // Turned about a unit `axis`. Each point of the profile is a radius and a distance along it.
  void lathe(const Vec3& origin, const Vec3& axis, const std::vector<Vec2>& profile,
             const FaceMaterials& skin);
  // A short, thick tube about a unit `axis`, open at both ends.
  void hoop(const Vec3& center, const Vec3& axis, double radius, Vec2 wall_and_depth,
            const Material& material);
  void ball(const Vec3& center, double radius, const Material& material);
  // Joins rings of equal size, and closes both ends.
  void loft(const std::vector<Ring>& rings, const FaceMaterials& skin, const Material& ends);

  SharedMesh finish();
  // The same, shaded smoothly across every edge that bends by less than `crease` radians.
  SharedMesh finish_smooth(double crease = radians(32));

 private:
  RenderMesh mesh_;
};

// From 0 to 1 along x, and 1 across.
SharedMesh unit_bar(const Material& material);
// As `finish_smooth` does, for vertices that have their faces' normals.
void smooth_normals(std::span<Vertex> vertices, double crease);
// A circle of `sides` points about `center`, counterclockwise when seen from the tip of `axis`.
Ring circle(const Vec3& center, const Vec3& axis, double radius, int sides);
// Appends the mirror image of a ring's left half.
Ring mirrored(Ring left);
// One material all over.
FaceMaterials plain(const Material& material);
// From and to sRGB components between 0 and 1.
Color color_of(const Vec3& components);
inline Vec3 components_of(Color c) { return Vec3{1.0 * c.red, 1.0 * c.green, 1.0 * c.blue} / 255; }

}  // namespace switchback
