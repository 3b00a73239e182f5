#include "common/level/wheel_cast.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/core/scalar.h"

namespace switchback {
namespace {

// A tire gives about this much, in meters, so contacts within it of the highest share the load.
constexpr double kTireGive = 0.01;
// A hit is a contact of its own once it stands this far clear of the planes of the others.
constexpr double kOwnContact = 0.002;
// A contact whose normal is nearly square to the suspension cannot lift the wheel.
constexpr double kLeastLift = 0.15;
// A leaning wheel bears on its edge. The load moves there from the middle over this lean.
constexpr double kEdgeLean = 0.2;

bool covers(const std::array<Vec3, 3>& corners, Vec2 point) {
  const Vec2 a = corners[0].xy() - point;
  const Vec2 b = corners[1].xy() - point;
  const Vec2 c = corners[2].xy() - point;
  return std::min({cross(a, b), cross(b, c), cross(c, a)}) >= -1e-12;
}

// The highest that one edge lifts the hub.
std::optional<WheelHit> edge_hit(const Vec3& from, const Vec3& to, double radius,
                                 double half_width) {
  const Vec3 edge = to - from;
  double first = 0;
  double last = 1;
  if (std::abs(edge.y) > 1e-12) {
    const double side = sign(edge.y) * half_width;
    first = std::max(first, (-side - from.y) / edge.y);
    last = std::min(last, (side - from.y) / edge.y);
  } else if (std::abs(from.y) > half_width) {
    return std::nullopt;
  }
  if (first > last) return std::nullopt;

  // The circle touches a line where its radius is square to it.
  double along = edge.z > 0 ? 1 : 0;
  if (std::abs(edge.x) > 1e-12) {
    along = (radius * edge.z * sign(edge.x) / length(Vec2{edge.x, edge.z}) - from.x) / edge.x;
  }
  const double cut = std::clamp(along, first, last);
  const Vec3 point = from + edge * cut;
  if (std::abs(point.x) >= radius) return std::nullopt;
  const double rise = std::sqrt(radius * radius - point.x * point.x);
  Vec3 normal{-point.x, 0, rise};
  // Where the wheel's side cut the edge short, its rim touches, square to both.
  if (cut != along && cut > 0 && cut < 1) normal.y = -dot(normal, edge) / edge.y;
  return WheelHit{.lift = point.z + rise, .point = point, .normal = normalized(normal)};
}

}  // namespace

WheelCast::WheelCast(const WheelShapeCast& shape)
    : shape_(shape),
      radius_(shape.is_ray ? 0 : shape.radius),
      half_width_(shape.is_ray ? 0 : shape.half_width) {}

Box WheelCast::bounds(double slope) const {
  // The contact lies ahead of the hub by the sine of the ground's tilt against the wheel.
  const Basis& axes = shape_.frame.axes;
  const double upright = axes.up.z - slope * (std::abs(axes.forward.z) + std::abs(axes.left.z));
  const double tilt = upright > 0.1 ? saturate((slope + std::abs(axes.forward.z)) / upright) : 1;
  const double top = shape_.above - shape_.radius + radius_ * tilt * tilt;
  return world_bounds(shape_.frame, {{-radius_ * tilt, -half_width_, -shape_.below - shape_.radius},
                                     {radius_ * tilt, half_width_, top}});
}

void WheelCast::add(const Vec3& a, const Vec3& b, const Vec3& c, std::uint8_t surface, int owner) {
  if (!could_matter(a) && !could_matter(b) && !could_matter(c)) return;
  const Frame& frame = shape_.frame;
  const Vec3 world_normal = normalized(cross(b - a, c - a), -frame.axes.up);
  const Vec3 normal = frame.axes.to_local(world_normal);
  if (normal.z <= 1e-6 || world_normal.z < shape_.min_up) return;

  // First the whole plane, which no part of the triangle can beat.
  const std::array corners{frame.to_local(a), frame.to_local(b), frame.to_local(c)};
  const double per_rim = radius_ / length(Vec2{normal.x, normal.z});
  const Vec3 deepest{-normal.x * per_rim, -sign(normal.y) * half_width_,
                     radius_ - shape_.radius - normal.z * per_rim};
  const double lift = dot(normal, corners[0] - deepest) / normal.z;
  if (lift < -shape_.below) return;

  const WheelHit hit{lift, deepest + kUp * lift, normal, surface, owner};
  if (covers(corners, deepest.xy())) {
    keep(hit);
  } else if (!shape_.is_ray && (hits_.empty() || lift > hits_[0].lift)) {
    add_edges(corners, hit);
  }
}

void WheelCast::add_edges(const std::array<Vec3, 3>& corners, WheelHit hit) {
  hit.lift = -Box::kFar;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto edge = edge_hit(corners[i], corners[(i + 1) % 3], radius_, half_width_);
    if (edge && edge->lift > hit.lift) {
      hit = {edge->lift, edge->point, edge->normal, hit.surface, hit.owner};
    }
  }
  keep(hit);
}

void WheelCast::keep(const WheelHit& hit) {
  if (hit.lift < -shape_.below || hit.lift > shape_.above || hit.normal.z < kLeastLift) return;
  if (!hits_.empty() && hit.lift < hits_[0].lift - kTireGive) return;
  if (hits_.full()) {
    if (hit.lift <= hits_.back().lift) return;
    hits_.pop_back();
  }
  hits_.push_back(hit);
  std::size_t place = hits_.size() - 1;
  for (; place > 0 && hit.lift > hits_[place - 1].lift; --place) {
    std::swap(hits_[place], hits_[place - 1]);
  }
  if (place == 0) {
    floor_normal_ = shape_.frame.axes.to_world(hit.normal);
    floor_offset_ = dot(hit.normal, hit.point) + 1e-9;
  }
}

WheelRest WheelCast::rest() const {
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
    const double weight =
        saturate(1 - (hits_[0].lift - hits_[i].lift) / kTireGive) * saturate(clear / kOwnContact);
    if (weight < 1e-3) continue;
    shares.push_back({&hits_[i], weight});
    total += weight;
  }

  WheelRest rest{.contacts = static_cast<int>(shares.size()), .hit = hits_[0]};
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
  rest.hit.point.y = -half_width_ * clamp_abs(rest.hit.normal.y * (1 / kEdgeLean), 1);
  return rest;
}

}  // namespace switchback
