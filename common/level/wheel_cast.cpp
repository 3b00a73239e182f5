#include "common/level/wheel_cast.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/scalar.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

// A contact whose normal is nearly square to the suspension cannot lift the wheel.
constexpr double kMinLift = 0.15;
constexpr double kSteepestRim = 1;  // the slope, across the wheel, of a contact on its rim
// A hit is a contact of its own once it stands this far clear of the planes of the others.
constexpr double kOwnContact = 0.002;

QuadMask covers(const std::array<Quad3, 3>& corners, const Quad2& point) {
  const Quad2 a = corners[0].xy() - point;
  const Quad2 b = corners[1].xy() - point;
  const Quad2 c = corners[2].xy() - point;
  return min(min(cross(a, b), cross(b, c)), cross(c, a)) >= -1e-12;
}

struct EdgeHit {
  Quad lift;  // the lowest number where there is none
  Quad3 point;
  Quad3 normal;
};

// The highest that one edge lifts the hub.
EdgeHit edge_hit(const Quad3& from, const Quad3& to, const Quad& radius, const Quad& half_width) {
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
          {-point.x, choose(leans, across, 0), rise}};
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): the quads are set in vector instructions
WheelCast::WheelCast(const WheelShapes& shapes) : shapes_(shapes) {
  vectorized([&] {
    radius_ = choose(shapes.is_ray, 0, shapes.radius);
    half_width_ = choose(shapes.is_ray, 0, shapes.half_width);
    best_lift_ = -Box::kFar;
    floor_normal_ = {0, 0, 0};
    floor_offset_ = -1;
  });
}

void WheelCast::find_bounds(double slope, QuadBox& bounds) const {
  vectorized([&] {
    // The contact lies ahead of the hub by the sine of the ground's tilt against the wheel.
    const WheelShapes& own = shapes_;
    const Quad upright = own.up.z - slope * (abs(own.forward.z) + abs(own.left.z));
    const Quad tilt = choose(upright > 0.1, min((slope + abs(own.forward.z)) / upright, 1), 1);
    const Quad top = own.above - own.radius + radius_ * tilt * tilt;
    const Quad bottom = -own.below - own.radius;
    const Quad3 middle = own.origin + own.up * ((top + bottom) * 0.5);
    const Quad3 half = absolute(own.forward) * (radius_ * tilt) + absolute(own.left) * half_width_ +
                       absolute(own.up) * ((top - bottom) * 0.5);
    bounds.min = middle - half;
    bounds.max = middle + half;
  });
}

inline QuadMask WheelCast::can_bear(const Candidate& candidate) const {
  const Quad3& normal = candidate.normal;
  return (candidate.lift >= -shapes_.below) & (candidate.lift <= shapes_.above) &
         (square(normal.z) >= kMinLift * kMinLift * dot(normal, normal));
}

void WheelCast::add(const QuadMask& wheels, const Quad3& a, const Quad3& b, const Quad3& c,
                    std::uint8_t surface, int owner) {
  if (candidates_.full()) resolve_hits();
  vectorized([&] {
    const WheelShapes& own = shapes_;
    const auto to_local = [&](const Quad3& at) {
      const Quad3 arm = at - own.origin;
      return Quad3{dot(own.forward, arm), dot(own.left, arm), dot(own.up, arm)};
    };
    Candidate& next = candidates_.emplace_back();
    next.surface = surface;
    next.owner = owner;
    next.corners[0] = to_local(a);
    next.corners[1] = to_local(b);
    next.corners[2] = to_local(c);
    const Quad3 normal =
        cross(next.corners[1] - next.corners[0], next.corners[2] - next.corners[0]);
    const Quad per_rim = radius_ / length(Quad2{normal.x, normal.z});
    const Quad3 deepest{-normal.x * per_rim, -sign(normal.y) * half_width_,
                        radius_ - own.radius - normal.z * per_rim};
    next.lift = dot(normal, next.corners[0] - deepest) / normal.z;
    next.point = {deepest.x, deepest.y, deepest.z + next.lift};
    next.normal = normal;

    // Cosines are compared as signed squares, which needs no root.
    const Quad size2 = dot(normal, normal);
    const Quad rise = dot(normal, {own.forward.z, own.left.z, own.up.z});
    const QuadMask faces = wheels & (normal.z * abs(normal.z) > 1e-12 * size2) &
                           (rise * abs(rise) >= own.min_up * abs(own.min_up) * size2) &
                           (next.lift >= -own.below);
    const QuadMask covered = covers(next.corners, deepest.xy());
    next.hits = faces & covered & can_bear(next);
    next.outside = faces & ~covered & ~own.is_ray;
  });
}

