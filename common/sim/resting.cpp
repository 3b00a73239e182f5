// Of all impulses at the bearing points that take away a body's momentum, the least have the form
// mean + b × d, with d measured from the points' centroid. If each lies within its cone of
// friction, then standing still solves the contacts exactly.
#include "common/sim/resting.h"

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kRestingSpeed = 0.02;  // m/s and rad/s, above which it does not try
constexpr double kBearing = 1e-4;       // m either side of the allowed overlap

// The b for which the sum of d × (b × d) is `moment`. Nothing if the points lie in a line.
std::optional<Vec3> spread(std::span<const Vec3> arms, const Vec3& moment) {
  Vec3 x;
  Vec3 y;
  Vec3 z;
  for (const Vec3& d : arms) {
    x += kForward * dot(d, d) - d * d.x;
    y += kLeft * dot(d, d) - d * d.y;
    z += kUp * dot(d, d) - d * d.z;
  }
  const double volume = dot(x, cross(y, z));
  const double size = x.x + y.y + z.z;
  if (volume <= 1e-6 * size * size * size) return std::nullopt;
  return Vec3{dot(moment, cross(y, z)), dot(moment, cross(z, x)), dot(moment, cross(x, y))} /
         volume;
}

}  // namespace

bool hold_still(Touch& touch, std::span<const ContactPoint> points) {
  Actor& actor = *touch.first;
  if (touch.second != nullptr || touch.mover != nullptr ||
      length_squared(actor.start_velocity) + length_squared(actor.start_spin) >
          square(kRestingSpeed)) {
    return false;
  }
  InlineVector<Vec3, kMostPointsInATouch> arms;
  InlineVector<const ContactPoint*, kMostPointsInATouch> bearing;
  Vec3 centroid;
  for (const ContactPoint& point : points.subspan(touch.first_point, touch.point_count)) {
    if (point.gap + kAllowedOverlap < -kBearing) return false;  // it must be pushed out
    if (point.gap + kAllowedOverlap > kBearing) continue;
    bearing.push_back(&point);
    centroid += arms.emplace_back(point.on_first - actor.frame.origin);
  }
  if (arms.size() < 3) return false;
  const auto count = static_cast<double>(arms.size());
  centroid = centroid / count;
  for (Vec3& arm : arms) arm -= centroid;

  BodyState& body = actor.state->body;
  const BodyModel& model = actor.model->vehicle.body();
  const Basis& axes = actor.frame.axes;
  const Vec3 push = -body.velocity * model.mass;
  const Vec3 twist = -axes.to_world(times(axes.to_local(body.angular_velocity), model.inertia));
  const std::optional<Vec3> tilt = spread(arms, twist - cross(centroid, push));
  if (!tilt) return false;

  Touch held = touch;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const ContactPoint& point = *bearing[i];
    const Vec3 impulse = push / count + cross(*tilt, arms[i]);
    const double pressing = dot(impulse, point.normal);
    if (pressing <= 0 ||
        length_squared(impulse - point.normal * pressing) > square(touch.friction * pressing)) {
      return false;
    }
    held.add_impulse(point, pressing, -body.velocity_at(point.on_first));
  }
  touch = held;
  body.velocity = body.angular_velocity = {};
  actor.touched = true;
  return true;
}

}  // namespace switchback
