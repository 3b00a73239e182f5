// Contacts of a hull with another or with a triangle: a swept search for a separating axis picks
// the normal, and Bullet's polyhedral clipping gives the whole patch at once.
#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>
#include <BulletCollision/NarrowPhaseCollision/btPolyhedralContactClipping.h>

#include <algorithm>
#include <utility>

#include "common/level/casts.h"
#include "common/sim/collision/bullet_math.h"
#include "common/sim/collision/narrowphase.h"
#include "common/sim/collision/separation.h"

namespace switchback {
namespace {

// A hull that is no deeper than this in a triangle's plane is pushed out along its normal, whatever
// other axis is nearer. Otherwise it would catch on the seams of a flat wall.
constexpr double kSeamDepth = 0.04;

// Collects the points that Bullet's clipping leaves, each on the shape that was clipped.
struct Patch : btDiscreteCollisionDetectorInterface::Result {
  struct Point {
    Vec3 at;
    double gap;
  };
  std::vector<Point> points;

  void setShapeIdentifiersA(int /*part*/, int /*index*/) override {}
  void setShapeIdentifiersB(int /*part*/, int /*index*/) override {}
  void addContactPoint(const btVector3& /*normal*/, const btVector3& point, btScalar gap) override {
    points.push_back({from_bullet(point), gap});
  }
};

// Relative to `origin`, which keeps the arithmetic the same anywhere in the level.
void place_vertices(const SweptHull& swept, const Vec3& origin, std::vector<Vec3>& vertices) {
  const Frame frame{swept.frame.origin - origin, swept.frame.axes};
  vertices.clear();
  for (const Vec3& vertex : swept.hull.vertices) vertices.push_back(frame.to_world(vertex));
}

// Turns a patch, found with the first shape moved on by `advance`, into contacts as they are now.
void append_contacts(const Patch& patch, bool patch_is_on_first, const Separation& separation,
                     const Vec3& origin, const Vec3& advance, double reach, ContactPoints& points) {
  const Vec3& normal = separation.normal;
  // Clipping measures from a face, and so is not the true gap when two edges meet.
  double shift = -dot(advance, normal);
  if (separation.source == AxisSource::kEdges && !patch.points.empty()) {
    shift = separation.gap - std::ranges::min(patch.points, {}, &Patch::Point::gap).gap;
  }
  for (const Patch::Point& point : patch.points) {
    const double gap = point.gap + shift;
    if (gap > reach) continue;
    const Vec3 on_second = origin + point.at - (patch_is_on_first ? normal * point.gap : Vec3{});
    points.push_back({on_second + normal * point.gap - advance, on_second, normal, gap});
  }
}

constexpr double kPastEdge = 0.02;     // m past the edge
constexpr double kMinTilt = 0.1;       // of a normal from the face's, under which it does no harm
constexpr double kMinNormalDot = 0.5;  // the cosine of the sharpest bend in one surface

// Whether the surface at a point of a triangle goes on toward a hull that a contact there would
// push along `normal`. The hull would have met that surface first, so the contact is false. All is
// in the world, and `face` is the triangle's normal.
// It looks at the shape and not at shared corners, so it also knows where two solids meet, or a
// ramp meets the terrain.
bool is_inner_edge(const PlacedMesh& mesh, const Vec3& point, const Vec3& face,
                   const Vec3& normal) {
  const Vec3 outward = normal - face * dot(normal, face);
  if (length(outward) < kMinTilt) return false;
  const Vec3 past = point + normalized(outward) * kPastEdge;
  const auto goes_on_at = [&](const Vec3& nearest, const Vec3& its_face) {
    return dot(its_face, face) > kMinNormalDot && distance(nearest, past) < 0.9 * kPastEdge &&
           dot(nearest - point, normal) > kMinTilt / 2 * kPastEdge;
  };
  bool found = goes_on_at({past.x, past.y, mesh.terrain.height_at(past.xy())},
                          mesh.terrain.grid().normal_at(past.xy()));
  const Vec3 local = mesh.frame.to_local(past);
  mesh.tree.for_each_in(Box{local, local}.grown(kPastEdge), [&](const Triangle& triangle) {
    found = found || goes_on_at(mesh.frame.to_world(nearest_on(triangle, local)),
                                mesh.frame.axes.to_world(normalized(triangle.area_normal())));
  });
  return found;
}

struct ClipBuffers {
  std::vector<Vec3> first;
  std::vector<Vec3> second;
  btVertexArray polygon;
  btVertexArray clipped;
  Patch patch;

