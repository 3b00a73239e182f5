#include "common/content/gltf/side_profile.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

// Each slice becomes the least, or the greatest, of itself and its neighbors.
template <class Pick>
SideProfile::Slices with_neighbors(const SideProfile::Slices& slices, const Pick& pick) {
  SideProfile::Slices picked{};
  for (std::size_t i = 0; i < slices.size(); ++i) {
    picked[i] = pick(std::array{slices[i > 0 ? i - 1 : i], slices[i],
                                slices[std::min(i + 1, slices.size() - 1)]});
  }
  return picked;
}

}  // namespace

// An outline is made of edges, so it is enough to follow those through the slices.
SideProfile::SideProfile(std::span<const MeshPart> body) : bounds(bounds_of(body)) {
  top.fill(bounds.min.z);
  const Vec3 middle = bounds.center();
  const double slices_per_unit = kSlices / std::max(bounds.max.x - bounds.min.x, 1e-12);
  const auto add = [&](double slice, const Vec3& at) {
    const auto i = static_cast<std::size_t>(std::min(slice, kSlices - 1.0));
    top[i] = std::max(top[i], at.z);
    half_width[i] = std::max(half_width[i], std::abs(at.y - middle.y));
    if (at.z > middle.z)
      upper_half_width[i] = std::max(upper_half_width[i], std::abs(at.y - middle.y));
  };
  for (const MeshPart& part : body) {
    for (const TriangleIndices& corners : part.triangles) {
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3& from = part.vertices[corners[i]].position;
        const Vec3& to = part.vertices[corners[(i + 1) % 3]].position;
        const double start = (from.x - bounds.min.x) * slices_per_unit;
        const double end = (to.x - bounds.min.x) * slices_per_unit;
        add(start, from);
        for (auto k = std::lround(std::min(start, end));
             static_cast<double>(k) + 0.5 < std::max(start, end); ++k) {
          const double slice = static_cast<double>(k) + 0.5;
          add(slice, mix(from, to, (slice - start) / (end - start)));
        }
      }
    }
  }
  top = with_neighbors(with_neighbors(top, std::ranges::min), std::ranges::max);
}

double SideProfile::roof() const { return std::ranges::max(top); }

double SideProfile::half_width_without_mirrors() const {
  Slices sorted = half_width;
  std::ranges::sort(sorted);
  return sorted[kSlices * 5 / 6];
}

Vec3 hood_camera_on(std::span<const MeshPart> body) {
  constexpr double kHoodHeight = 0.72;  // of the roof's, at most
  constexpr double kOverHood = 0.35;    // m, which clears the picture's near plane
  constexpr std::size_t kShortestHood = SideProfile::kSlices / 12;
  constexpr std::size_t kLongestHood = SideProfile::kSlices / 4;
  const SideProfile profile(body);
  const Box& bounds = profile.bounds;
  const double limit = mix(bounds.min.z, profile.roof(), kHoodHeight);
  double hood = bounds.min.z;
  std::size_t slices = 0;
  for (auto top = profile.top.rbegin(); slices < kLongestHood && *top <= limit; ++top, ++slices)
    hood = std::max(hood, *top);
  if (slices < kShortestHood) return {bounds.max.x + 0.05, bounds.center().y, limit};
  const double back = (static_cast<double>(slices) - 1) / SideProfile::kSlices;
  return {mix(bounds.max.x, bounds.min.x, back), bounds.center().y, hood + kOverHood};
}

}  // namespace switchback::gltf
