#include "client/visuals/mesh_builder.h"

#include <map>
#include <utility>

#include "common/core/assert.h"
#include "common/core/rotation.h"

namespace switchback {
namespace {

constexpr int kRoundSides = 18;

Vec3 centroid(const Ring& ring) {
  Vec3 sum;
  for (const Vec3& point : ring) sum += point;
  return sum / static_cast<double>(ring.size());
}

// The outline of a box from above, at a height, with its corners cut.
Ring cut_rectangle(const Box& box, double z, double cut) {
  const Vec3& low = box.min;
  const Vec3& high = box.max;
  return {{high.x, low.y + cut, z}, {high.x, high.y - cut, z}, {high.x - cut, high.y, z},
          {low.x + cut, high.y, z}, {low.x, high.y - cut, z},  {low.x, low.y + cut, z},
          {low.x + cut, low.y, z},  {high.x - cut, low.y, z}};
}

}  // namespace

void MeshBuilder::triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material) {
  const Vec3 across = cross(b - a, c - a);
  if (length(across) < 1e-9) return;
  for (const Vec3& corner : {a, b, c}) {
    mesh_.vertices.push_back({narrow(corner), narrow(normalized(across)), material});
    mesh_.bounds = mesh_.bounds.with(corner);
  }
}

void MeshBuilder::triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material,
                           const SharedTexture& texture, const std::array<float, 6>& uvs) {
  SB_ASSERT(mesh_.uvs.size() == mesh_.vertices.size());
  triangle(a, b, c, material);
  for (std::size_t i = 0; mesh_.uvs.size() < mesh_.vertices.size(); i += 2)
    mesh_.uvs.push_back({uvs[i], uvs[i + 1], 1});
  mesh_.runs = {{mesh_.vertices.size(), texture}};
}

void MeshBuilder::quad(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d,
                       const Material& material) {
  triangle(a, b, c, material);
  triangle(a, c, d, material);
}

void MeshBuilder::box(const Vec3& from, const Vec3& to, const Material& material, double bevel) {
  const Box outer = Box{}.with(from).with(to);
  const Vec3 half = outer.half_size();
  const double cut = std::min({bevel, half.x, half.y, half.z});
  const Box inner = outer.grown(-cut);
  loft({cut_rectangle(inner, outer.min.z, 0), cut_rectangle(outer, inner.min.z, cut),
        cut_rectangle(outer, inner.max.z, cut), cut_rectangle(inner, outer.max.z, 0)},
       plain(material), material);
}

void MeshBuilder::box_pair(const Vec3& from, const Vec3& to, const Material& material,
                           double bevel) {
  box(from, to, material, bevel);
  box({from.x, -from.y, from.z}, {to.x, -to.y, to.z}, material, bevel);
}

void MeshBuilder::cylinder(const Vec3& from, const Vec3& to, double radius,
                           const Material& material) {
  constexpr int kSides = 14;
  loft({circle(from, to - from, radius, kSides), circle(to, to - from, radius, kSides)},
       plain(material), material);
}

void MeshBuilder::lathe(const Vec3& origin, const Vec3& axis, const std::vector<Vec2>& profile,
                        const FaceMaterials& skin) {
  std::vector<Ring> rings;
  rings.reserve(profile.size());
  for (const Vec2& point : profile) {
    rings.push_back(circle(origin + axis * point.y, axis, point.x, kRoundSides));
  }
  loft(rings, skin, skin(0, 0));
}

void MeshBuilder::hoop(const Vec3& center, const Vec3& axis, double radius, Vec2 wall_and_depth,
                       const Material& material) {
  const double inner = radius - wall_and_depth.x;
  const Vec3 half = axis * (wall_and_depth.y / 2);
  const std::array rings{circle(center - half, axis, radius, kRoundSides),
                         circle(center + half, axis, radius, kRoundSides),
                         circle(center + half, axis, inner, kRoundSides),
                         circle(center - half, axis, inner, kRoundSides)};
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    const Ring& from = rings[ring];
    const Ring& to = rings[(ring + 1) % rings.size()];
    for (std::size_t point = 0; point < from.size(); ++point) {
      const std::size_t next = (point + 1) % from.size();
      quad(from[point], from[next], to[next], to[point], material);
    }
  }
}

void MeshBuilder::ball(const Vec3& center, double radius, const Material& material) {
  constexpr int kBands = 8;
  std::vector<Vec2> profile;
  for (int band = 1; band < kBands; ++band) {
    profile.push_back(Vec2{std::sin(kPi * band / kBands), -std::cos(kPi * band / kBands)} * radius);
  }
  lathe(center, kUp, profile, plain(material));
}

void MeshBuilder::loft(const std::vector<Ring>& rings, const FaceMaterials& skin,
                       const Material& ends) {
  SB_ASSERT(!rings.empty() && rings.front().size() == rings.back().size());
  const Ring& first = rings.front();
  const Ring& last = rings.back();
  for (std::size_t point = 0; point < first.size(); ++point) {
    const std::size_t next = (point + 1) % first.size();
    for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
      quad(rings[ring][point], rings[ring][next], rings[ring + 1][next], rings[ring + 1][point],
           skin(ring, point));
    }
    triangle(centroid(first), first[next], first[point], ends);
    triangle(centroid(last), last[point], last[next], ends);
  }
}

SharedMesh MeshBuilder::finish_smooth(double crease) {
  smooth_normals(mesh_.vertices, crease);
  return finish();
}

void smooth_normals(std::span<Vertex> vertices, double crease) {
  constexpr std::size_t kMaxFaces = 64;  // at one point, so that no mesh takes quadratic time
  std::map<std::array<float, 3>, std::vector<Vec3>> normals_at;
  for (const Vertex& vertex : vertices) {
    std::vector<Vec3>& normals = normals_at[vertex.position];
    if (normals.size() < kMaxFaces) normals.push_back(widen(vertex.normal));
  }
  const double min_cosine = std::cos(crease);
  for (Vertex& vertex : vertices) {
    const Vec3 own = widen(vertex.normal);
    Vec3 sum;
    for (const Vec3& normal : normals_at[vertex.position]) {
      if (dot(normal, own) > min_cosine) sum += normal;
    }
    vertex.normal = narrow(normalized(sum, own));
  }
}

SharedMesh MeshBuilder::finish() {
  return std::make_shared<const RenderMesh>(std::exchange(mesh_, {}));
}

SharedMesh unit_bar(const Material& material) {
  MeshBuilder mesh;
  mesh.box({0, -0.5, -0.5}, {1, 0.5, 0.5}, material);
  return mesh.finish();
}

Ring circle(const Vec3& center, const Vec3& axis, double radius, int sides) {
  const Vec3 first = normalized(cross(axis, kUp), kForward);
  const Vec3 second = cross(normalized(axis), first);
  Ring ring;
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * kPi * side / sides;
    ring.push_back(center + (first * std::cos(angle) + second * std::sin(angle)) * radius);
  }
  return ring;
}

Ring mirrored(Ring left) {
  for (std::size_t i = left.size(); i-- > 0;)
    left.push_back(component_product(left[i], {1, -1, 1}));
  return left;
}

FaceMaterials plain(const Material& material) {
  return [material](std::size_t, std::size_t) { return material; };
}

Color color_of(const Vec3& components) {
  const auto byte = [](double share) {
    return static_cast<std::uint8_t>(std::lround(255 * saturate(share)));
  };
  return {byte(components.x), byte(components.y), byte(components.z)};
}

}  // namespace switchback
