#include "common/sim/spawn_search.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/level/compiled_level.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kGoodSlope = 0.12;   // meters a meter
constexpr double kGoodBump = 0.15;    // meters off a plane
constexpr double kMinWaterDepth = 1;  // m
constexpr double kEdgeRoom = 4;       // radii from the level's edge
constexpr double kTrafficTime = 1;    // s for which others' paths count as taken
constexpr double kUnsuitablePenalty = 100;
constexpr double kOtherFloorPenalty = 25;
constexpr double kMaxRise = 1.5;   // m, within one floor
constexpr double kSideRoom = 0.3;  // m, in a tunnel or on a bridge
constexpr int kMaxCandidates = 20000;

// What a search looks for.
struct SearchArea {
  Position center;
  // In a tunnel or on a bridge. Elsewhere, a vehicle is given room to face any way.
  bool is_confined = false;
  Vec2 ahead;  // half of the length and of the width that it needs
  Vec2 left;

  Vec2 offset(double along, double across) const { return ahead * along + left * across; }
};

// Looks for a place for one vehicle.
class SpawnSearch {
 public:
  SpawnSearch(const World& world, ModelId model, VehicleId own)
      : world_(world),
        radius_(world.spec(model).radius),
        height_(world.spec(model).rest_height + world.spec(model).chassis.max.z),
        half_width_(world.spec(model).chassis.half_size().y),
        domain_(world.spec(model).domain),
        own_(own) {}

  bool is_free(Vec2 at) const {
    const std::vector<VehicleState>& vehicles = world_.state().vehicles;
    for (std::size_t i = 0; i < vehicles.size(); ++i) {
      const std::size_t index = (last_blocker_ + i) % vehicles.size();
      const VehicleState& other = vehicles[index];
      const Vec2 offset = at - other.body.position.xy();
      const Vec2 path = other.body.velocity.xy() * kTrafficTime;
      const double room = radius_ + world_.spec(other.model).radius;
      const Vec2 miss = offset - path * saturate(dot(offset, path) / (dot(path, path) + 1e-9));
      if (dot(miss, miss) >= room * room || other.id == own_ || other.intangible ||
          !world_.spec(other.model).is_solid)
        continue;
      last_blocker_ = index;
      return false;
    }
    return true;
  }

  double depth_at(const Position& at) const {
    const double ground = world_.ground_height(at).value_or(kMaxLevelHeight);
    return world_.level().water_height_at(at).value_or(ground) - ground;
  }

  bool suits(const Position& at) const {
    if (domain_ == MovementDomain::kWater) return depth_at(at) > kMinWaterDepth;
    return domain_ == MovementDomain::kLandAndWater || depth_at(at) <= 0;
  }

  // The nearest good place on a spiral around `center`, on its floor if it has one, or else the
  // best that was free.
  Position search(Position center, double heading) const {
    const Vec2 inside = world_.level().terrain.size() * 0.5;
    const Vec2 reach{std::max(inside.x - kEdgeRoom * radius_, inside.x / 2),
                     std::max(inside.y - kEdgeRoom * radius_, inside.y / 2)};
    center = center.moved_to({clamp_abs(center.x, reach.x), clamp_abs(center.y, reach.y)});
    const SearchArea area = area_around(center, heading);
    center = area.center;
    Position best = center;
    double best_score = Box::kFar;
    for (int i = 0; i < kMaxCandidates; ++i) {
      // Vogel's spiral covers the plane evenly, in order of distance.
      const trig::SinCos turn = trig::sin_cos(i * (kPi * (3 - std::sqrt(5.0))));
      const double spacing = area.is_confined ? std::min(0.25 + i / 800.0, 1.5) : 1.5;
      const double away = spacing * radius_ * std::sqrt(i);
      if (away > 2 * length(reach)) break;
      const Position at = center.moved_to(center + Vec2{turn.cos, turn.sin} * away);
      if (std::abs(at.x) > reach.x || std::abs(at.y) > reach.y) continue;
      // Distance is a penalty too, so that rough country does not send a vehicle far away.
      const double detour = i / 400.0;
      if (detour + 1 >= best_score) break;
      if (area.is_confined && !is_free(at)) continue;
      const double penalty = penalty_at(area, at);
      const double score = penalty + detour;
      if (score >= best_score || !is_free(at)) continue;
      best = at;
      best_score = score;
      if (penalty <= 1) break;
    }
    return {best, world_.ground_height(best)};
  }

 private:
  SearchArea area_around(const Position& center, double heading) const {
    SearchArea area{.center = center, .ahead = {radius_, 0}, .left = {0, radius_}};
    if (!center.z) return area;
    const double floor = world_.ground_height(center).value_or(0);
    area.center.z = floor + kMaxRise;
    area.is_confined = world_.ground_height(center.xy()) > floor ||
                       floor > world_.level().terrain.height_at(center) + kMaxRise;
    if (!area.is_confined) return area;
    const trig::SinCos turn = trig::sin_cos(heading);
    area.ahead = Vec2{turn.cos, turn.sin} * radius_;
    area.left = Vec2{-turn.sin, turn.cos} * (half_width_ + kSideRoom);
    return area;
  }

