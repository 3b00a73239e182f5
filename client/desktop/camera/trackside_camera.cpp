#include "client/desktop/camera/trackside_camera.h"

#include <algorithm>
#include <cmath>

namespace switchback::desktop {
namespace {

// In meters.
constexpr double kPostSpacing = 110;   // along a course
constexpr double kLeastApproach = 15;  // from a vehicle to the camera that takes it over
constexpr double kPostSetback = 4;     // from the road's edge
constexpr double kLeavingRange = 40;   // at which a vehicle that drives away is handed on
constexpr double kLongestRange = 160;
constexpr double kJumpDistance = 10;  // beyond what the vehicle's speed explains
// In seconds.
constexpr double kShortestShot = 1.5;
constexpr double kLongestHidden = 0.3;
constexpr double kApproachTime = 2.5;  // off a course

constexpr double kFramedRadii = 2.4;  // of the vehicle, from the picture's middle to its top
constexpr double kLongestLens = radians(7);
constexpr double kWidestLens = radians(50);

Vec3 roof_of(const World& world, const VehicleState& vehicle) {
  return vehicle.body.position + kUp * world.spec(vehicle.model).chassis.max.z;
}

Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }

}  // namespace

TracksideCamera::TracksideCamera(const Level& level) {
  if (const Route* route = level.course ? level.find_route(level.course->route) : nullptr)
    track_.emplace(*route);
}

View TracksideCamera::follow(const World& world, const VehicleState& vehicle, double elapsed) {
  if (needs_cut(world, vehicle, elapsed)) {
    eye_ = place(world, vehicle);
    shot_time_ = hidden_time_ = 0;
  }
  subject_ = vehicle.id;
  last_position_ = vehicle.body.position;
  const double framed = kFramedRadii * world.spec(vehicle.model).radius;
  const double lens = 2 * std::atan2(framed, distance(eye_, last_position_));
  return {.eye = looking_at(eye_, last_position_),
          .field_of_view = std::clamp(lens, kLongestLens, kWidestLens)};
}

bool TracksideCamera::needs_cut(const World& world, const VehicleState& vehicle, double elapsed) {
  const BodyState& body = vehicle.body;
  if (vehicle.id != subject_ ||
      distance(body.position, last_position_) > kJumpDistance + length(body.velocity) * elapsed)
    return true;
  shot_time_ += elapsed;
  hidden_time_ = world.cast(eye_, roof_of(world, vehicle)) ? hidden_time_ + elapsed : 0;
  const bool recedes = dot(body.velocity, body.position - eye_) > 0;
  return hidden_time_ > kLongestHidden ||
         (shot_time_ > kShortestShot &&
          distance(eye_, body.position) > (recedes ? kLeavingRange : kLongestRange));
}

auto TracksideCamera::next_on_course(const BodyState& body) const -> std::optional<PassingPoint> {
  if (!track_) return std::nullopt;
  const TrackPoint here = track_->nearest(body.position.xy(), 0, track_->length());
  const bool follows_it = length(here.at - body.position.xy()) < here.width / 2 + kPostSetback &&
                          dot(here.direction, rotate(body.orientation, kForward).xy()) > 0;
  if (!follows_it) return std::nullopt;
  const double spacing = track_->length() / std::ceil(track_->length() / kPostSpacing);
  const double station = spacing * std::ceil((here.station + kLeastApproach) / spacing);
  const TrackPoint post = track_->point_at(station);
  // From the outside of a bend, both the way in and the way out are in view.
  const double bend = cross(track_->point_at(station - kLeavingRange).direction,
                            track_->point_at(station + kLeavingRange).direction);
  return PassingPoint{post.at, left_of(post.direction) * (bend > 0 ? -1 : 1),
                      post.width / 2 + kPostSetback};
}

// The first place that sees the vehicle both now and as it passes: far before near, and low before
// high.
Vec3 TracksideCamera::place(const World& world, const VehicleState& vehicle) const {
  const BodyState& body = vehicle.body;
  const VehicleSpec& spec = world.spec(vehicle.model);
  const Vec3 roof = roof_of(world, vehicle);
  const Vec3 nose = rotate(body.orientation, kForward);
  const Vec2 way =
      normalized(Vec3{body.velocity.x + nose.x, body.velocity.y + nose.y, 0}, kForward).xy();
  const double reach = std::clamp(length(body.velocity) * kApproachTime, kLeastApproach,
                                  kPostSpacing - kLeavingRange);
  std::vector<PassingPoint> points;
  if (const std::optional<PassingPoint> post = next_on_course(body)) points.push_back(*post);
  for (const double share : {1.0, 0.5, 0.2}) {
    points.push_back(
        {body.position.xy() + way * (share * reach), left_of(way), kPostSetback + 2 * spec.radius});
  }

  const Level& level = world.level();
  const double own_ground = level.terrain.height_at(body.position.xy());
  // As high over the ground as the vehicle, which may fly or be on a bridge.
  const auto above = [&](Vec2 at, double height) {
    const double ground = level.terrain.height_at(at);
    const double altitude =
        roof.z - std::max(own_ground, level.water_height_at(roof.xy()).value_or(own_ground));
    return Vec3{at.x, at.y,
                std::max(ground, level.water_height_at(at).value_or(ground)) + altitude + height};
  };
  for (const PassingPoint& point : points) {
    for (const double height : {2.0, 7.0}) {
      for (const double side : {1.0, -1.0}) {
        const Vec3 eye = above(point.at + point.side * (side * point.distance), height);
        if (!world.cast(eye, roof) && !world.cast(eye, above(point.at, 0))) return eye;
      }
    }
  }
  // Hemmed in, as in a tunnel.
  const Vec3 ahead = roof + Vec3{way.x, way.y, 0.03} * kLeastApproach;
  return mix(roof, ahead, 0.9 * world.cast(roof, ahead).value_or(1));
}

}  // namespace switchback::desktop