  // Cuts the hull's face that is turned most toward the triangle to the triangle's outline.
  void clip_to_triangle(const SweptHull& swept, const Vec3& advance, const Vec3& normal) {
    const Vec3 local = swept.frame.axes.to_local(normal);
    const auto& faces = swept.hull.faces;
    const auto nearest = std::ranges::min_element(
        faces, {}, [&](const Plane& face) { return dot(face.normal, local); });
    const btFace& face = swept.hull.polyhedron->m_faces[static_cast<int>(nearest - faces.begin())];
    polygon.resizeNoInitialize(0);
    for (int i = 0; i < face.m_indices.size(); ++i) {
      polygon.push_back(to_bullet(first[static_cast<std::size_t>(face.m_indices[i])] + advance));
    }
    btVertexArray* from = &polygon;
    btVertexArray* to = &clipped;
    for (std::size_t i = 0; i < 3; ++i, std::swap(from, to)) {
      const Vec3 outward = cross(second[(i + 1) % 3] - second[i], normal);
      to->resizeNoInitialize(0);
      btPolyhedralContactClipping::clipFace(*from, *to, to_bullet(outward),
                                            -dot(outward, second[i]));
    }
    for (int i = 0; i < from->size(); ++i) {
      const Vec3 at = from_bullet((*from)[i]);
      patch.points.push_back({at, dot(at - second[0], normal)});
    }
  }
};

ClipBuffers& thread_clip_buffers() {
  thread_local ClipBuffers buffers;
  return buffers;
}

// The triangle is in the world, and then in the hull's frame.
void collide_with_triangle(const SweptHull& first, const Triangle& second, const Triangle& local,
                           const PlacedMesh& mesh, ContactPoints& points) {
  if (dot(first.hull.bounds.center() - local.corners[0], local.area_normal()) < 0) return;
  const double margin = kContactMargin + first.swing;
  std::optional<Separation> separation =
      find_separation(first.hull, local, first.frame.axes.to_local(first.motion), margin);
  if (!separation) return;
  separation->normal = first.frame.axes.to_world(separation->normal);

  ClipBuffers& buffers = thread_clip_buffers();
  const Vec3& origin = first.frame.origin;
  std::vector<Vec3>& corners = buffers.second;
  corners.clear();
  for (const Vec3& corner : second.corners) corners.push_back(corner - origin);
  const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
  place_vertices(first, origin, buffers.first);
  double over_plane = Box::kFar;
  for (const Vec3& vertex : buffers.first) {
    over_plane = std::min(over_plane, dot(vertex - corners[0], normal));
  }
  const Separation along_face{normal, over_plane, separation->time, AxisSource::kSecondFace};
  if (over_plane > -kSeamDepth) separation = along_face;

  const Vec3 advance = first.motion * separation->time;
  std::vector<Patch::Point>& patch = buffers.patch.points;
  patch.clear();
  if (separation->source != AxisSource::kSecondFace) {
    buffers.polygon.resizeNoInitialize(0);
    buffers.clipped.resizeNoInitialize(0);
    for (const Vec3& corner : corners) buffers.polygon.push_back(to_bullet(corner));
    btPolyhedralContactClipping::clipFaceAgainstHull(
        to_bullet(separation->normal), *first.hull.polyhedron,
        to_bullet(Frame{advance, first.frame.axes}), buffers.polygon, buffers.clipped, -1e3, 1e3,
        buffers.patch);
    if (patch.empty()) return;
    const Vec3 nearest = origin + std::ranges::min(patch, {}, &Patch::Point::gap).at;
    if (is_inner_edge(mesh, nearest, normal, separation->normal)) separation = along_face;
  }
  // Such a push would pull the hull through the triangle: its neighbor around the edge answers.
  if (dot(separation->normal, normal) < -0.1) return;

  const bool on_face = separation->source == AxisSource::kSecondFace;
  if (on_face) {
    patch.clear();
    buffers.clip_to_triangle(first, advance, normal);
  }
  const double reach = margin + std::max(0.0, -dot(first.motion, separation->normal));
  append_contacts(buffers.patch, on_face, *separation, origin, advance, reach, points);
}

}  // namespace

void collide_hulls(const SweptHull& first, const SweptHull& second, ContactPoints& points) {
  const Vec3& origin = first.frame.origin;
  const Basis& axes = first.frame.axes;
  const Vec3 motion = first.motion - second.motion;
  const double margin = kContactMargin + first.swing + second.swing;
  std::optional<Separation> separation = find_separation(
      first.hull, second.hull, first.frame.place_of(second.frame), axes.to_local(motion), margin);
  if (!separation) return;
  separation->normal = axes.to_world(separation->normal);

  ClipBuffers& buffers = thread_clip_buffers();
  // Bullet clips a face of its second hull to one of its first, which must own the axis.
  const Vec3 advance = motion * separation->time;
  const btTransform first_place = to_bullet(Frame{advance, first.frame.axes});
  const btTransform second_place =
      to_bullet(Frame{second.frame.origin - origin, second.frame.axes});
  const bool swapped = separation->source == AxisSource::kSecondFace;
  buffers.patch.points.clear();
  btPolyhedralContactClipping::clipHullAgainstHull(
      to_bullet(swapped ? -separation->normal : separation->normal),
      *(swapped ? second : first).hull.polyhedron, *(swapped ? first : second).hull.polyhedron,
      swapped ? second_place : first_place, swapped ? first_place : second_place, -1e3, 1e3,
      buffers.polygon, buffers.clipped, buffers.patch);
  const double reach = margin + std::max(0.0, -dot(motion, separation->normal));
  append_contacts(buffers.patch, swapped, *separation, origin, advance, reach, points);
}

void collide_with_mesh(const SweptHull& first, const PlacedMesh& mesh, ContactPoints& points,
                       std::uint8_t& surface) {
  const Frame place = first.frame.place_of(mesh.frame);
  const Box reach = first.hull.bounds.swept(first.frame.axes.to_local(first.motion))
                        .grown(kContactMargin + first.swing);
  const Vec3 up{place.axes.forward.z, place.axes.left.z, place.axes.up.z};
  const double floor = first.floor() - place.origin.z;
  mesh.tree.for_each_near(local_bounds(mesh.frame, first.bounds()), [&](const Triangle& triangle) {
    // Most triangles near a vehicle lie wholly under its floor.
    const auto& [a, b, c] = triangle.corners;
    if (std::max({dot(up, a), dot(up, b), dot(up, c)}) < floor) return;
    const Triangle local = triangle.to_world(place);
    if (!reach.overlaps(local.bounds())) return;
    const std::size_t before = points.size();
    collide_with_triangle(first, triangle.to_world(mesh.frame), local, mesh, points);
    if (points.size() > before) surface = triangle.surface;
  });
}

}  // namespace switchback
