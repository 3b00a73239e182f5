#include "common/content/level/surface_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include <iterator>
#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"

namespace switchback {
namespace {

Vec3 rgb(unsigned bits) {
  return {(bits >> 16) / 255.0, ((bits >> 8) & 255) / 255.0, (bits & 255) / 255.0};
}

std::vector<Surface> built_in_surfaces() {
  return {{"asphalt", 1, 0, rgb(0x46484d)},    {"grass", 0.7, 0.03, rgb(0x679644)},
          {"dirt", 0.8, 0.015, rgb(0xa3835a)}, {"mud", 0.45, 0.08, rgb(0x5a432e)},
          {"rock", 0.9, 0, rgb(0x8c8984)},     {"ice", 0.12, 0, rgb(0xcfe6f2)}};
}

// Only a level with a dressed road has these.
std::vector<Surface> dressing_surfaces() {
  return {{"curb-red", 0.9, 0, rgb(0xc8322b)}, {"curb-white", 0.9, 0, rgb(0xeeece4)},
          {"runoff", 0.95, 0, rgb(0x686c73)},  {"gravel", 0.55, 0.15, rgb(0xcdb98c)},
          {"barrier", 0.3, 0, rgb(0xb4b9bf)},  {"steel", 0.5, 0, rgb(0x23262c)},
          {"seats", 0.5, 0, rgb(0x2a5ca8)}};
}

Vec3 color_or(const Vec3& fallback, const std::optional<std::string>& text, const std::string& key,
              std::vector<Problem>& problems) {
  if (!text) return fallback;
  const std::string_view hex = *text;
  unsigned bits = 0;
  if (hex.size() == 7 && hex[0] == '#' &&
      std::from_chars(hex.begin() + 1, hex.end(), bits, 16).ptr == hex.end()) {
    return rgb(bits);
  }
  problems.push_back({key, "must be a color such as \"#679644\", not " + in_quotes(hex)});
  return fallback;
}

void apply(const SurfaceParams& params, Surface& surface, std::vector<Problem>& problems) {
  constexpr std::size_t kMaxNameBytes = 64;
  const std::string key = "surface." + surface.name;
  if (surface.name.size() > kMaxNameBytes) {
    problems.push_back({key, fmt::format("the name is over {} bytes long", kMaxNameBytes)});
  }
  surface.friction = params.friction.value_or(surface.friction);
  surface.rolling_resistance = params.rolling_resistance.value_or(surface.rolling_resistance);
  surface.travel_cost = params.travel_cost;
  surface.soil_modulus = params.soil_modulus_pa_per_m;
  surface.visible = params.visible;
  surface.color = color_or(surface.color, params.color, key + ".color", problems);
}

}  // namespace

SurfaceTable::SurfaceTable(const LevelFile& file, std::vector<Problem>& problems)
    : surfaces_(built_in_surfaces()) {
  if (std::ranges::any_of(file.roads,
                          [](const RoadParams& road) { return road.dressing.has_value(); }))
    std::ranges::move(dressing_surfaces(), std::back_inserter(surfaces_));
  for (const auto& [name, params] : file.surfaces) {
    const auto known = std::ranges::find(surfaces_, name, &Surface::name);
    apply(params, known != surfaces_.end() ? *known : surfaces_.emplace_back(Surface{name}),
          problems);
  }
  const std::string ground =
      file.terrain.surface.value_or(file.terrain.generator ? "grass" : "asphalt");
  std::swap(surfaces_[0], surfaces_[index_of(ground, "terrain.surface", problems)]);

  for (const auto& [name, params] : file.surfaces) {
    const std::string key = fmt::format("surface.{}.paint", name);
    const std::uint8_t index = index_of(name, key, problems);
    map_colors_.push_back({color_or(surfaces_[index].color, params.paint, key, problems), index});
  }
  if (!file.surfaces.contains(ground)) map_colors_.push_back({surfaces_[0].color, 0});
}

std::uint8_t SurfaceTable::index_of(std::string_view name, const std::string& key,
                                    std::vector<Problem>& problems) const {
  const auto found = std::ranges::find(surfaces_, name, &Surface::name);
  if (found != surfaces_.end()) return static_cast<std::uint8_t>(found - surfaces_.begin());
  // Advice can list every surface, for each of 50,000 solids, and a report shows only its first
  // lines.
  if (problems.size() >= FileReport::kMaxReportEntries) {
    problems.push_back({key, "is not a surface"});
    return 0;
  }
  problems.push_back(
      {key, fmt::format("{} is not built in and has no [surface.NAME] table; {}", in_quotes(name),
                        suggest_choice(name, names_of(surfaces_)))});
  return 0;
}

}  // namespace switchback
