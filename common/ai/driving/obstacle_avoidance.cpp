#include "common/ai/driving/obstacle_avoidance.h"

#include <algorithm>
#include <span>

#include "common/ai/driving/line_follower.h"
#include "common/level/route_floor.h"

namespace switchback {
namespace {

constexpr double kSideRoom = 0.35;       // m
constexpr double kStandingSpeed = 2;     // m/s
constexpr double kMinApproachSpeed = 2;  // m/s
constexpr double kManeuveringSpeed = 8;  // m/s
constexpr double kMaxSwerve = 2.6;       // radians

using Edge = std::array<Vec2, 2>;

// Keeps the part where dot(normal, point) <= limit, and says if there is any.
bool clip(Edge& edge, Vec2 normal, double limit) {
  const double a = dot(normal, edge[0]) - limit;
  const double b = dot(normal, edge[1]) - limit;
  if (a > 0 && b > 0) return false;
  if (a > 0 || b > 0) edge[a > 0 ? 0 : 1] = mix(edge[0], edge[1], a / (a - b));
  return true;
}

// The least x of an edge within 0 <= x <= length and 0 <= side × y <= width + spread × x.
std::optional<double> first_hit(Edge edge, double length, double side, double width,
                                double spread) {
  if (!clip(edge, {-1, 0}, 0) || !clip(edge, {1, 0}, length) || !clip(edge, {0, -side}, 0) ||
      !clip(edge, {-spread, side}, width)) {
    return std::nullopt;
  }
  return std::min(edge[0].x, edge[1].x);
}

// Where a triangle crosses the frame's level.
std::optional<Edge> slice(const std::array<Vec3, 3>& corners, const Frame& frame) {
  Edge edge;
  std::size_t ends = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 a = frame.to_local(corners[i]);
    const Vec3 b = frame.to_local(corners[(i + 1) % 3]);
    if ((a.z > 0) != (b.z > 0)) edge[ends++] = mix(a, b, a.z / (a.z - b.z)).xy();
  }
  return ends == 2 ? std::optional(edge) : std::nullopt;
}

// The sides of a vehicle, where it will be after a time.
std::array<Edge, 4> sides_of(const Situation& now, const ObservedVehicle& other, double time,
                             const Frame& frame) {
  const Box& box = now.world.spec(other.state->model).chassis;
  Frame body = other.state->body.frame();
  body.origin += other.state->body.velocity * (other.lag + time);
  const auto corner = [&](double x, double y) {
    const Vec2 apart = (body.to_world({x, y, 0}) - frame.origin).xy();
    const Vec2 forward = unit(frame.axes.forward.xy());
    return Vec2{dot(forward, apart), cross(forward, apart)};
  };
  const Vec2 a = corner(box.min.x, box.min.y);
  const Vec2 b = corner(box.max.x, box.min.y);
  const Vec2 c = corner(box.max.x, box.max.y);
  const Vec2 d = corner(box.min.x, box.max.y);
  return {{{a, b}, {b, c}, {c, d}, {d, a}}};
}

// Above what the wheels can climb.
Vec3 probe_point(const Situation& now, Vec2 at, double ground) {
  const double sill = now.spec.rest_height + now.spec.chassis.min.z;
  if (now.spec.domain != MovementDomain::kLand) {
    ground = std::max(ground, now.world.level().water_height_at(at).value_or(ground));
  }
  return {at.x, at.y, ground + std::max(sill, 0.2) + 0.15};
}

SteeringTarget swerved(const Situation& now, SteeringTarget aim, double angle) {
  aim.point = now.at + turned(aim.point - now.at, angle);
  aim.extra_curvature *= saturate(2 - 4 * std::abs(angle));
  return aim;
}

// Whether the vehicle would fit along a straight line, if it faced that way.
bool is_open(const Situation& now, Vec2 way, std::span<const ObservedVehicle* const> near) {
  const double half_width = now.spec.chassis.half_size().y + kSideRoom;
  const Vec2 direction = unit(way);
  const double range = length(way) + now.spec.radius;
  const auto is_walled = [&](double side) {
    const Vec2 from = now.at + left_of(direction) * (side * half_width);
    const Vec2 to = from + direction * range;
    return now.atlas.wall_between(probe_point(now, from, now.ground.height),
                                  probe_point(now, to, now.ground_at(to, now.ground.height).height),
                                  now.time());
  };
  return !is_walled(-1) && !is_walled(1) &&
         std::ranges::none_of(near, [&](const ObservedVehicle* other) {
           const Vec2 apart = position_of(*other) - now.at;
           const double ahead = dot(direction, apart);
           return ahead > 0 && ahead < range &&
                  std::abs(cross(direction, apart)) <
                      half_width + now.world.spec(other->state->model).radius;
         });
}

// 1 if walls leave more room to the left, -1 if to the right, and else 0.
double freer_side(const Situation& now, double range) {
  const Vec3 from = probe_point(now, now.at, now.ground.height);
  for (const double angle : {0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.3}) {
    const auto is_clear = [&](double side) {
      const Vec2 at = now.at + turned(now.course, side * angle) * range;
      const Vec3 to = probe_point(now, at, now.ground_at(at, now.ground.height).height);
      return !now.atlas.wall_between(from, to, now.time());
    };
    const bool left = is_clear(1);
    if (left != is_clear(-1)) return left ? 1 : -1;
    if (left) break;
  }
  return 0;
}

}  // namespace

