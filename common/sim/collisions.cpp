#include "common/sim/collisions.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kSamePoint = 0.02;  // m

bool alike(const ContactPoint& a, const ContactPoint& b) {
  return length_squared(a.on_first - b.on_first) < kSamePoint * kSamePoint &&
         dot(a.normal, b.normal) > 0.999;
}

// Drops repeats, and past the limit the widest gaps. Returns how many are left at the front.
std::size_t thin_out(std::span<ContactPoint> points) {
  std::size_t kept = 0;
  for (const ContactPoint& point : points) {
    const auto front = points.first(kept);
    auto rival =
        std::ranges::find_if(front, [&](const auto& other) { return alike(point, other); });
    if (rival == front.end() && kept < kMostPointsInATouch) {
      points[kept++] = point;
      continue;
    }
    if (rival == front.end()) rival = std::ranges::max_element(front, {}, &ContactPoint::gap);
    if (point.gap < rival->gap) *rival = point;
  }
  return kept;
}

}  // namespace

void Touch::record(std::span<const ContactPoint> all_points, const Impulses& impulses) {
  for (std::uint32_t i = 0; i < point_count; ++i) {
    if (impulses[i] <= 0) continue;
    const ContactPoint& point = all_points[first_point + i];
    Vec3 closing = -first->state->body.velocity_at(point.on_first);
    if (second != nullptr) closing += second->state->body.velocity_at(point.on_second);
    if (mover != nullptr) closing += mover->velocity_at(point.on_second);
    closing_speed = std::max(closing_speed, dot(closing, point.normal));
    impulse += impulses[i];
    center = mix(center, point.on_second, impulses[i] / impulse);
    normal = mix(normal, point.normal, impulses[i] / impulse);
  }
  if (impulse == 0) return;
  for (Actor* actor : {first, second}) {
    if (actor != nullptr) (link ? actor->outcome.stopped_hard : actor->touched) = true;
  }
}

void Collisions::clear() {
  points_.clear();
  touches_.clear();
}

void Collisions::add(Touch touch, std::span<ContactPoint> points) {
  if (points.empty()) return;
  const std::span<const ContactPoint> kept = points.first(thin_out(points));
  touch.first_point = static_cast<std::uint32_t>(points_.size());
  touch.point_count = static_cast<std::uint32_t>(kept.size());
  touches_.push_back(touch);
  points_.insert(points_.end(), kept.begin(), kept.end());
}

void Collisions::add_joint(Actor& first, Actor& second, const Joint& joint) {
  if (joint.empty()) return;
  touches_.push_back({.first = &first, .second = &second, .joint = &joint});
  first.outcome.stopped_hard = second.outcome.stopped_hard = true;
}

void Collisions::append(const Collisions& more) {
  for (const Touch& touch : more.touches_) {
    touches_.emplace_back(touch).first_point += static_cast<std::uint32_t>(points_.size());
  }
  points_.insert(points_.end(), more.points_.begin(), more.points_.end());
}

}  // namespace switchback
