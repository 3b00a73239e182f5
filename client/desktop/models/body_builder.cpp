#include "client/desktop/models/body_builder.h"

#include "common/core/scalar.h"

namespace switchback::desktop {

void BodyBuilder::hull(const std::vector<CrossSection>& sections, const std::vector<Vec2>& profile,
                       const FaceMaterials& skin) {
  std::vector<Ring> rings;
  for (const CrossSection& section : sections) {
    Ring left;
    for (const Vec2& point : profile) {
      left.push_back(envelope_.at(section.along, section.width * point.x,
                                  mix(section.bottom, section.top, point.y)));
    }
    rings.push_back(mirrored(left));
  }
  const std::size_t count = profile.size();
  const auto both_sides = [&](std::size_t ring, std::size_t face) {
    if (face == 2 * count - 1) return skin(ring, count);
    return skin(ring, face < count ? face : 2 * count - 2 - face);
  };
  mesh_.loft(rings, both_sides, skin(0, count / 2));
}

void BodyBuilder::stack(const std::vector<HorizontalSlice>& decks, const std::vector<Vec2>& plan,
                        const FaceMaterials& skin, const Material& ends) {
  std::vector<Ring> rings;
  for (const HorizontalSlice& deck : decks) {
    Ring left;
    for (const Vec2& point : plan) {
      left.push_back(
          envelope_.at(mix(deck.rear, deck.front, point.x), deck.width * point.y, deck.height));
    }
    rings.push_back(mirrored(left));
  }
  mesh_.loft(rings, skin, ends);
}

void BodyBuilder::centered_box(const Vec3& from, const Vec3& to, const Material& material,
                               double bevel) {
  mesh_.box(place({from.x, -to.y, from.z}), place(to), material, bevel * envelope_.half_width);
}

void BodyBuilder::mirrored_boxes(const Vec3& from, const Vec3& to, const Material& material,
                                 double bevel) {
  mesh_.box_pair(place(from), place(to), material, bevel * envelope_.half_width);
}

void BodyBuilder::tube(const Vec3& from, const Vec3& to, double radius, const Material& material) {
  mesh_.cylinder(place(from), place(to), radius * envelope_.half_width, material);
}

void BodyBuilder::mirrored_tubes(const Vec3& from, const Vec3& to, double radius,
                                 const Material& material) {
  tube(from, to, radius, material);
  tube({from.x, -from.y, from.z}, {to.x, -to.y, to.z}, radius, material);
}

SharedMesh BodyBuilder::finish() { return finish_mesh(mesh_); }

SharedMesh finish_mesh(MeshBuilder& mesh) {
  mesh.smooth(radians(32));
  return mesh.finish();
}

}  // namespace switchback::desktop