ObstacleAvoidance::Centerline ObstacleAvoidance::along_arc(Vec2 start, Vec2 heading,
                                                           double curvature, double range) {
  Centerline centerline{start};
  const double link = range / static_cast<double>(centerline.size() - 1);
  for (std::size_t i = 1; i < centerline.size(); ++i) {
    centerline[i] = centerline[i - 1] +
                    turned(heading, curvature * link * (static_cast<double>(i) - 0.5)) * link;
  }
  return centerline;
}

// On a line it probes along that, or it would take the outer barrier of every bend for an obstacle.
ObstacleAvoidance::Centerline ObstacleAvoidance::way_ahead(const Situation& now,
                                                           const SteeringTarget& aim,
                                                           double range) const {
  const double nose = now.spec.chassis.max.x;
  const Vec2 start = now.at + now.forward * nose;
  const auto& [line, along, lane] = aim.line_position;
  if (line == nullptr || now.speed < kManeuveringSpeed / 2 || std::abs(swerve_angle_) > 0.5 ||
      (!line->closed() && along + nose + range > line->length())) {
    const double tightest = std::min({1 / std::max(now.handling.tightest_radius, 1.0), 1.2 / range,
                                      now.cornering / std::max(square(now.speed), 1.0)});
    const double curvature =
        clamp_abs(curvature_for(now, swerved(now, aim, swerve_angle_)), tightest);
    return along_arc(start, turned(now.course, curvature * nose / 2), curvature, range);
  }
  // It gets from where it is to where it aims by the look-ahead point.
  const double reach = length(aim.point - now.at);
  const LinePoint here = line->at(along);
  const double offset = cross(here.direction, now.at - here.at);
  const double aimed = std::sin(swerve_angle_) * reach;
  Centerline centerline{start};
  for (std::size_t i = 1; i < centerline.size(); ++i) {
    const double ahead =
        nose + range * static_cast<double>(i) / static_cast<double>(centerline.size() - 1);
    const LinePoint point = line->at(along + ahead);
    const double wanted = lane_on_road(point, now.spec, lane);
    const double left = mix(offset, wanted + aimed, smoothstep(ahead / (2 * reach)));
    centerline[i] = on_floor(point.at + left_of(point.direction) * left, point.height);
  }
  return centerline;
}