inline void WheelCast::meet_edges(const QuadMask& wheels, Candidate& candidate) const {
  candidate.lift = choose(wheels, -Box::kFar, candidate.lift);
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) {
    const EdgeHit edge =
        edge_hit(candidate.corners[i], candidate.corners[(i + 1) % 3], radius_, half_width_);
    const QuadMask higher = wheels & (edge.lift > candidate.lift);
    candidate.lift = choose(higher, edge.lift, candidate.lift);
    candidate.point = choose(higher, edge.point, candidate.point);
    candidate.normal = choose(higher, edge.normal, candidate.normal);
  }
  candidate.hits = candidate.hits | (wheels & can_bear(candidate));
}

inline void WheelCast::raise_floor(const Candidate& candidate) {
  const QuadMask higher = candidate.hits & (candidate.lift > best_lift_);
  best_lift_ = choose(higher, candidate.lift, best_lift_);
  floor_normal_ = choose(higher, candidate.normal, floor_normal_);
  floor_offset_ = choose(higher, dot(candidate.normal, candidate.point) + 1e-9 * candidate.normal.z,
                         floor_offset_);
}

void WheelCast::resolve_hits() {
  if (candidates_.empty()) return;
  vectorized([&] {
    for (const Candidate& each : candidates_) raise_floor(each);
    for (Candidate& each : candidates_) {
      const Quad highest =
          max(max(dot(floor_normal_, each.corners[0]), dot(floor_normal_, each.corners[1])),
              dot(floor_normal_, each.corners[2]));
      const QuadMask doubtful = each.outside & (each.lift > best_lift_) & (highest > floor_offset_);
      if (!any_lane(doubtful)) continue;
      meet_edges(doubtful, each);
      raise_floor(each);
    }
    std::size_t bearing = 0;  // a bit for each lane of each candidate
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const Candidate& each = candidates_[i];
      bearing |= std::size_t{lane_bits(each.hits & (each.lift >= best_lift_ - kTireDeflection))}
                 << (i * kLanes);
    }
    for (; bearing != 0; bearing &= bearing - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(bearing));
      const Candidate& each = candidates_[bit / kLanes];
      const std::size_t lane = bit % kLanes;
      hits_[lane].keep({each.lift[lane], each.point[lane], normalized(each.normal[lane]),
                        each.surface, each.owner});
    }
  });
  candidates_.clear();
}

void WheelHits::keep(const WheelHit& hit) {
  if (hits_.full()) {
    if (hit.lift <= hits_.back().lift) return;
    hits_.pop_back();
  }
  hits_.push_back(hit);
  for (std::size_t place = hits_.size() - 1; place > 0 && hit.lift > hits_[place - 1].lift;
       --place) {
    std::swap(hits_[place], hits_[place - 1]);
  }
}

WheelContact WheelHits::rest() const {
  if (hits_.empty()) return {};
  // A hit on or under another's plane is only the seam between two triangles.
  struct Share {
    const WheelHit* hit;
    double weight;
  };
  InlineVector<Share, 3> shares;
  shares.push_back({hits_.data(), 1});
  double total = 1;
  for (std::size_t i = 1; i < hits_.size() && !shares.full(); ++i) {
    double clear = kOwnContact;
    for (const Share& share : shares) {
      clear = std::min(clear, dot(share.hit->normal, hits_[i].point - share.hit->point));
    }
    const double weight = saturate(1 - (hits_[0].lift - hits_[i].lift) / kTireDeflection) *
                          saturate(clear / kOwnContact);
    if (weight < 1e-3) continue;
    shares.push_back({&hits_[i], weight});
    total += weight;
  }

  WheelContact rest{.contacts = static_cast<int>(shares.size()), .hit = hits_[0]};
  if (shares.size() > 1) {
    // Each contact pushes along its own normal, with its share of the suspension's force.
    Vec3 push;
    rest.hit.point = {};
    for (const auto& [hit, weight] : shares) {
      push += hit->normal * (weight / total / hit->normal.z);
      rest.hit.point += hit->point * (weight / total);
    }
    for (const auto& [hit, weight] : shares) {
      rest.wedge += weight / total * std::abs(hit->normal.x / hit->normal.z - push.x);
    }
    rest.hit.normal = normalized(push);
  }
  // A leaning cylinder touches with its edge, but a tire gives, and bears on its middle.
  rest.hit.point.y = 0;
  return rest;
}

}  // namespace switchback
