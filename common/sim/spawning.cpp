#include "common/sim/spawning.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kGoodSlope = 0.12;  // meters a meter
constexpr double kGoodBump = 0.15;   // meters off a plane
constexpr double kBoatDepth = 1;     // m
constexpr double kEdgeRoom = 4;      // radii from the level's edge
constexpr double kTrafficTime = 1;   // s for which others' paths count as taken
constexpr double kUnsuitable = 100;
constexpr int kMostCandidates = 20000;

// Looks for a place for one vehicle.
class Scout {
 public:
  Scout(const World& world, ModelId model, VehicleId own)
      : world_(world),
        radius_(world.outline(model).radius),
        habitat_(world.outline(model).habitat),
        own_(own) {}

  bool is_free(Vec2 at) const {
    const std::vector<VehicleState>& vehicles = world_.state().vehicles;
    for (std::size_t i = 0; i < vehicles.size(); ++i) {
      const std::size_t index = (last_in_the_way_ + i) % vehicles.size();
      const VehicleState& other = vehicles[index];
      const Vec2 offset = at - other.body.position.xy();
      const Vec2 path = other.body.velocity.xy() * kTrafficTime;
      const double room = radius_ + world_.outline(other.model).radius;
      const Vec2 miss = offset - path * saturate(dot(offset, path) / (dot(path, path) + 1e-9));
      if (dot(miss, miss) >= room * room || other.id == own_) continue;
      last_in_the_way_ = index;
      return false;
    }
    return true;
  }

  double depth_at(Vec2 at) const {
    const double ground = world_.ground_height(at).value_or(kMaxLevelHeight);
    return world_.level().water_height_at(at).value_or(ground) - ground;
  }

  bool suits(Vec2 at) const {
    if (habitat_ == Habitat::kWater) return depth_at(at) > kBoatDepth;
    return habitat_ == Habitat::kLandAndWater || depth_at(at) <= 0;
  }

  // The nearest good place on a spiral around `center`, or else the best that was free.
  Vec2 search(Vec2 center) const {
    const Vec2 inside = world_.level().terrain.size() * 0.5;
    const Vec2 reach{std::max(inside.x - kEdgeRoom * radius_, inside.x / 2),
                     std::max(inside.y - kEdgeRoom * radius_, inside.y / 2)};
    center = {clamp_abs(center.x, reach.x), clamp_abs(center.y, reach.y)};
    Vec2 best = center;
    double least_flaw = Box::kFar;
    for (int i = 0; i < kMostCandidates; ++i) {
      // Vogel's spiral covers the plane evenly, in order of distance.
      const trig::SinCos turn = trig::sin_cos(i * (kPi * (3 - std::sqrt(5.0))));
      const double away = 1.5 * radius_ * std::sqrt(i);
      if (away > 2 * length(reach)) break;
      const Vec2 at = center + Vec2{turn.cos, turn.sin} * away;
      if (std::abs(at.x) > reach.x || std::abs(at.y) > reach.y) continue;
      // Distance is a flaw too, so that rough country does not send a vehicle far away.
      const double detour = i / 400.0;
      if (detour + 1 >= least_flaw) break;
      const double flaw = flaw_at(at);
      const double score = flaw + detour;
      if (score >= least_flaw || !is_free(at)) continue;
      best = at;
      least_flaw = score;
      if (flaw <= 1) break;
    }
    return best;
  }

 private:
  // At most 1 for level, even and dry ground, or for a boat, open water.
  double flaw_at(Vec2 at) const {
    if (habitat_ == Habitat::kWater && !world_.level().waters.empty()) {
      const auto afloat = [&](Vec2 side) { return suits(at + side * (2 * radius_)); };
      const bool open =
          std::ranges::all_of(std::array<Vec2, 5>{{{}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}}, afloat);
      return open ? 0 : kUnsuitable;
    }
    const auto height = [&](double east, double north) {
      const Vec2 point = at + Vec2{east, north} * radius_;
      return world_.ground_height(point).value_or(-kMaxLevelHeight);
    };
    const double middle = height(0, 0);
    const Vec2 rise{(height(1, 0) - height(-1, 0)) / 2, (height(0, 1) - height(0, -1)) / 2};
    double bump = 0;
    for (const double east : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
      for (const double north : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
        bump = std::max(bump, std::abs(height(east, north) - middle - dot(rise, {east, north})));
      }
    }
    return std::max(length(rise) / (radius_ * kGoodSlope), bump / kGoodBump) +
           (depth_at(at) > 0 ? kUnsuitable : 0);
  }

  const World& world_;
  double radius_;
  Habitat habitat_;
  VehicleId own_;
  // Spawn points fill in order, so the next one is likely taken by the next vehicle.
  mutable std::size_t last_in_the_way_ = 0;
};

}  // namespace

Placement find_spawn(const World& world, ModelId model) {
  const Scout scout(world, model, kNoVehicle);
  const Level& level = world.level();
  std::vector<const SpawnPoint*> fitting;
  for (const std::string_view kind : {kind_name(world.params(model)), std::string_view()}) {
    for (const SpawnPoint& spawn : level.spawns) {
      if (spawn.kind != kind || (kind.empty() && !scout.suits(spawn.at))) continue;
      if (scout.is_free(spawn.at)) return {spawn.at, wrap_angle(radians(spawn.heading_deg))};
      fitting.push_back(&spawn);
    }
  }
  // A crowd gathers around each of the spawn points in turn.
  SpawnPoint near;
  if (!fitting.empty()) {
    near = *fitting[world.state().vehicles.size() % fitting.size()];
  } else if (world.outline(model).habitat == Habitat::kWater && !level.waters.empty()) {
    near.at = level.waters.front().center;
  }
  return {scout.search(near.at), wrap_angle(radians(near.heading_deg))};
}

Placement find_safe_place(const World& world, const VehicleState& vehicle) {
  const Vec2 from = vehicle.body.position.xy();
  const Vec2 at = Scout(world, vehicle.model, vehicle.id).search(from);
  // One that drove off the edge would only do so again.
  const bool left = !world.level().terrain.covers(from);
  return {at, left ? trig::atan2(-at.y, -at.x) : heading(vehicle.body.orientation)};
}

std::vector<Command> respawn_strays(World& world, std::span<const Command> applied) {
  std::vector<Command> commands;
  for (const Event& event : world.events()) {
    if (event.type != EventType::kLeftLevel && event.type != EventType::kResetRequested) continue;
    const VehicleState* vehicle = world.find(event.vehicle);
    if (vehicle == nullptr || event.tick != world.tick()) continue;
    const bool placed = std::ranges::any_of(applied, [&](const Command& command) {
      const auto* respawn = std::get_if<Respawn>(&command.change);
      return respawn != nullptr && respawn->vehicle == vehicle->id;
    });
    if (placed) continue;
    commands.push_back({world.tick() + 1, Respawn{vehicle->id, find_safe_place(world, *vehicle)}});
    world.apply(commands.back().change);
  }
  return commands;
}

}  // namespace switchback
