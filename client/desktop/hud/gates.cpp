#include "client/desktop/hud/gates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/desktop/scene/mesh_builder.h"

namespace switchback::desktop {
namespace {

constexpr Color kSteel{70, 76, 88};
constexpr Color kNext{255, 206, 60};
constexpr Color kMissed{255, 70, 60};
constexpr std::size_t kShownAhead = 3;
constexpr int kSquares = 32;  // along a banner

// In meters.
constexpr double kHeadroom = 6.5;
constexpr double kBannerHeight = 1.6;
constexpr double kMarkerHeight = 2.5;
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

Vec2 direction_of(const Checkpoint& gate) {
  return {std::cos(radians(gate.heading_deg)), std::sin(radians(gate.heading_deg))};
}

// Adds a post at each end of the line, and returns their tops.
std::array<Vec3, 2> add_posts(const World& world, const Checkpoint& gate, double height,
                              Color color, std::vector<MeshInstance>& instances) {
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

void add_gantry(const World& world, const Checkpoint& gate, Scene& scene) {
  const auto [left, right] =
      add_posts(world, gate, kHeadroom + kBannerHeight, kSteel, scene.solids);
  const Vec3 down = kUp * (kBannerHeight / 2);
  scene.solids.push_back(
      stretched(checkered_banner(), left - down, right - down, {0.2, kBannerHeight}, {}));
}

void add_arch(const World& world, const Checkpoint& gate, Color color,
              std::vector<MeshInstance>& instances) {
  const auto [left, right] = add_posts(world, gate, kHeadroom, color, instances);
  instances.push_back(stretched(unit_rod(), left, right, {0.4, 0.4}, color));
}

}  // namespace

void add_gates(const World& world, const Standing* racer, Vec2 at, Scene& scene) {
  const Level& level = world.level();
  if (!level.race) return;
  const std::vector<Checkpoint>& gates = level.race->checkpoints;
  const bool closed = level.find_route(level.race->route)->closed;
  add_gantry(world, gates.front(), scene);
  if (!closed) add_gantry(world, gates.back(), scene);
  if (racer == nullptr || racer->progress.state == RacerState::kFinished) return;

  std::size_t next = racer->progress.next_checkpoint % gates.size();
  if (racer->progress.state == RacerState::kMissedCheckpoint) {
    add_arch(world, gates[next], kMissed, scene.marks);
    return;
  }
  // The server's word is a moment old, so one that is just behind has most likely been passed.
  const auto is_behind = [&](const Checkpoint& gate) {
    return dot(at - gate.at, direction_of(gate)) > 0 && length(at - gate.at) < kJustPassed;
  };
  for (std::size_t i = 0; i < kShownAhead && is_behind(gates[next % gates.size()]); ++i) ++next;
  for (std::size_t i = next; i < next + kShownAhead && (closed || i + 1 < gates.size()); ++i) {
    const std::size_t index = i % gates.size();
    if (index == 0) continue;
    if (i == next) {
      add_arch(world, gates[index], kNext, scene.ghosts);
    } else {
      add_posts(world, gates[index], kMarkerHeight, kNext, scene.ghosts);
    }
  }
}

}  // namespace switchback::desktop
