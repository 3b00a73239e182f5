#include "common/sim/solver/restitution.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kMinBounceSpeed = 0.5;  // m/s; a slower hit settles
constexpr double kClosedGap = 1e-3;      // m
constexpr int kBouncePasses = 24;

// A contact's two sides, with the lever arms that they had at the start of the tick.
struct ContactSides {
  const ContactManifold& manifold;
  const ContactPoint& point;

  // Of the first against the second, now or else at the start of the tick.
  Vec3 velocity(bool at_start = false) const {
    const auto of = [&](const SimBody& body, const Vec3& at) {
      const Vec3 arm = at - body.frame.origin;
      return at_start ? body.start_velocity + cross(body.start_spin, arm)
                      : body.motion().velocity + cross(body.motion().angular_velocity, arm);
    };
    const Vec3 own = of(*manifold.first, point.on_first);
    if (manifold.second != nullptr) return own - of(*manifold.second, point.on_second);
    return manifold.mover != nullptr ? own - manifold.mover->velocity_at(point.on_second) : own;
  }

  double mass_along(const Vec3& direction) const {
    const auto of = [&](const SimBody* body, const Vec3& at) {
      if (body == nullptr) return 0.0;
      return body->mass_properties().inverse_mass_at(body->frame.to_local(at),
                                                     body->frame.axes.to_local(direction));
    };
    return 1 / (of(manifold.first, point.on_first) + of(manifold.second, point.on_second));
  }

  void push(const Vec3& impulse) const {
    manifold.first->apply_impulse(impulse, point.on_first);
    if (manifold.second != nullptr) manifold.second->apply_impulse(-impulse, point.on_second);
  }

  double closing_speed(bool at_start = false) const {
    return -dot(velocity(at_start), point.normal);
  }
  double room() const { return std::max(point.gap + kAllowedOverlap, 0.0); }
};

}  // namespace

// They hit within the tick, at the speed that v² = u² + 2 a s gives. The speed at either end of the
// tick would lose or add energy, by more as the tick grows.
void Restitution::prepare(ManifoldList& contacts, double dt) {
  bounces_.clear();
  for (const ContactManifold& manifold : contacts.manifolds()) {
    if (manifold.restitution == 0) continue;
    for (const ContactPoint& point :
         contacts.points().subspan(manifold.first_point, manifold.point_count)) {
      const ContactSides sides{manifold, point};
      const double start = sides.closing_speed(true);
      const double squared =
          square(start) + 2 * (sides.closing_speed() - start) / dt * sides.room();
      if (squared > square(kMinBounceSpeed) && sides.closing_speed() > 0)
        bounces_.push_back({&manifold, &point, manifold.restitution * std::sqrt(squared)});
    }
  }
}

void Restitution::apply(double dt) {
  std::erase_if(bounces_, [&](const Bounce& bounce) {
    const ContactSides sides{*bounce.manifold, *bounce.point};
    return bounce.manifold->impulse == 0 || sides.closing_speed() * dt < sides.room() - kClosedGap;
  });
  for (int pass = 0; pass < kBouncePasses; ++pass) {
    for (auto& [manifold, point, speed, impulse, friction] : bounces_) {
      const ContactSides sides{*manifold, *point};
      const Vec3& normal = point->normal;
      const double change =
          std::max((speed + sides.closing_speed()) * sides.mass_along(normal), -impulse);
      impulse += change;
      sides.push(normal * change);

      const Vec3 sliding = sides.velocity() + normal * sides.closing_speed();
      const Vec3 total = clamp_length(friction - sliding * sides.mass_along(normalized(sliding)),
                                      manifold->friction * impulse);
      sides.push(total - friction);
      friction = total;
    }
  }
  for (const Bounce& bounce : bounces_) {
    for (const SimBody* body : {bounce.manifold->first, bounce.manifold->second}) {
      if (body != nullptr) limit_speeds(body->mass_properties(), body->motion());
    }
  }
}

}  // namespace switchback
