#include "common/ai/driving/feelers.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

constexpr int kLinks = 3;             // straight pieces of a probe, which bends with the steering
constexpr double kSideRoom = 0.35;    // m
constexpr double kStandingSpeed = 2;  // m/s
constexpr double kCreepSpeed = 2;     // m/s
constexpr double kManeuveringSpeed = 8;  // m/s
constexpr double kMostVeer = 2.6;        // radians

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
std::optional<double> first_touch(Edge edge, double length, double side, double width,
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
std::array<Edge, 4> sides_of(const Situation& now, const SeenVehicle& other, double time,
                             const Frame& frame) {
  const Box& box = now.world.outline(other.state->model).chassis;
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
  const double sill = now.outline.rest_height + now.outline.chassis.min.z;
  if (now.outline.habitat != Habitat::kLand) {
    ground = std::max(ground, now.world.level().water_height_at(at).value_or(ground));
  }
  return {at.x, at.y, ground + std::max(sill, 0.2) + 0.15};
}

// 1 if walls leave more room to the left, -1 if to the right, and else 0.
double freer_side(const Situation& now, double range) {
  const Vec3 from = probe_point(now, now.at, now.footing.height);
  for (const double angle : {0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.3}) {
    const auto is_clear = [&](double side) {
      const Vec2 at = now.at + turned(now.course, side * angle) * range;
      const Vec3 to = probe_point(now, at, now.footing_at(at, now.footing.height).height);
      return !now.atlas.wall_between(from, to, now.time());
    };
    const bool left = is_clear(1);
    if (left != is_clear(-1)) return left ? 1 : -1;
    if (left) break;
  }
  return 0;
}

}  // namespace

// Each probe also feels the strip between itself and the middle, so no pole slips through the pair.
Feelers::Touch Feelers::feel(const Situation& now, double direction, double curvature, double range,
                             Notice notice) {
  const Box& chassis = now.outline.chassis;
  const double half_width = chassis.half_size().y;
  const double link = range / kLinks;
  const double nose = direction > 0 ? chassis.max.x : chassis.min.x;
  Vec2 heading = direction > 0 ? turned(now.course, curvature * nose / 2) : now.forward * -1;
  const Vec2 start = now.at + now.forward * nose;
  double ground = now.footing_at(start, now.footing.height - 1.5).height;
  Vec3 from = probe_point(now, start, ground);
  const std::size_t first = direction > 0 ? 0 : 2;
  const auto mark = [&](std::size_t joint, Vec2 along, double width) {
    const Vec2 out = left_of(along) * (direction * width);
    probes_[first].joints[joint] = from + Vec3{out.x, out.y, 0};
    probes_[first + 1].joints[joint] = from - Vec3{out.x, out.y, 0};
  };
  mark(0, now.forward * direction, half_width);

  Touch touch{.range = range};
  for (int i = 0; i < kLinks; ++i) {
    heading = turned(heading, curvature * link * (i == 0 ? 0.5 : 1));
    const Vec2 end = from.xy() + heading * link;
    ground = now.footing_at(end, ground + 0.25 * link - 1.7).height;
    const Vec3 to = probe_point(now, end, ground);
    const Vec3 forward = normalized(to - from);
    const Vec3 left{-heading.y, heading.x, 0};
    const Frame frame{from, {forward, left, cross(forward, left)}};
    const double behind = link * i;
    const double width = half_width + kSideRoom + spread_ * behind;
    const auto meet = [&](const Edge& edge, double its_speed) {
      for (const std::size_t side : {0U, 1U}) {
        const double way = side == 0 ? 1 : -1;
        const std::optional<double> hit = first_touch(edge, link, way, width, spread_);
        if (!hit) continue;
        touch.hits[side] = std::min(touch.hits[side].value_or(range), behind + *hit);
        const std::optional<double> square_on = first_touch(edge, link, way, half_width, 0);
        if (!square_on || behind + *square_on >= touch.room) continue;
        touch.room = behind + *square_on;
        touch.its_speed = its_speed;
      }
    };
    const Box bounds = Box{from, from}.with(to).grown(width + spread_ * link);
    now.atlas.for_each_wall(bounds, now.time(), [&](const std::array<Vec3, 3>& corners) {
      if (const std::optional<Edge> edge = slice(corners, frame)) meet(*edge, 0);
    });
    for (const SeenVehicle* other : near_) {
      const Vec2 velocity = other->state->body.velocity.xy();
      if (notice == Notice::kStanding && length(velocity) > kStandingSpeed) continue;
      const double time = (behind + link / 2) / std::max(std::abs(now.speed), 4.0);
      for (const Edge& edge : sides_of(now, *other, 0.7 * time, frame)) {
        meet(edge, dot(velocity, heading));
      }
    }
    from = to;
    mark(i + 1, heading, width + spread_ * link);
  }
  probes_[first].hit = touch.hits[direction > 0 ? 0 : 1];
  probes_[first + 1].hit = touch.hits[direction > 0 ? 1 : 0];
  return touch;
}

