// Builds the mesh of a vehicle's body. Places are fractions of its envelope: see `Envelope::at`.
#pragma once

#include <vector>

#include "client/desktop/models/body_panels.h"

namespace switchback::desktop {

class BodyBuilder {
 public:
  // The envelope outlives this.
  explicit BodyBuilder(const Envelope& envelope) : envelope_(envelope) {}

  void shell(const std::vector<CrossSection>& sections, const Material& trim) {
    add_shell(mesh_, envelope_, sections, trim);
  }
  void cabin(const HorizontalSlice& belt, const HorizontalSlice& eaves, const Material& roof) {
    add_cabin(mesh_, envelope_, belt, eaves, roof);
  }
  // From the rear to the front. `profile` goes up the left side, in shares of each section's width
  // and height. The skin is asked about left faces only; the last two are the top and the bottom.
  void hull(const std::vector<CrossSection>& sections, const std::vector<Vec2>& profile,
            const FaceMaterials& skin);
  // From the bottom up. `plan` goes back along the left side, in shares of each slice's length and
  // width.
  void stack(const std::vector<HorizontalSlice>& decks, const std::vector<Vec2>& plan,
             const FaceMaterials& skin, const Material& ends);
  // A box across the middle, out to `to.y` on both sides.
  void centered_box(const Vec3& from, const Vec3& to, const Material& material,
                    double bevel = 0.02);
  // A box on each side.
  void mirrored_boxes(const Vec3& from, const Vec3& to, const Material& material, double bevel = 0);
  // The radius is a share of the half width.
  void tube(const Vec3& from, const Vec3& to, double radius, const Material& material);
  void mirrored_tubes(const Vec3& from, const Vec3& to, double radius, const Material& material);

  // For what is placed in meters.
  MeshBuilder& mesh() { return mesh_; }
  SharedMesh finish();

 private:
  Vec3 place(const Vec3& shares) const { return envelope_.at(shares.x, shares.y, shares.z); }

  const Envelope& envelope_;
  MeshBuilder mesh_;
};

// Smoothed as every vehicle's parts are.
SharedMesh finish_mesh(MeshBuilder& mesh);

}  // namespace switchback::desktop
