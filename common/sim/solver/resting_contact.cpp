// Of all impulses at the bearing points that take away a body's momentum, the least have the form
// weight × (mean + b × d), with d measured from the points' weighted centroid. If each lies within
// its cone of friction, then standing still solves the contacts exactly. Weighting each point by
// the load that it got in the last try shares the friction as the load is shared.
#include "common/sim/solver/resting_contact.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kSettlingSpeed = 0.05;     // m/s and rad/s, above which it does not try
constexpr double kSupportTolerance = 1e-4;  // m either side of the allowed overlap
constexpr int kTries = 4;

struct Support {
  const ContactPoint* point;
  Vec3 arm;  // from the center of mass
  double weight = 1;
  Vec3 impulse;
};
using Supports = InlineVector<Support, kMaxManifoldPoints>;

// Returns false if the points that have weight lie in a line.
bool distribute_impulse(const Vec3& push, const Vec3& twist, Supports& supports) {
  double total = 0;
  Vec3 centroid;
  for (const Support& each : supports) {
    total += each.weight;
    centroid += each.arm * each.weight;
  }
  if (total <= 0) return false;
  centroid = centroid / total;
  // The columns of the matrix that takes b to the sum of weight × d × (b × d).
  Vec3 x;
  Vec3 y;
  Vec3 z;
  for (const Support& each : supports) {
    const Vec3 d = each.arm - centroid;
    x += (kForward * dot(d, d) - d * d.x) * each.weight;
    y += (kLeft * dot(d, d) - d * d.y) * each.weight;
    z += (kUp * dot(d, d) - d * d.z) * each.weight;
  }
  const double volume = dot(x, cross(y, z));
  const double size = x.x + y.y + z.z;
  if (volume <= 1e-6 * size * size * size) return false;
  const Vec3 moment = twist - cross(centroid, push);
  const Vec3 b =
      Vec3{dot(moment, cross(y, z)), dot(moment, cross(z, x)), dot(moment, cross(x, y))} / volume;
  for (Support& each : supports) {
    each.impulse = (push / total + cross(b, each.arm - centroid)) * each.weight;
  }
  return true;
}

bool find_impulses(const Vec3& push, const Vec3& twist, double friction, Supports& supports) {
  for (int attempt = 0; attempt < kTries && distribute_impulse(push, twist, supports); ++attempt) {
    bool holds = true;
    for (Support& each : supports) {
      const double pressing = dot(each.impulse, each.point->normal);
      holds &= pressing >= 0 && length_squared(each.impulse - each.point->normal * pressing) <=
                                    square(friction * pressing);
      each.weight = std::max(pressing, 0.0);
    }
    if (holds) return true;
  }
  return false;
}

}  // namespace

bool solve_resting_contact(ContactManifold& manifold, std::span<const ContactPoint> points) {
  SimBody& body = *manifold.first;
  if (manifold.second != nullptr || manifold.mover != nullptr ||
      length_squared(body.start_velocity) + length_squared(body.start_spin) >
          square(kSettlingSpeed)) {
    return false;
  }
  Supports supports;
  for (const ContactPoint& point : points.subspan(manifold.first_point, manifold.point_count)) {
    const double room = point.gap + kAllowedOverlap;
    if (room < -kSupportTolerance) return false;  // it must be pushed out
    if (room <= kSupportTolerance) supports.push_back({&point, point.on_first - body.frame.origin});
  }

  BodyState& motion = body.motion();
  const BodyModel& model = body.mass_properties();
  const Basis& axes = body.frame.axes;
  const Vec3 twist =
      -axes.to_world(component_product(axes.to_local(motion.angular_velocity), model.inertia));
  if (supports.size() < 3 ||
      !find_impulses(-motion.velocity * model.mass, twist, manifold.friction, supports)) {
    return false;
  }
  Impulses impulses{};
  for (const Support& each : supports) {
    impulses[static_cast<std::size_t>(each.point - &points[manifold.first_point])] = each.weight;
  }
  manifold.record_impulses(points, impulses);
  motion.velocity = motion.angular_velocity = {};
  return true;
}

}  // namespace switchback
