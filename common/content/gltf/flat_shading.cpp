#include "common/content/gltf/flat_shading.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "common/content/gltf/shading.h"

namespace switchback::gltf {
namespace {

Vec3 area_vector(const Part& part, const Corners& corners) {
  const Vec3& first = part.vertices[corners[0]].position;
  return cross(part.vertices[corners[1]].position - first,
               part.vertices[corners[2]].position - first) *
         0.5;
}

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// In a closed mesh each edge is run once in each direction, so hashes of the two cancel.
bool is_solid(const Part& part) {
  const auto hash = [&](std::uint32_t corner) {
    const Vec3 at = part.vertices[corner].position + Vec3{};
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    return mixed(bits(at.x) + mixed(bits(at.y) + mixed(bits(at.z))));
  };
  std::uint64_t balance = 0;
  double volume = 0;
  for (const Corners& corners : part.triangles) {
    const std::array hashes{hash(corners[0]), hash(corners[1]), hash(corners[2])};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint64_t from = hashes[i];
      const std::uint64_t to = hashes[(i + 1) % 3];
      balance += mixed(from + 3 * to) - mixed(to + 3 * from);
    }
    volume += dot(area_vector(part, corners),
                  part.vertices[corners[0]].position - part.vertices[0].position);
  }
  return balance == 0 && volume >= 0;
}

struct Cluster {
  std::vector<std::uint32_t> swatches;
  Vec3 mean;
  Vec3 spread;  // the weighted sum of squares about the mean

  Cluster(std::vector<std::uint32_t> members, const std::vector<Swatch>& all)
      : swatches(std::move(members)) {
    double weight = 0;
    for (const std::uint32_t i : swatches) {
      mean += all[i].color * all[i].weight;
      weight += all[i].weight;
    }
    mean = mean / weight;
    for (const std::uint32_t i : swatches) {
      spread += times(all[i].color - mean, all[i].color - mean) * all[i].weight;
    }
  }
  double widest() const {
    return swatches.size() < 2 ? 0 : std::max({spread.x, spread.y, spread.z});
  }
};

}  // namespace

bool needs_back_faces(const Part& part, const Material& material) {
  return material.double_sided && !is_solid(part);
}

void add_back_faces(Part& part, bool has_room) {
  const std::size_t count = part.triangles.size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b, c] = part.triangles[i];
    if (has_room) {
      part.triangles.push_back({a, c, b});
    } else if (area_vector(part, part.triangles[i]).z < 0) {
      part.triangles[i] = {a, c, b};
    }
  }
}

void add_back_faces(Scene& scene, std::size_t max_triangles) {
  std::vector<Part*> open;
  std::size_t total = count_triangles(scene.parts);
  for (Part& part : scene.parts) {
    if (!needs_back_faces(part, scene.materials[part.material])) continue;
    open.push_back(&part);
    total += part.triangles.size();
  }
  for (Part* part : open) add_back_faces(*part, total <= max_triangles);
}

void PaletteBuilder::add(const Part& part, const Material& material, std::size_t group) {
  for (const Corners& corners : part.triangles) {
    const Rgba linear = mean_color(part, corners, material);
    const Vec3 color{to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2])};
    std::uint64_t key = group;
    for (const double channel : {color.x, color.y, color.z}) {
      key = key << 6 | static_cast<std::uint64_t>(std::lround(channel * 63));
    }
    const auto [entry, is_new] = known_.try_emplace(key, swatches_.size());
    if (is_new) swatches_.push_back({group, color});
    // By size and not by area, so that a wide field does not take every shade from a town.
    swatches_[entry->second].weight += std::sqrt(length(area_vector(part, corners))) + 1e-6;
    swatch_of_.push_back(entry->second);
  }
}

// The cluster that is most spread along a channel is split at its mean, again and again.
Palette PaletteBuilder::finish(std::size_t most) && {
  Palette palette{.shade_of = std::move(swatch_of_)};
  const std::vector<Swatch> swatches = std::move(swatches_);
  std::map<std::size_t, std::vector<std::uint32_t>> by_group;
  for (std::uint32_t i = 0; i < swatches.size(); ++i) by_group[swatches[i].group].push_back(i);
  std::vector<Cluster> clusters;
  clusters.reserve(by_group.size());
  for (auto& [group, members] : by_group) clusters.emplace_back(std::move(members), swatches);

  while (!clusters.empty() && clusters.size() < most) {
    Cluster& widest = *std::ranges::max_element(clusters, {}, &Cluster::widest);
    Vec3 axis = widest.spread.x == widest.widest() ? kForward : kLeft;
    if (widest.spread.z == widest.widest()) axis = kUp;
    std::array<std::vector<std::uint32_t>, 2> halves;
    for (const std::uint32_t i : widest.swatches) {
      halves[dot(swatches[i].color - widest.mean, axis) > 0 ? 1 : 0].push_back(i);
    }
    if (halves[0].empty() || halves[1].empty()) break;
    widest = Cluster(std::move(halves[0]), swatches);
    clusters.emplace_back(std::move(halves[1]), swatches);
  }

  std::vector<std::uint32_t> shade_of_swatch(swatches.size());
  for (const Cluster& cluster : clusters) {
    for (const std::uint32_t i : cluster.swatches) {
      shade_of_swatch[i] = static_cast<std::uint32_t>(palette.shades.size());
    }
    palette.shades.push_back(
        {swatches[cluster.swatches[0]].group, lowest(cluster.mean, {1, 1, 1})});
  }
  for (std::uint32_t& entry : palette.shade_of) entry = shade_of_swatch[entry];
  return palette;
}

Palette find_palette(const Scene& scene, std::span<const std::size_t> groups, std::size_t most) {
  PaletteBuilder builder;
  for (const Part& part : scene.parts) {
    builder.add(part, scene.materials[part.material], groups[part.material]);
  }
  return std::move(builder).finish(most);
}

}  // namespace switchback::gltf
