#include "server/modes/traffic/obstacle_index.h"

#include <algorithm>

#include "common/level/route_floor.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kCellSize = 32;        // m
constexpr double kStride = 1;           // m between the places in a lane that are looked at
constexpr double kClearance = 0.3;      // m
constexpr double kOverhead = 3;         // m of height at which another passes over or under
constexpr double kCrossingSeconds = 4;  // how far ahead it gives way

std::int32_t cell_of(double meters) {
  return static_cast<std::int32_t>(std::floor(meters / kCellSize));
}

// How far a vehicle goes in a time, if it is crossing the lane.
double travel_across(const BodyState& body, Vec2 lane, double seconds) {
  const double speed = length(body.velocity.xy());
  if (speed < 1 || std::abs(cross(body.velocity.xy(), lane)) < 0.5 * speed) return 0;
  return body.forward_speed() * std::clamp(seconds, 0.0, kCrossingSeconds);
}

}  // namespace

ObstacleIndex::ObstacleIndex(const World& world) : world_(world) {
  for (const VehicleState& vehicle : world.state().vehicles) {
    const Vec3& at = vehicle.body.position;
    by_cell_.push_back({{cell_of(at.x), cell_of(at.y)}, &vehicle});
    largest_radius_ = std::max(largest_radius_, world.spec(vehicle.model).radius);
  }
  std::ranges::sort(by_cell_);
}

std::vector<const VehicleState*> ObstacleIndex::around(Vec2 at, double radius,
                                                       VehicleId own) const {
  std::vector<const VehicleState*> found;
  const double reach = radius + largest_radius_;
  for (std::int32_t column = cell_of(at.x - reach); column <= cell_of(at.x + reach); ++column) {
    const Cell last{column, cell_of(at.y + reach)};
    auto entry = std::ranges::lower_bound(by_cell_, Cell{column, cell_of(at.y - reach)}, {},
                                          [](const auto& each) { return each.first; });
    for (; entry != by_cell_.end() && entry->first <= last; ++entry) {
      const VehicleState& other = *entry->second;
      const double gap = length(other.body.position.xy() - at) - world_.spec(other.model).radius;
      if (other.id != own && gap < radius) found.push_back(&other);
    }
  }
  return found;
}

std::optional<Blocker> ObstacleIndex::ahead_of(const VehicleState& own, const Lane& lane,
                                               double along, double reach) const {
  const Box& chassis = world_.spec(own.model).chassis;
  const double half_width = chassis.half_size().y + kClearance;
  const Vec3& from = own.body.position;
  const double own_speed = std::max(length(own.body.velocity), 1.0);
  std::vector<const VehicleState*> near =
      around(from.xy(), chassis.max.x + 2 * reach + half_width, own.id);
  std::erase_if(near, [&](const VehicleState* other) {
    const Vec3 away = other->body.position - from;
    return std::abs(away.z) > kOverhead + 0.3 * length(away.xy()) ||
           10 * world_.params(other->model).body.mass_kg < world_.params(own.model).body.mass_kg;
  });
  for (int i = 0; !near.empty() && i * kStride <= reach; ++i) {
    const RailPoint point = lane.line.at(along + chassis.max.x + i * kStride);
    const Vec2 at = point.to_the_right(lane.offset);
    for (const VehicleState* other : near) {
      const BodyState& body = other->body;
      if (is_on_other_floor(body.position.z, lane.line.height_at(point))) continue;
      const VehicleSpec& spec = world_.spec(other->model);
      // One that crosses also takes up what it will pass over before this one is there. Of two that
      // would arrive together, the one with the lower id goes first.
      const double seconds = i * kStride / own_speed + (other->id < own.id ? 0.5 : -0.5);
      const double travel = travel_across(body, point.tangent, seconds);
      if (length(at - body.position.xy()) > spec.radius + half_width + std::abs(travel)) continue;
      const Vec3 local = body.frame().to_local({at.x, at.y, body.position.z});
      if (!spec.chassis.grown(half_width).swept(kForward * travel).contains({local, local}))
        continue;
      return Blocker{other, i * kStride, std::max(0.0, dot(body.velocity.xy(), point.tangent))};
    }
  }
  return std::nullopt;
}

bool ObstacleIndex::is_clear(Vec2 at, double radius, VehicleId own) const {
  return around(at, radius, own).empty();
}

}  // namespace switchback
