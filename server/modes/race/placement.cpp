#include "server/modes/race/placement.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/ai/planar_geometry.h"
#include "common/core/scalar.h"
#include "common/sim/clearance.h"
#include "common/sim/spawn_search.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/course.h"

namespace switchback {
namespace {

constexpr double kTrafficTime = 3;  // s for which others' paths count as taken
constexpr int kMaxPlacingSteps = 20;

// In meters.
constexpr double kClearance = 0.3;
constexpr double kStepBack = 6;
constexpr double kGridStep = 8;  // from each added place to the next
constexpr double kWidestStagger = 3;
constexpr double kVerge = 8;
constexpr double kShoulder = 0.5;

// A chassis from above, and how far it is about to move.
struct Footprint {
  Vec2 center;
  Vec2 forward;
  Vec2 half_size;
  Vec2 path;

  double reach_along(Vec2 axis) const {
    return half_size.x * std::abs(dot(axis, forward)) +
           half_size.y * std::abs(dot(axis, left_of(forward))) + std::abs(dot(axis, path)) / 2;
  }
};

Footprint footprint(const VehicleSpec& spec, Vec2 at, double heading, Vec2 path = {}) {
  const Vec2 forward = direction_of(heading);
  const Vec2 half_size = spec.chassis.half_size().xy() + Vec2{kClearance, kClearance};
  const double offset = (spec.chassis.min.x + spec.chassis.max.x) / 2;
  return {at + forward * offset + path * 0.5, forward, half_size, path};
}

bool overlap(const Footprint& a, const Footprint& b) {
  return std::ranges::all_of(
      std::array{a.forward, left_of(a.forward), b.forward, left_of(b.forward)}, [&](Vec2 axis) {
        return std::abs(dot(axis, a.center - b.center)) < a.reach_along(axis) + b.reach_along(axis);
      });
}

bool is_free(const World& world, const VehicleState& vehicle, const Placement& place,
             const std::set<VehicleId>& leaving = {}) {
  const VehicleSpec& own = world.spec(vehicle.model);
  const Footprint wanted = footprint(own, place.at, place.heading);
  return std::ranges::none_of(world.state().vehicles, [&](const VehicleState& other) {
    const VehicleSpec& spec = world.spec(other.model);
    const Vec2 at = other.body.position.xy();
    const Vec2 path = other.body.velocity.xy() * kTrafficTime;
    const double reach = own.radius + spec.radius + length(path) + 4 * kClearance;
    return length(at - place.at) < reach && other.id != vehicle.id && !leaving.contains(other.id) &&
           overlap(wanted, footprint(spec, at, heading(other.body.orientation), path));
  });
}

// Meters to the side of a track's middle that are free of walls, up to `limit`. 1 is the left.
double room_beside(const World& world, const TrackPoint& point, double side, double limit) {
  constexpr double kBumperHeight = 0.5;
  const auto above_floor = [&](double away) {
    const Position at = point.beside(side * away);
    return Vec3{at.x, at.y, world.ground_height(at).value_or(0) + kBumperHeight};
  };
  const Vec3 edge = above_floor(point.width / 2 + kShoulder);
  Vec3 end = above_floor(limit);
  end.z = std::max(end.z, edge.z);
  const std::optional<double> share = world.cast(edge, end);
  return share ? mix(point.width / 2 + kShoulder, limit, *share) : limit;
}

Placement placement_of(const SpawnPoint& point) {
  return {point.at, wrap_angle(radians(point.heading_deg))};
}

}  // namespace

Grid::Grid(const World& world, const Racetrack& track, std::size_t first)
    : world_(world), track_(track), places_(world.level().course->grid), next_(first) {
  const double ahead = track.gates()[1].station;
  last_station_ = track.nearest(places_.back().at, ahead - track.length(), ahead).station;
}

Placement Grid::take(const VehicleState& vehicle, const std::set<VehicleId>& leaving) {
  const std::string_view kind = kind_name(world_.params(vehicle.model));
  for (const SpawnPoint& kept : places_) {
    if (kept.kind == kind && is_free(world_, vehicle, placement_of(kept), leaving)) {
      return placement_of(kept);
    }
  }
  for (std::size_t index = next_; const std::optional<SpawnPoint> point = place(index); ++index) {
    if (!point->kind.empty() || !suits_ground(world_, vehicle.model, point->at)) continue;
    if (!is_free(world_, vehicle, placement_of(*point), leaving)) continue;
    next_ = index + 1;
    return placement_of(*point);
  }
  return find_spawn(world_, vehicle.model);
}

// Nothing once the grid reaches round to its own front, or off the level.
std::optional<SpawnPoint> Grid::place(std::size_t index) const {
  if (index < places_.size()) return places_[index];
  const std::size_t extra = index - places_.size();
  const double behind = kGridStep * static_cast<double>(extra + 1) - last_station_;
  if (track_.closed() && behind > track_.length() - track_.gates()[1].station) return std::nullopt;
  const TrackPoint middle = track_.point_at(-behind);
  const double side = std::min(middle.width / 4, kWidestStagger) * (index % 2 == 0 ? 1 : -1);
  const SpawnPoint point{middle.beside(side), degrees(middle.heading())};
  return world_.level().terrain.covers(point.at) ? std::optional(point) : std::nullopt;
}

Placement place_on_track(const World& world, const Racetrack& track, const VehicleState& vehicle,
                         double station) {
  for (int step = 0; step < kMaxPlacingSteps; ++step) {
    const TrackPoint point = track.point_at(station - step * kStepBack);
    for (const double side : {0.0, -0.3, 0.3}) {
      const Placement place{point.beside(side * point.width), point.heading()};
      if (world.level().terrain.covers(place.at) && is_free(world, vehicle, place)) return place;
    }
  }
  const TrackPoint point = track.point_at(station);
  return {find_safe_place_near(world, vehicle, point.at).at, point.heading()};
}

std::optional<Placement> place_aside(const World& world, const Racetrack& track,
                                     const VehicleState& vehicle) {
  const double radius = world.spec(vehicle.model).radius;
  const auto nearest = [&](Vec2 at) { return track.nearest(at, -track.length(), track.length()); };
  const auto is_on_track = [&](Vec2 at) {
    const TrackPoint point = nearest(at);
    return length(at - point.at) < point.width / 2 + radius;
  };
  if (!is_on_track(vehicle.body.position.xy())) return std::nullopt;
  const TrackPoint start = nearest(vehicle.body.position.xy());
  for (int step = 0; step < kMaxPlacingSteps; ++step) {
    for (const double side : {-1.0, 1.0}) {
      TrackPoint point = start;
      double away = point.width / 2 + kVerge + radius * (step + 1);
      // It stays inside a barrier, so that it can drive back.
      if (room_beside(world, point, side, away + radius) < away + radius) {
        point = track.point_at(start.station - step * kStepBack);
        away = room_beside(world, point, side, away + radius) - radius;
      }
      const Placement place{point.beside(side * away), point.heading()};
      if (world.level().terrain.covers(place.at) && !is_on_track(place.at) &&
          is_free(world, vehicle, place)) {
        return place;
      }
    }
  }
  return std::nullopt;
}

}  // namespace switchback
