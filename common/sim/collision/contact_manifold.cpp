#include "common/sim/collision/contact_manifold.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kImpactSpeed = 1;   // m/s
constexpr double kSamePoint = 0.02;  // m

bool are_duplicates(const ContactPoint& a, const ContactPoint& b) {
  return length_squared(a.on_first - b.on_first) < kSamePoint * kSamePoint &&
         dot(a.normal, b.normal) > 0.999;
}

// Drops repeats, and past the limit the widest gaps. Returns how many are left at the front.
std::size_t reduce_points(std::span<ContactPoint> points) {
  std::size_t kept = 0;
  for (const ContactPoint& point : points) {
    const auto front = points.first(kept);
    auto rival = std::ranges::find_if(
        front, [&](const auto& other) { return are_duplicates(point, other); });
    if (rival == front.end() && kept < kMaxManifoldPoints) {
      points[kept++] = point;
      continue;
    }
    if (rival == front.end()) rival = std::ranges::max_element(front, {}, &ContactPoint::gap);
    if (point.gap < rival->gap) *rival = point;
  }
  return kept;
}

}  // namespace

Vec3 ContactManifold::relative_velocity() const {
  const auto velocity_of = [&](const SimBody* body) {
    return body->start_velocity + cross(body->start_spin, center - body->frame.origin);
  };
  if (second != nullptr) return velocity_of(first) - velocity_of(second);
  return velocity_of(first) - (mover != nullptr ? mover->velocity_at(center) : Vec3{});
}

bool ContactManifold::is_impact() const {
  if (closing_speed < kImpactSpeed || is_joint()) return false;
  // An attachment that only presses is given a speed in every tick, and so is its load.
  const auto is_actuated = [](const SimBody* body) {
    return body != nullptr && (body->is_attachment || body->seated_attachments > 0);
  };
  return (!is_actuated(first) && !is_actuated(second)) ||
         -dot(relative_velocity(), normal) >= kImpactSpeed;
}

void ContactManifold::record_impulses(std::span<const ContactPoint> all_points,
                                      const Impulses& impulses) {
  for (std::uint32_t i = 0; i < point_count; ++i) {
    if (impulses[i] <= 0) continue;
    const ContactPoint& point = all_points[first_point + i];
    Vec3 closing = -first->motion().velocity_at(point.on_first);
    if (second != nullptr) closing += second->motion().velocity_at(point.on_second);
    if (mover != nullptr) closing += mover->velocity_at(point.on_second);
    closing_speed = std::max(closing_speed, dot(closing, point.normal));
    impulse += impulses[i];
    center = mix(center, point.on_second, impulses[i] / impulse);
    normal = mix(normal, point.normal, impulses[i] / impulse);
  }
  if (impulse == 0) return;
  for (SimBody* body : {first, second}) {
    if (body != nullptr) (is_joint() ? body->outcome.stopped_hard : body->touched) = true;
  }
}

void ManifoldList::clear() {
  points_.clear();
  manifolds_.clear();
}

void ManifoldList::add(ContactManifold manifold, std::span<ContactPoint> points) {
  if (points.empty()) return;
  const std::span<const ContactPoint> kept = points.first(reduce_points(points));
  manifold.first_point = static_cast<std::uint32_t>(points_.size());
  manifold.point_count = static_cast<std::uint32_t>(kept.size());
  manifolds_.push_back(manifold);
  points_.insert(points_.end(), kept.begin(), kept.end());
}

void ManifoldList::add_joint(SimBody& first, SimBody& second, const Joint& joint) {
  if (joint.empty()) return;
  manifolds_.push_back(
      {.first = &first, .second = &second, .type = ConstraintType::kJointRows, .joint = &joint});
  first.outcome.stopped_hard = second.outcome.stopped_hard = true;
}

void ManifoldList::append(const ManifoldList& more) {
  for (const ContactManifold& manifold : more.manifolds_) {
    manifolds_.emplace_back(manifold).first_point += static_cast<std::uint32_t>(points_.size());
  }
  points_.insert(points_.end(), more.points_.begin(), more.points_.end());
}

}  // namespace switchback
