#include "common/sim/physics_version.h"

#include <bit>

#include "common/platform/log.h"
#include "common/sim/world.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr std::uint64_t kSceneHash = 0xefe2f6e5a6111e11;

// Boxes that are thrown at each other go through quads, our trigonometry and Bullet.
std::uint64_t hash_of_scene() {
  World world(std::make_shared<const Level>(
      Level{.surfaces = {{"ground"}}, .terrain = plane_grid({64, 64}, 0.1)}));
  const ModelId box =
      world.add_model({.body = {.mass_kg = 40, .size_m = {1, 1, 1}, .center_of_mass_height_m = 0.4},
                       .kind = bare_body_kind()});
  for (std::uint32_t i = 0; i < 4; ++i) {
    world.apply(Spawn{VehicleId{i + 1}, box, {Vec2{0.3 * i, 0.1 * i}, 1.1 * i, 0.5 * i, 1.2 * i}});
  }
  for (int tick = 0; tick < 45; ++tick) world.step();
  std::uint64_t hash = 0;
  for (const VehicleState& each : world.state().vehicles) {
    for (const double part : {each.body.position.x, each.body.orientation.w, each.body.velocity.z})
      hash = 31 * hash + std::bit_cast<std::uint64_t>(part);
  }
  return hash;
}

}  // namespace

std::uint16_t physics_version() {
  static const int kVersion = [] {
    const std::uint64_t hash = hash_of_scene();
    if (hash == kSceneHash) return kPhysicsVersion;
    log::warning(
        "this build's arithmetic gives other bits than the usual ({:#x}), so it plays only with "
        "builds like it. Its compiler or its Bullet may fuse multiply and add",
        hash);
    return kPhysicsVersion + kPhysicsVersionRange * (1 + static_cast<int>(hash % 251));
  }();
  return static_cast<std::uint16_t>(kVersion);
}

}  // namespace switchback
