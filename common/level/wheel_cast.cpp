#include "common/level/wheel_cast.h"

#include <span>

#include "common/core/inline_vector.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A contact whose normal is nearly square to the suspension cannot lift the wheel.
constexpr double kMinLift = 0.15;
constexpr double kSteepestRim = 1;  // the slope, across the wheel, of a contact on its rim
// A hit is a contact of its own once it stands this far clear of the planes of the others.
constexpr double kOwnContact = 0.002;
constexpr double kMinShare = 1e-3;  // of the highest hit's load

// Seen from above, whether a point is beyond the edge from each corner to the next.
std::array<QuadMask, 3> beyond_edges(const QuadTriangle& corners, const Quad2& point) {
  const Quad2 a = corners[0].xy() - point;
  const Quad2 b = corners[1].xy() - point;
  const Quad2 c = corners[2].xy() - point;
  return {cross(a, b) < -1e-12, cross(b, c) < -1e-12, cross(c, a) < -1e-12};
}

WheelHit choose(const QuadMask& mask, const WheelHit& yes, const WheelHit& no) {
  return {choose(mask, yes.lift, no.lift), choose(mask, yes.point, no.point),
          choose(mask, yes.normal, no.normal), choose(mask, yes.label, no.label)};
}

// The highest that one edge lifts the hub, or the lowest number where it does not touch.
WheelHit edge_hit(const Quad3& from, const Quad3& to, const Quad& radius, const Quad& half_width,
                  const Quad& label) {
  const Quad3 edge = to - from;
  const QuadMask crosses = abs(edge.y) > 1e-12;
  const Quad per_y = 1 / edge.y;
  const Quad side = sign(edge.y) * half_width;
  const Quad first = choose(crosses, max((-side - from.y) * per_y, 0), 0);
  const Quad last = choose(crosses, min((side - from.y) * per_y, 1), 1);

  // The circle touches a line where its radius is square to it.
  const Quad along =
      choose(abs(edge.x) > 1e-12,
             (radius * edge.z * sign(edge.x) / length(Quad2{edge.x, edge.z}) - from.x) / edge.x,
             choose(edge.z > 0, 1, 0));
  const Quad cut = clamp(along, first, last);
  const Quad3 point = from + edge * cut;
  const QuadMask touches =
      (first <= last) & (crosses | (abs(from.y) <= half_width)) & (abs(point.x) < radius);
  const Quad rise = sqrt(max(radius * radius - point.x * point.x, 0));
  // Where the wheel's side cut the edge short, its rim touches, square to both.
  const QuadMask on_rim = ~equal(cut, along) & (cut > 0) & (cut < 1);
  const Quad across = (point.x * edge.x - rise * edge.z) * per_y;
  // At a shallow angle that normal is nearly along the axle. A rolling tire grips such an edge and
  // climbs it as it would one straight ahead, and the edge holds a sliding one from the side.
  const QuadMask leans = on_rim & (abs(across) < kSteepestRim * rise);
  return {choose(touches, point.z + rise, -Box::kFar),
          point,
          {-point.x, choose(leans, across, 0), rise},
          label};
}

struct LoadShare {
  Quad3 point;
  Quad3 normal;
  Quad weight;
};
using LoadShares = InlineVector<LoadShare, 3>;

// Each contact pushes along its own normal, with its share of the suspension's force.
void blend_shares(const LoadShares& shares, WheelContact& contact) {
  Quad total = 0;
  for (const LoadShare& share : shares) total += share.weight;
  Quad3 push{0, 0, 0};
  Quad3 center{0, 0, 0};
  for (const auto& [point, normal, weight] : shares) {
    push = push + normal * (weight / (total * normal.z));
    center = center + point * (weight / total);
  }
  Quad wedge = 0;
  for (const auto& [point, normal, weight] : shares)
    wedge += weight / total * abs(normal.x / normal.z - push.x);
  const QuadMask shared = contact.count > 1;
  contact.hit.point = choose(shared, center, contact.hit.point);
  contact.hit.normal = choose(shared, normalized(push, kUp), contact.hit.normal);
  contact.wedge = choose(shared, wedge, 0);
}

}  // namespace

std::vector<WheelCast::Candidate>& WheelCast::thread_candidates() {
  thread_local std::vector<Candidate> candidates;
  candidates.clear();
  return candidates;
}

// NOLINTNEXTLINE(*-member-init): the quads are set in vector instructions
WheelCast::WheelCast(const WheelShapes& shapes) : shapes_(shapes) {
  vectorized([&] {
    radius_ = choose(shapes.is_ray, 0, shapes.radius);
    half_width_ = choose(shapes.is_ray, 0, shapes.half_width);
    highest_ = {-Box::kFar, {0, 0, -1e9}, {0, 0, 1}, 0};
  });
}

void WheelCast::find_bounds(double slope, QuadBox& bounds) const {
  vectorized([&] {
    // The contact lies ahead of the hub by the sine of the ground's tilt against the wheel.
    const WheelShapes& own = shapes_;
    const auto& [forward, left, up] = own.frame.axes;
    const Quad upright = up.z - slope * (abs(forward.z) + abs(left.z));
    const Quad tilt = choose(upright > 0.1, min((slope + abs(forward.z)) / upright, 1), 1);
    const Quad top = own.above - own.radius + radius_ * tilt * tilt;
    const Quad bottom = -own.below - own.radius;
    const Quad3 middle = own.frame.origin + up * ((top + bottom) * 0.5);
    const Quad3 half =
        absolute(own.frame.axes).to_world({radius_ * tilt, half_width_, (top - bottom) * 0.5});
    bounds.min = middle - half;
    bounds.max = middle + half;
  });
}

