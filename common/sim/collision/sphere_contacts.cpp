// Contacts of a sphere, each where its sweep first touches.
#include <algorithm>
#include <optional>
#include <utility>

#include "common/level/casts.h"
#include "common/sim/collision/narrowphase.h"

namespace switchback {
namespace {

constexpr double kSweepTolerance = 1e-4;  // m
constexpr int kMaxSweepSteps = 16;
constexpr int kMaxSphereContacts = 6;

struct SweptSphere {
  explicit SweptSphere(const SweptHull& swept)
      : center(swept.frame.to_world(swept.hull.bounds.center())),
        radius(swept.hull.bounds.half_size().x),
        motion(swept.motion),
        margin(kContactMargin + swept.swing) {}

  ContactPoint against_plane(const Vec3& point, const Vec3& normal) const {
    return {center - normal * radius, point, normal, dot(center - point, normal) - radius};
  }

  Vec3 center;
  double radius;
  Vec3 motion;
  double margin;
};

struct SweepResult {
  ContactPoint point;
  std::optional<double>
      time;  // the share of the tick at which it touches, unless it only comes near

  bool is_before(const SweepResult& other) const {
    return std::pair(time.value_or(2), point.gap) <
           std::pair(other.time.value_or(2), other.point.gap);
  }
};

// The distance to a convex shape is convex in time, so Newton's method never passes the first
// touch. `nearest` gives the shape's `SurfacePoint` for a point.
template <class Nearest>
std::optional<SweepResult> sweep_sphere(const SweptSphere& sphere, const Nearest& nearest) {
  double time = 0;
  for (int step = 1;; ++step) {
    const Vec3 center = sphere.center + sphere.motion * time;
    const SurfacePoint surface = nearest(center);
    const Vec3 normal =
        surface.gap > 0 ? normalized(center - surface.point, surface.normal) : surface.normal;
    const ContactPoint point = sphere.against_plane(surface.point, normal);
    const double room = surface.gap - sphere.radius + kAllowedOverlap;
    if (room < kSweepTolerance || step == kMaxSweepSteps) return {{point, time}};
    const double closing = -dot(sphere.motion, normal);
    if (room > closing * (1 - time)) {
      const bool is_near = point.gap >= -kAllowedOverlap && point.gap <= sphere.margin;
      return is_near ? std::optional(SweepResult{point}) : std::nullopt;
    }
    time += room / closing;
  }
}

bool is_hidden_by(const ContactPoint& contact, const Vec3& point) {
  return dot(point - contact.on_second, contact.normal) < kSweepTolerance;
}

// An edge that lies under an earlier contact's plane is a seam, so the triangle's face answers.
std::optional<SweepResult> sweep_at_triangle(const SweptSphere& sphere, const Triangle& triangle,
                                             std::span<const ContactPoint> earlier) {
  const Vec3 face = normalized(triangle.area_normal());
  if (dot(sphere.center - triangle.corners[0], face) < 0) return std::nullopt;
  std::optional<SweepResult> result = sweep_sphere(sphere, [&](const Vec3& from) {
    const Vec3 point = nearest_on(triangle, from);
    return SurfacePoint{point, face, distance(from, point)};
  });
  if (!result || std::ranges::none_of(earlier, [&](const ContactPoint& contact) {
        return is_hidden_by(contact, result->point.on_second);
      })) {
    return result;
  }
  if (!result->time) return std::nullopt;
  result->point = sphere.against_plane(result->point.on_second, face);
  return result;
}

// Returns whether the sphere's center would otherwise have ended in the other body, or past it.
bool stop_short_of(const SimBody& other, const SimBody& sphere) {
  Vec3& position = sphere.motion().position;
  const Frame end{other.motion().position, other.frame.axes};
  const Vec3 from = other.frame.to_local(sphere.frame.origin);
  const Vec3 way = end.to_local(position) - from;
  const Vec3 clearance = normalized(way, {}) * (0.9 * sphere.spec().chassis.half_size().x);
  const Vec3 to = from + way + clearance;
  if (!Box().with(from).with(to).overlaps(other.model->reach)) return false;
  const std::optional<double> share = cast_ray(other.model->hulls, from, to);
  if (!share || *share > 1 - kSweepTolerance || nearest_surface(other.model->hulls, from).gap < 0)
    return false;
  position = end.to_world(mix(from, to, *share) - clearance);
  return true;
}

}  // namespace

void collide_sphere(const SweptHull& first, const SweptHull& second, ContactPoints& points) {
  const bool is_first = first.hull.is_sphere;
  const SweptHull& other = is_first ? second : first;
  SweptSphere sphere(is_first ? first : second);
  sphere.motion -= other.motion;
  sphere.margin += other.swing;
  const std::optional<SweepResult> result = sweep_sphere(sphere, [&](const Vec3& from) {
    const SurfacePoint own = nearest_surface({&other.hull, 1}, other.frame.to_local(from));
    return SurfacePoint{other.frame.to_world(own.point), other.frame.axes.to_world(own.normal),
                        own.gap};
  });
  if (!result) return;
  const auto& [on_sphere, on_other, normal, gap] = result->point;
  points.push_back(is_first ? result->point : ContactPoint{on_other, on_sphere, -normal, gap});
}

// It takes the first touch, slides along that plane, and looks again among what is not behind it.
std::uint8_t collide_sphere_with_triangles(const SweptHull& swept, std::vector<Triangle>& triangles,
                                           ContactPoints& points) {
  SweptSphere sphere(swept);
  const std::size_t start = points.size();
  std::uint8_t surface = 0;
  for (int count = 0; count < kMaxSphereContacts; ++count) {
    std::optional<SweepResult> first;
    for (const Triangle& triangle : triangles) {
      const auto result = sweep_at_triangle(sphere, triangle, std::span(points).subspan(start));
      if (!result || (first && !result->is_before(*first))) continue;
      first = result;
      if (count == 0) surface = triangle.surface;
    }
    if (!first) break;
    const ContactPoint& contact = points.emplace_back(first->point);
    std::erase_if(triangles, [&](const Triangle& triangle) {
      return std::ranges::all_of(triangle.corners,
                                 [&](const Vec3& corner) { return is_hidden_by(contact, corner); });
    });
    const double room = std::max(contact.gap + kAllowedOverlap, 0.0);
    sphere.motion -= contact.normal * std::min(dot(sphere.motion, contact.normal) + room, 0.0);
  }
  return surface;
}

void keep_sphere_out_of_level(const LevelCollision& level, const SimBody& body) {
  Vec3& position = body.motion().position;
  const Vec3& from = body.frame.origin;
  const Vec3 clearance = normalized(position - from, {}) * (body.spec().chassis.half_size().x / 2);
  const Vec3 to = position + clearance;
  if (const auto share = level.cast(from, to)) position = mix(from, to, *share) - clearance;
}

void keep_struck_spheres_out_of_bodies(std::span<SimBody> bodies, ManifoldList& contacts) {
  // One that is stopped may in turn stop the one that hit it.
  for (int pass = 0, stopped = 1; pass < kMaxSphereContacts && std::exchange(stopped, 0) > 0;
       ++pass) {
    for (const ContactManifold& manifold : contacts.manifolds()) {
      if (manifold.second == nullptr || manifold.impulse == 0) continue;
      for (const SimBody* body : {manifold.first, manifold.second}) {
        if (body->spec().shape != BodyShape::kSphere || body->is_attachment ||
            distance(body->frame.origin, body->motion().position) < body->spec().radius / 2) {
          continue;
        }
        for (const SimBody& other : bodies)
          stopped += &other != body && stop_short_of(other, *body) ? 1 : 0;
      }
    }
  }
}

}  // namespace switchback