  // Whether a place is on the floor of the center, with no wall between them.
  bool adjoins(const SearchArea& area, const Position& at, double floor) const {
    if (!at.z) return true;
    if (!area.is_confined)
      return floor <= std::max(*at.z, world_.level().terrain.height_at(at) + kMaxRise);
    const Vec3 from{area.center.x, area.center.y, *at.z - kMaxRise / 2};
    const Vec3 to{at.x, at.y, floor + kMaxRise / 2};
    return std::abs(to.z - from.z) < kMaxRise && !world_.cast(from, to);
  }

  bool is_cramped(const SearchArea& area, const Position& at, double floor) const {
    const Vec3 middle{at.x, at.y, floor + height_ / 2};
    const auto meets_wall = [&](Vec2 corner) {
      const Vec2 out = area.offset(corner.x, corner.y);
      return world_.cast(middle, middle + Vec3{out.x, out.y, 0}).has_value();
    };
    return world_.cast(middle, middle + kUp * (height_ / 2)) ||
           world_.compiled_level()->has_plant_in(
               Box::around(middle, {radius_, radius_, height_ / 2})) ||
           (area.is_confined &&
            std::ranges::any_of(std::array<Vec2, 4>{{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}},
                                meets_wall));
  }

  // At most 1 for level, even and dry ground, or for a water vehicle, open water.
  double penalty_at(const SearchArea& area, const Position& at) const {
    if (domain_ == MovementDomain::kWater && !world_.level().waters.empty()) {
      const auto afloat = [&](Vec2 side) { return suits(at.moved_to(at + side * (2 * radius_))); };
      const bool open =
          std::ranges::all_of(std::array<Vec2, 5>{{{}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}}, afloat);
      return open ? 0 : kUnsuitablePenalty;
    }
    const double middle = world_.ground_height(at).value_or(0);
    const auto height = [&](double along, double across) {
      const Position point{at + area.offset(along, across), middle + kMaxRise};
      return world_.ground_height(point).value_or(-kMaxLevelHeight);
    };
    const Vec2 rise{(height(1, 0) - height(-1, 0)) / 2, (height(0, 1) - height(0, -1)) / 2};
    double bump = 0;
    for (const double along : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
      for (const double across : {-0.8, -0.4, 0.0, 0.4, 0.8}) {
        bump =
            std::max(bump, std::abs(height(along, across) - middle - dot(rise, {along, across})));
      }
    }
    const double slope = length(Vec2{rise.x / length(area.ahead), rise.y / length(area.left)});
    return std::max(slope / kGoodSlope, bump / kGoodBump) +
           (depth_at(at) > 0 || is_cramped(area, at, middle) ? kUnsuitablePenalty : 0) +
           (adjoins(area, at, middle) ? 0 : kOtherFloorPenalty);
  }

  const World& world_;
  double radius_;
  double height_;
  double half_width_;
  MovementDomain domain_;
  VehicleId own_;
  // Spawn points fill in order, so the next one is likely taken by the next vehicle.
  mutable std::size_t last_blocker_ = 0;
};

}  // namespace

Placement find_spawn(const World& world, ModelId model) {
  const SpawnSearch search(world, model, kNoVehicle);
  const Level& level = world.level();
  std::vector<const SpawnPoint*> fitting;
  for (const std::string_view kind : {kind_name(world.params(model)), std::string_view()}) {
    for (const SpawnPoint& spawn : level.spawns) {
      if (spawn.kind != kind || (kind.empty() && !search.suits(spawn.at))) continue;
      if (search.is_free(spawn.at)) return {spawn.at, wrap_angle(radians(spawn.heading_deg))};
      fitting.push_back(&spawn);
    }
  }
  // A crowd gathers around each of the spawn points in turn.
  SpawnPoint near;
  if (!fitting.empty()) {
    near = *fitting[world.state().vehicles.size() % fitting.size()];
  } else if (world.spec(model).domain == MovementDomain::kWater && !level.waters.empty()) {
    near.at = level.waters.front().center;
  }
  const Placement around{near.at, wrap_angle(radians(near.heading_deg))};
  return {search.search({around.at, world.floor_height(around)}, around.heading), around.heading};
}

Placement find_safe_place(const World& world, const VehicleState& vehicle) {
  Position from = under(vehicle.body.position);
  const bool left = !world.level().terrain.covers(from);
  if (left || from.z < world.level().terrain.height_at(from)) from.z.reset();
  const double facing = heading(vehicle.body.orientation);
  const Position at = SpawnSearch(world, vehicle.model, vehicle.id).search(from, facing);
  // One that drove off the edge would only do so again.
  return {at, left ? trig::atan2(-at.y, -at.x) : facing};
}

std::vector<Command> respawn_fallen_and_reset(World& world, std::span<const Command> applied) {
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
