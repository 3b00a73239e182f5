// The widgets that stand in the world.
#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/hud/ghosts.h"
#include "client/desktop/hud/hud.h"
#include "client/visuals/mesh_builder.h"

namespace switchback::desktop {
namespace {

constexpr Color kSteel{70, 76, 88};
constexpr std::size_t kShownAhead = 3;
constexpr int kSquares = 32;  // along a banner

// In meters.
constexpr double kHeadroom = 6.5;
constexpr double kBannerHeight = 1.6;
constexpr double kPoleHeight = 2.5;
constexpr double kJustPassed = 40;

// For `stretched`: two rows of squares.
const SharedMesh& checkered_banner() {
  static const SharedMesh kBanner = [] {
    MeshBuilder banner;
    for (int i = 0; i < 2 * kSquares; ++i) {
      const int column = i / 2;
      const Vec3 corner{static_cast<double>(column) / kSquares, -0.5, -0.5 * (i % 2)};
      const Color color = (column + i) % 2 == 0 ? Color{245, 245, 240} : Color{20, 20, 24};
      banner.box(corner, corner + Vec3{1.0 / kSquares, 1, 0.5}, {.color = color, .glow = 50});
    }
    return banner.finish();
  }();
  return kBanner;
}

Vec2 direction_of(const hud::Gate& gate) {
  return {std::cos(radians(gate.heading_deg)), std::sin(radians(gate.heading_deg))};
}

// Adds a post at each end of the line, and returns their tops.
std::array<Vec3, 2> add_posts(const World& world, const hud::Gate& gate, double height, Color color,
                              std::vector<MeshInstance>& instances) {
  const Vec2 ahead = direction_of(gate);
  const Vec2 half = Vec2{-ahead.y, ahead.x} * (gate.width / 2);
  const double road = world.floor_height({gate.at, radians(gate.heading_deg)}).value_or(0);
  std::array<Vec3, 2> tops;
  for (std::size_t side = 0; side < tops.size(); ++side) {
    const Vec2 at = side == 0 ? gate.at + half : gate.at - half;
    const double foot = std::min(road, world.level().terrain.height_at(at));
    tops[side] = {at.x, at.y, road + height};
    instances.push_back(stretched(unit_rod(), {at.x, at.y, foot}, tops[side], {0.4, 0.4}, color));
  }
  return tops;
}

void add_gantry(const World& world, const hud::Gate& gate, Scene& scene) {
  const auto [left, right] =
      add_posts(world, gate, kHeadroom + kBannerHeight, kSteel, scene.solids);
  const Vec3 down = kUp * (kBannerHeight / 2);
  scene.solids.push_back(
      stretched(checkered_banner(), left - down, right - down, {0.2, kBannerHeight}, {}));
}

void add_arch(const World& world, const hud::Gate& gate, std::vector<MeshInstance>& instances) {
  const Color color = widget_color(gate.color);
  const auto [left, right] = add_posts(world, gate, kHeadroom, color, instances);
  instances.push_back(stretched(unit_rod(), left, right, {0.4, 0.4}, color));
}

void add_next_gates(const World& world, std::span<const hud::Gate> gates, Vec2 at, Scene& scene) {
  // The server's list is a moment old, so a gate that is just behind has most likely been passed.
  const auto is_behind = [&](const hud::Gate& gate) {
    return dot(at - gate.at, direction_of(gate)) > 0 && length(at - gate.at) < kJustPassed;
  };
  std::size_t next = 0;
  while (next < std::min(kShownAhead, gates.size()) && is_behind(gates[next])) ++next;
  for (std::size_t i = next; i < std::min(next + kShownAhead, gates.size()); ++i) {
    if (gates[i].checkered) continue;
    if (i == next) {
      add_arch(world, gates[i], scene.ghosts);
    } else {
      add_posts(world, gates[i], kPoleHeight, widget_color(gates[i].color), scene.ghosts);
    }
  }
}

void add_zone(const World& world, const hud::Zone& zone, Scene& scene) {
  constexpr int kPoles = 24;
  for (int i = 0; i < kPoles; ++i) {
    const double angle = 2 * kPi * i / kPoles;
    const Vec2 at = zone.area.center + Vec2{std::cos(angle), std::sin(angle)} * zone.area.radius;
    const Vec3 foot{at.x, at.y, world.ground_height(at).value_or(0)};
    scene.solids.push_back(stretched(unit_rod(), foot, foot + kUp * kPoleHeight, {0.25, 0.25},
                                     widget_color(zone.color)));
  }
}

}  // namespace

void add_zones_and_gates(const HudFrame& frame, Scene& scene) {
  for (const hud::Zone& zone : frame.values.all<hud::Zone>()) add_zone(frame.world, zone, scene);
  for (const hud::Gate& gate : frame.values.all<hud::Gate>()) {
    gate.checkered ? add_gantry(frame.world, gate, scene)
                   : add_arch(frame.world, gate, scene.marks);
  }
  if (const auto next = frame.values.one<hud::NextGates>())
    add_next_gates(frame.world, next->gates, frame.viewer_position(), scene);
  add_see_through_vehicles(frame, scene);
}

}  // namespace switchback::desktop