Aim Feelers::avoid(const Situation& now, Aim aim, Notice notice) {
  // As long as it takes to react and then to stop, but no farther than the steering holds good.
  const double braking = 0.6 * now.handling.braking(now.footing.friction);
  const auto range_at = [&](double speed) {
    return 1.5 * now.outline.radius + 0.5 * speed +
           std::min(square(speed) / (2 * braking), 1.5 * speed);
  };
  const double range = range_at(std::max(now.speed, 0.0));
  near_.clear();
  for (const SeenVehicle& other : now.vehicles) {
    const Vec2 apart = position_of(other) - now.at;
    if (notice == Notice::kNone || dot(apart, apart) > square(2 * range + 20)) continue;
    if (now.may_meet(*other.state)) near_.push_back(&other);
  }

  const Vec2 way = aim.point - now.at;
  const auto veered = [&](double angle) {
    Aim turned_aside = aim;
    turned_aside.point = now.at + turned(way, angle);
    turned_aside.bend *= saturate(1 - 3 * std::abs(angle));
    return turned_aside;
  };
  const double tightest = std::min({1 / std::max(now.handling.tightest_radius, 1.0), 1.2 / range,
                                    now.grip / std::max(square(now.speed), 1.0)});
  const double curvature = clamp_abs(curvature_for(now, veered(veer_)), tightest);
  ahead_ = feel(now, 1, curvature, std::clamp(aim.clear_for, 0.3, range), notice);
  behind_ = feel(now, -1, 0, range_at(std::max(-now.speed, 0.0)), notice);

  const double left = ahead_.nearness(0);
  const double right = ahead_.nearness(1);
  const double nearness = std::max(left, right);
  clear_time_ = nearness > 0 ? 0 : clear_time_ + now.step;
  if (clear_time_ > 1 && std::abs(veer_) < 0.1) side_ = 0;
  if ((left > 0) != (right > 0) && (side_ == 0 || std::abs(veer_) < 0.3))
    side_ = sign(right - left);
  if (nearness > 0 && side_ == 0) side_ = freer_side(now, range + 3 * now.outline.radius);
  if (nearness > 0 && side_ == 0) {
    side_ = std::abs(right - left) > 0.02 ? sign(right - left) : sign(cross(now.forward, way));
  }

  // The swerve builds up as fast as the grip could follow it, and eases once the way is clear.
  const double agility = std::min(now.grip / std::max(std::abs(now.speed), 1.0), 1.2);
  const double push = side_ * nearness * agility;
  const double easing = 0.4 * std::max(agility, 0.5) * saturate(now.speed / 4);
  veer_ = nearness > 0 ? veer_ + 1.5 * push * now.step : move_toward(veer_, 0, easing * now.step);
  // Slow and close to something, it does not turn toward it at all, wherever the aim may be.
  if (ahead_.room < range && now.speed < kManeuveringSpeed) {
    veer_ = side_ * std::max(side_ * veer_, side_ * turn_between(way, now.course));
  }
  veer_ = clamp_abs(veer_, kMostVeer);
  Aim result = veered(clamp_abs(veer_ + 0.4 * push, kMostVeer));
  if (ahead_.room < range) {
    const double room = std::max(ahead_.room - 1 - 0.3 * now.speed, 0.0);
    const double stopping = std::sqrt(square(std::max(ahead_.its_speed, 0.0)) + 2 * braking * room);
    result.speed = std::min(aim.speed, std::max(stopping, kCreepSpeed));
  }
  return result;
}

// Steering to the right takes a reversing tail to the right.
double Feelers::rear_push() const {
  return behind_.range > 0 ? behind_.nearness(1) - behind_.nearness(0) : 0;
}

}  // namespace switchback
