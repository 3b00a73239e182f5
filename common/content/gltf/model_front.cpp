#include "common/content/gltf/model_front.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/content/gltf/side_profile.h"
#include "common/content/gltf/triangle_color.h"
#include "common/content/text/name_words.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

// From -1 at the least x of the bounds to 1 at the greatest.
double place_along(const Box& bounds, double x) {
  return (x - bounds.center().x) / std::max(bounds.half_size().x, 1e-12);
}

// Wheels' names settle it. Otherwise the rear ones are larger, or doubled up, and not steered.
double by_wheels(const std::vector<ModelWheel>& wheels, const Box& body, bool is_car) {
  Box hubs;
  double mean_size = 0;
  for (const ModelWheel& wheel : wheels) {
    hubs = hubs.with(bounds_of(wheel.parts).center());
    mean_size += length(bounds_of(wheel.parts).half_size()) / static_cast<double>(wheels.size());
  }
  if (wheels.empty() || hubs.half_size().x < 0.1 * body.half_size().x) return 0;
  std::size_t names = 0;
  double named = 0;
  double steered = 0;
  double size = 0;
  double crowding = 0;
  for (const ModelWheel& wheel : wheels) {
    const Box bounds = bounds_of(wheel.parts);
    const double place = place_along(hubs, bounds.center().x);
    const bool is_front = has_word(wheel.name, {"front*", "f", "ft", "fl", "fr", "lf", "rf"});
    const bool is_rear = has_word(
        wheel.name, {"rear*", "back*", "b", "bk", "rl", "rr", "bl", "br", "lr", "lb", "rb"});
    if (is_front || is_rear) {
      ++names;
      named += is_front ? place : -place;
    }
    steered += wheel.was_steered ? place : 0;
    size += place * (length(bounds.half_size()) / mean_size - 1);
    crowding += place;
  }
  // Fewer may be the B and the F of wheels A to F.
  if (2 * names >= wheels.size() && std::abs(named) > 0.5) return 100 * sign(named);
  if (!is_car) return 0;
  const double overhang = place_along(body, hubs.center().x);
  return 3 * clamp_abs(steered, 1) - clamp_abs(8 * size, 1.5) +
         (wheels.size() > 4 ? -2 * clamp_abs(crowding, 1) : 0) + clamp_abs(8 * overhang, 1);
}

double by_part_names(const MeshParts& parts, const Scene& scene, const Box& body) {
  double sum = 0;
  for (const MeshPart& part : parts) {
    const Box bounds = bounds_of({&part, 1});
    if (bounds.half_size().x > body.half_size().x / 2) continue;
    const std::string name =
        full_name(scene, part.node) + " " + scene.materials[part.material].name;
    const double place = place_along(body, bounds.center().x);
    if (has_word(name, {"front*", "headl*", "grill*", "hood", "bonnet", "windshield", "windscreen",
                        "bow"}))
      sum += place;
    if (has_word(name, {"rear*", "tail*", "brakel*", "exhaust", "trunk", "boot", "stern"}))
      sum -= place;
  }
  return 3 * clamp_abs(sum, 1);
}

// Lamps make a little of one end red.
double by_red_lamps(const MeshParts& parts, const Scene& scene, const Box& body) {
  std::array<double, 2> area{};
  std::array<double, 2> red{};
  for (const MeshPart& part : parts) {
    for (const TriangleIndices& corners : part.triangles) {
      const double place = place_along(body, part.vertices[corners[0]].position.x);
      const double outward = area_vector(part, corners).x * sign(place);
      if (std::abs(place) < 0.7 || outward <= 0) continue;
      const Rgba color = mean_color(part, corners, scene.materials[part.material]);
      const std::size_t end = place > 0 ? 0 : 1;
      area[end] += outward;
      if (color[0] > 0.07 && color[0] > 7 * std::max(color[1], color[2])) red[end] += outward;
    }
  }
  for (const std::size_t end : {0U, 1U}) {
    if (red[end] > 0.003 * area[end] && red[end] < 0.25 * area[end] && red[end] > 4 * red[1 - end])
      return end == 0 ? -1.5 : 1.5;
  }
  return 0;
}

// One end of a side profile. Lengths are shares of the whole, and heights of the roof's.
struct EndShape {
  double tip_height = 0;
  double low_length = 0;   // up to the cabin
  double rake_length = 0;  // from there up to the roof
  bool is_flat = false;    // over its low length

  EndShape(const SideProfile::Slices& top, double ground) {
    const double height = std::max(std::ranges::max(top) - ground, 1e-12);
    const auto share_at = [&](std::size_t slice) { return (top[slice] - ground) / height; };
    const auto slices_under = [&](double share) {
      std::size_t count = 0;
      while (count + 1 < top.size() && share_at(count) < share) ++count;
      return count;
    };
    const std::size_t low = slices_under(0.8);
    tip_height = share_at(3);
    low_length = static_cast<double>(low) / SideProfile::kSlices;
    rake_length = static_cast<double>(slices_under(0.93) - low) / SideProfile::kSlices;
    is_flat = std::abs(share_at(low / 5) - share_at(low * 4 / 5)) < 0.04;
  }
};

// A hood is longer and lower than a trunk, and a windshield leans more than the back of a cab. But
// a long, flat stretch is a truck's bed.
double by_outline(const SideProfile& profile, double ground) {
  SideProfile::Slices from_front = profile.top;
  std::ranges::reverse(from_front);
  const EndShape front(from_front, ground);
  const EndShape back(profile.top, ground);
  const double longer = front.low_length - back.low_length;
  const double rake = clamp_abs(10 * (front.rake_length - back.rake_length), 0.6);
  const EndShape& long_end = longer > 0 ? front : back;
  if (long_end.is_flat && long_end.low_length > 0.36) return rake - 2 * sign(longer);
  return rake + clamp_abs(8 * longer, 1.5) + clamp_abs(6 * (back.tip_height - front.tip_height), 1);
}

// They stand out beside the windows, in the front half.
double by_mirrors(const SideProfile& profile) {
  const double usual = profile.half_width_without_mirrors();
  double sum = 0;
  for (std::size_t i = 0; i < SideProfile::kSlices; ++i) {
    if (profile.upper_half_width[i] > 1.05 * usual) sum += 2 * i < SideProfile::kSlices ? -1 : 1;
  }
  return clamp_abs(sum, 1);
}

}  // namespace

double evidence_of_facing_x(const VehicleMeshes& model, const Scene& scene, bool is_car) {
  const SideProfile profile(model.body);
  const Box& body = profile.bounds;
  const double evidence = by_wheels(model.wheels, body, is_car) +
                          by_part_names(model.body, scene, body) +
                          by_red_lamps(model.body, scene, body);
  if (!is_car) return evidence;
  double ground = body.min.z;
  for (const ModelWheel& wheel : model.wheels)
    ground = std::min(ground, bounds_of(wheel.parts).min.z);
  return evidence + by_outline(profile, ground) + by_mirrors(profile);
}

}  // namespace switchback::gltf