// Each probe also covers the strip between itself and the middle, so no pole slips through the
// pair.
ObstacleAvoidance::ProbeHits ObstacleAvoidance::cast_probes(const Situation& now, double direction,
                                                            const Centerline& centerline,
                                                            ProbeFilter filter) {
  const double half_width = now.spec.chassis.half_size().y;
  double ground = now.ground_at(centerline[0], now.ground.height - 1.5).height;
  Vec3 from = probe_point(now, centerline[0], ground);
  const std::size_t first = direction > 0 ? 0 : 2;
  const auto mark = [&](std::size_t joint, Vec2 along, double width) {
    const Vec2 out = left_of(along) * (direction * width);
    probes_[first].points[joint] = from + Vec3{out.x, out.y, 0};
    probes_[first + 1].points[joint] = from - Vec3{out.x, out.y, 0};
  };
  mark(0, now.forward * direction, half_width);

  ProbeHits found;
  for (std::size_t i = 1; i < centerline.size(); ++i) {
    const Position& end = centerline[i];
    const Vec2 heading = unit(end - centerline[i - 1]);
    const double link = length(end - centerline[i - 1]);
    const double ceiling = end.z.value_or(ground + 0.25 * link + 0.3);
    ground = now.atlas.ground_under(now.world.level(), {end.x, end.y, ceiling}).height;
    const Vec3 to = probe_point(now, end, ground);
    const Vec3 forward = normalized(to - from);
    const Vec3 left{-heading.y, heading.x, 0};
    const Frame frame{from, {forward, left, cross(forward, left)}};
    const double behind = found.range;
    found.range += link;
    const double width = half_width + kSideRoom + spread_ * behind;
    const auto meet = [&](const Edge& edge, double obstacle_speed) {
      for (const std::size_t side : {0U, 1U}) {
        const double way = side == 0 ? 1 : -1;
        const std::optional<double> hit = first_hit(edge, link, way, width, spread_);
        if (!hit) continue;
        found.hits[side] = std::min(found.hits[side].value_or(found.range), behind + *hit);
        const std::optional<double> square_on = first_hit(edge, link, way, half_width, 0);
        if (!square_on || behind + *square_on >= found.room) continue;
        found.room = behind + *square_on;
        found.obstacle_speed = obstacle_speed;
      }
    };
    const Box bounds = Box{from, from}.with(to).grown(width + spread_ * link);
    now.atlas.for_each_wall(bounds, now.time(), [&](const std::array<Vec3, 3>& corners) {
      if (const std::optional<Edge> edge = slice(corners, frame)) meet(*edge, 0);
    });
    for (const ObservedVehicle* other : near_) {
      const Vec2 velocity = other->state->body.velocity.xy();
      if (filter == ProbeFilter::kStoppedVehicles && length(velocity) > kStandingSpeed) continue;
      if (end.z && is_on_other_floor(other->state->body.position.z, ground)) continue;
      const double time = (behind + link / 2) / std::max(std::abs(now.speed), 4.0);
      for (const Edge& edge : sides_of(now, *other, 0.7 * time, frame)) {
        meet(edge, dot(velocity, heading));
      }
    }
    from = to;
    mark(i, heading, width + spread_ * link);
  }
  probes_[first].hit = found.hits[direction > 0 ? 0 : 1];
  probes_[first + 1].hit = found.hits[direction > 0 ? 1 : 0];
  return found;
}

void ObstacleAvoidance::choose_side(const Situation& now, Vec2 way, double range) {
  const double left = ahead_.nearness(0);
  const double right = ahead_.nearness(1);
  if ((left > 0) != (right > 0) && (side_ == 0 || std::abs(swerve_angle_) < 0.3))
    side_ = sign(right - left);
  if (side_ == 0) side_ = freer_side(now, range + 3 * now.spec.radius);
  if (side_ == 0)
    side_ = std::abs(right - left) > 0.02 ? sign(right - left) : sign(cross(now.forward, way));
}

