#include "common/sim/collision/inner_edges.h"

#include "common/level/casts.h"

namespace switchback {
namespace {

constexpr double kPastEdge = 0.02;     // m past the edge
constexpr double kMinTilt = 0.1;       // of a normal from the face's, under which it does no harm
constexpr double kMinNormalDot = 0.5;  // the cosine of the sharpest bend in one surface

}  // namespace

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
    const auto& [a, b, c] = triangle.corners;
    found = found || goes_on_at(mesh.frame.to_world(nearest_on(triangle, local)),
                                mesh.frame.axes.to_world(normalized(cross(b - a, c - a))));
  });
  return found;
}

}  // namespace switchback
