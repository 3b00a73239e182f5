#include "common/content/gltf/palette.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "common/content/gltf/triangle_color.h"

namespace switchback::gltf {
namespace {

struct ColorCluster {
  std::vector<std::uint32_t> bins;
  Vec3 mean;
  Vec3 spread;  // the weighted sum of squares about the mean

  ColorCluster(std::vector<std::uint32_t> members, const std::vector<ColorBin>& all)
      : bins(std::move(members)) {
    double weight = 0;
    for (const std::uint32_t i : bins) {
      mean += all[i].color * all[i].weight;
      weight += all[i].weight;
    }
    mean = mean / weight;
    for (const std::uint32_t i : bins) {
      spread += component_product(all[i].color - mean, all[i].color - mean) * all[i].weight;
    }
  }
  double widest() const { return bins.size() < 2 ? 0 : std::max({spread.x, spread.y, spread.z}); }
};

}  // namespace

void PaletteBuilder::add(const MeshPart& part, const Material& material, std::size_t group) {
  for (const TriangleIndices& corners : part.triangles) {
    const Rgba linear = mean_color(part, corners, material);
    const Vec3 color{to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2])};
    std::uint64_t key = group;
    for (const double channel : {color.x, color.y, color.z}) {
      key = key << 6 | static_cast<std::uint64_t>(std::lround(channel * 63));
    }
    const auto [entry, is_new] = known_.try_emplace(key, bins_.size());
    if (is_new) bins_.push_back({group, color});
    // By size and not by area, so that a wide field does not take every shade from a town.
    bins_[entry->second].weight += std::sqrt(length(area_vector(part, corners))) + 1e-6;
    bin_of_.push_back(entry->second);
  }
}

// The cluster that is most spread along a channel is split at its mean, again and again.
Palette PaletteBuilder::finish(std::size_t max_colors) && {
  Palette palette{.color_index_of = std::move(bin_of_)};
  const std::vector<ColorBin> bins = std::move(bins_);
  std::map<std::size_t, std::vector<std::uint32_t>> by_group;
  for (std::uint32_t i = 0; i < bins.size(); ++i) by_group[bins[i].group].push_back(i);
  std::vector<ColorCluster> clusters;
  clusters.reserve(by_group.size());
  for (auto& [group, members] : by_group) clusters.emplace_back(std::move(members), bins);

  while (!clusters.empty() && clusters.size() < max_colors) {
    ColorCluster& widest = *std::ranges::max_element(clusters, {}, &ColorCluster::widest);
    Vec3 axis = widest.spread.x == widest.widest() ? kForward : kLeft;
    if (widest.spread.z == widest.widest()) axis = kUp;
    std::array<std::vector<std::uint32_t>, 2> halves;
    for (const std::uint32_t i : widest.bins) {
      halves[dot(bins[i].color - widest.mean, axis) > 0 ? 1 : 0].push_back(i);
    }
    if (halves[0].empty() || halves[1].empty()) break;
    widest = ColorCluster(std::move(halves[0]), bins);
    clusters.emplace_back(std::move(halves[1]), bins);
  }

  std::vector<std::uint32_t> color_of_bin(bins.size());
  for (const ColorCluster& cluster : clusters) {
    for (const std::uint32_t i : cluster.bins) {
      color_of_bin[i] = static_cast<std::uint32_t>(palette.colors.size());
    }
    palette.colors.push_back({bins[cluster.bins[0]].group, component_min(cluster.mean, {1, 1, 1})});
  }
  for (std::uint32_t& entry : palette.color_index_of) entry = color_of_bin[entry];
  return palette;
}

}  // namespace switchback::gltf