// The swerve builds up as fast as the grip could follow it, and eases once the way is clear.
// Returns the swerve's rate at this moment, which is greater the nearer the hit.
double ObstacleAvoidance::update_swerve(const Situation& now, Vec2 way, double range) {
  // It only faces the wrong way, and turning to its aim will clear whatever it touches.
  if (now.speed < kManeuveringSpeed / 2 && std::abs(turn_between(now.forward, way)) > 0.6 &&
      is_open(now, way, near_)) {
    swerve_angle_ = side_ = 0;
    return 0;
  }
  const double nearness = std::max(ahead_.nearness(0), ahead_.nearness(1));
  const double agility = std::min(now.cornering / std::max(std::abs(now.speed), 1.0), 1.2);
  if (nearness == 0) {
    clear_time_ += now.dt;
    const double easing =
        0.4 * std::max(agility, 0.5) * saturate(now.speed / 4) * (1 + clear_time_ / 2);
    swerve_angle_ = move_toward(swerve_angle_, 0, easing * now.dt);
    if (clear_time_ > 1 && std::abs(swerve_angle_) < 0.1) side_ = 0;
    return 0;
  }
  clear_time_ = 0;
  choose_side(now, way, range);
  const double push = side_ * nearness * agility;
  const double heading = side_ * turn_between(way, now.course);
  if (side_ * swerve_angle_ < std::max(heading, 0.0) + 1) swerve_angle_ += 1.5 * push * now.dt;
  // Slow and close to something, it does not turn toward it at all, wherever the aim may be.
  if (ahead_.room < range && now.speed < kManeuveringSpeed) {
    swerve_angle_ = side_ * std::max(side_ * swerve_angle_, heading);
  }
  swerve_angle_ = clamp_abs(swerve_angle_, kMaxSwerve);
  return push;
}

SteeringTarget ObstacleAvoidance::avoid(const Situation& now, SteeringTarget aim,
                                        ProbeFilter filter) {
  // As long as it takes to react and then to stop, but no farther than the steering holds good.
  const double braking = 0.6 * now.handling.braking(now.ground.friction);
  const auto range_at = [&](double speed) {
    return 1.5 * now.spec.radius + 0.5 * speed +
           std::min(square(speed) / (2 * braking), 1.5 * speed);
  };
  const double range = range_at(std::max(now.speed, 0.0));
  near_.clear();
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 apart = position_of(other) - now.at;
    if (filter == ProbeFilter::kWallsOnly || dot(apart, apart) > square(2 * range + 20)) continue;
    if (now.can_collide_with(*other.state)) near_.push_back(&other);
  }

  const Vec2 tail = now.at + now.forward * now.spec.chassis.min.x;
  ahead_ =
      cast_probes(now, 1, way_ahead(now, aim, std::clamp(aim.probe_limit, 0.3, range)), filter);
  behind_ = cast_probes(
      now, -1, along_arc(tail, now.forward * -1, 0, range_at(std::max(-now.speed, 0.0))), filter);

  const double push = update_swerve(now, aim.point - now.at, range);
  SteeringTarget result = swerved(now, aim, clamp_abs(swerve_angle_ + 0.4 * push, kMaxSwerve));
  result.speed = std::min(aim.speed, kManeuveringSpeed / std::max(std::abs(swerve_angle_), 0.01));
  if (ahead_.room < range) {
    const double room = std::max(ahead_.room - 1 - 0.3 * now.speed, 0.0);
    const double stopping =
        std::sqrt(square(std::max(ahead_.obstacle_speed, 0.0)) + 2 * braking * room);
    result.speed = std::min(result.speed, std::max(stopping, kMinApproachSpeed));
  }
  return result;
}

// Steering to the right takes a reversing tail to the right.
double ObstacleAvoidance::rear_push() const {
  return behind_.range > 0 ? behind_.nearness(1) - behind_.nearness(0) : 0;
}

}  // namespace switchback