inline QuadMask WheelCast::can_bear(const WheelHit& hit) const {
  return (hit.lift >= -shapes_.below) & (hit.lift <= shapes_.above) &
         (square(hit.normal.z) >= kMinLift * kMinLift * dot(hit.normal, hit.normal));
}

inline void WheelCast::raise_floor(const Candidate& candidate) {
  highest_ = choose(candidate.hits & (candidate.hit.lift > highest_.lift), candidate.hit, highest_);
}

void WheelCast::add(const QuadMask& wheels, const QuadTriangle& triangle, const Quad& label) {
  Candidate& next = candidates_.emplace_back();
  vectorized([&] {
    const WheelShapes& own = shapes_;
    const auto& [a, b, c] = triangle;
    const Quad3 normal = cross(b - a, c - a);
    const Quad along_rim = length(Quad2{normal.x, normal.z});
    const Quad per_rim = radius_ / along_rim;
    const Quad3 deepest{-normal.x * per_rim, choose(normal.y < 0, half_width_, -half_width_),
                        radius_ - own.radius - normal.z * per_rim};
    // It is normal · (a - deepest) / normal.z, in a form whose divisions do not wait on each other.
    const Quad lift =
        (dot(normal, a) + abs(normal.y) * half_width_ + radius_ * along_rim) * (1 / normal.z) +
        (own.radius - radius_);
    next.corners = triangle;
    next.hit = {lift, deepest, normal, label};

    // Cosines are compared as signed squares, which needs no root.
    const Quad size2 = dot(normal, normal);
    const Quad rise =
        dot(normal, {own.frame.axes.forward.z, own.frame.axes.left.z, own.frame.axes.up.z});
    next.outside = wheels & (normal.z * abs(normal.z) > 1e-12 * size2) &
                   (rise * abs(rise) >= own.min_up * abs(own.min_up) * size2);
  });
}

// The wheel is convex, so it touches one of the edges that its deepest point is beyond.
inline void WheelCast::meet_edges(const QuadMask& wheels, Candidate& candidate) const {
  const auto& [a, b, c] = candidate.corners;
  WheelHit& hit = candidate.hit;
  auto [first, second, third] = beyond_edges(candidate.corners, hit.point.xy());
  hit.lift = choose(wheels, -Box::kFar, hit.lift);
  for (QuadMask left = wheels; any_lane(left); left = left & (second | third)) {
    const WheelHit edge =
        edge_hit(choose(first, a, choose(second, b, c)), choose(first, b, choose(second, c, a)),
                 radius_, half_width_, hit.label);
    hit = choose(left & (edge.lift > hit.lift), edge, hit);
    third = third & (first | second);
    second = second & first;
    first = QuadMask{};
  }
  candidate.hits = candidate.hits | (wheels & can_bear(hit));
}

void WheelCast::resolve_edges() {
  vectorized([&] {
    // This waits until now so that the roots and divisions of several triangles overlap.
    for (Candidate& each : std::span(candidates_).subspan(resolved_)) {
      WheelHit& hit = each.hit;
      const auto [first, second, third] = beyond_edges(each.corners, hit.point.xy());
      const QuadMask beyond = first | second | third;
      const QuadMask faces = each.outside & (hit.lift >= -shapes_.below);
      hit.point.z += hit.lift;
      each.hits = faces & ~beyond & can_bear(hit);
      each.outside = faces & beyond & ~shapes_.is_ray;
      raise_floor(each);
    }
    for (; resolved_ < candidates_.size(); ++resolved_) {
      Candidate& each = candidates_[resolved_];
      // A triangle with no corner above the plane of the highest hit cannot matter.
      const Quad3& floor = highest_.normal;
      const auto& [a, b, c] = each.corners;
      const QuadMask doubtful = each.outside & (each.hit.lift > highest_.lift) &
                                (max(max(dot(floor, a), dot(floor, b)), dot(floor, c)) >
                                 dot(floor, highest_.point) + 1e-9 * floor.z);
      if (!any_lane(doubtful)) continue;
      meet_edges(doubtful, each);
      raise_floor(each);
    }
  });
}

void WheelCast::find_contact(WheelContact& contact) const {
  vectorized([&] {
    contact = {choose(highest_.lift > -Box::kFar, 1, 0), highest_, 0};
    contact.hit.normal = normalized(highest_.normal, kUp);
    LoadShares shares;
    shares.push_back({highest_.point, contact.hit.normal, 1});
    // Each round adds the highest hit that is left. One that is on or under another's plane is only
    // the seam between two triangles.
    while (!shares.full()) {
      WheelHit next{-Box::kFar, highest_.point, highest_.normal, 0};
      Quad weight = 0;
      for (const Candidate& each : candidates_) {
        Quad clear = kOwnContact;
        for (const LoadShare& share : shares)
          clear = min(clear, dot(share.normal, each.hit.point - share.point));
        const Quad own = max(kTireDeflection - (highest_.lift - each.hit.lift), 0) * clear *
                         (1 / (kTireDeflection * kOwnContact));
        const QuadMask better = each.hits & (own >= kMinShare) & (each.hit.lift > next.lift);
        next = choose(better, each.hit, next);
        weight = choose(better, own, weight);
      }
      if (!any_lane(weight > 0)) break;
      contact.count += choose(weight > 0, 1, 0);
      shares.push_back({next.point, normalized(next.normal, kUp), weight});
    }
    if (shares.size() > 1) blend_shares(shares, contact);
    // A leaning cylinder touches with its edge, but a tire gives, and bears on its middle.
    contact.hit.point.y = 0;
  });
}

}  // namespace switchback
