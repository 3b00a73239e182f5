// A vehicle's body as it is seen from the side. It must face along x, with z up.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "common/content/gltf/scene.h"

namespace switchback::gltf {

// Measures of equal slices, from the least x on.
struct SideProfile {
  static constexpr std::size_t kSlices = 48;
  using Slices = std::array<double, kSlices>;

  Box bounds;
  Slices top{};  // without anything as thin as an aerial
  Slices half_width{};
  Slices upper_half_width{};  // above the middle of its height

  explicit SideProfile(std::span<const MeshPart> body);

  double roof() const;
  double half_width_without_mirrors() const;
};

// Over the back of the hood, or in front of the windshield of a vehicle that has none.
Vec3 hood_camera_on(std::span<const MeshPart> body);

}  // namespace switchback::gltf
