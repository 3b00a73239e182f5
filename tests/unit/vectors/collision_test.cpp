// The searches that test several things at once, against a plain look at each.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "common/core/quad_vec.h"
#include "common/core/random.h"
#include "common/level/triangle_tree.h"
#include "common/sim/collision/separation.h"

namespace switchback {
namespace {

Vec3 point_within(Random& random, double reach) {
  const double x = random.between(-reach, reach);
  const double y = random.between(-reach, reach);
  return {x, y, random.between(-reach, reach)};
}

Mesh scattered_triangles(Random& random, std::uint32_t count, double reach) {
  Mesh mesh;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3 middle = point_within(random, reach);
    for (int corner = 0; corner < 3; ++corner)
      mesh.vertices.push_back(middle + point_within(random, 3));
    mesh.triangles.push_back({{3 * i, 3 * i + 1, 3 * i + 2}});
  }
  return mesh;
}

// The counts lie on both sides of a full level of nodes. The far triangle makes the steps coarse.
TEST(TriangleTree, FindsEachTriangleThatOverlapsABoxOnce) {
  Random random(1);
  for (const std::uint32_t count : {1U, 2U, 8U, 9U, 64U, 65U, 512U, 513U, 3000U}) {
    Mesh mesh = scattered_triangles(random, count, 20);
    if (count % 2 == 0) mesh.vertices[0] = {8000, -8000, 8000};
    const TriangleTree tree(mesh);
    for (int round = 0; round < 100; ++round) {
      const Vec3 middle = point_within(random, 25);
      const Box box = Box::around(middle, absolute(point_within(random, 8)));
      std::multiset<double> found;
      tree.for_each_in(box, [&](const Triangle& each) { found.insert(each.corners[1].x); });
      const Quad shift = lane_numbers() * 2;
      const QuadBox boxes{broadcast(box.min) + Quad3{shift, 0, 0},
                          broadcast(box.max) + Quad3{shift, 0, 0}};
      FaceList near_box;
      std::array<FaceList, kLanes> near;
      tree.list_near(box, boxes, near_box, near);

      std::multiset<double> expected;
      for (const MeshTriangle& face : mesh.triangles) {
        const Triangle each = tree.triangle(face);
        if (each.bounds().overlaps(box)) {
          expected.insert(each.corners[1].x);
          ASSERT_EQ(std::ranges::count(near_box, &face), 1) << count;
        }
        for (std::size_t lane = 0; lane < kLanes; ++lane) {
          if (!each.bounds().overlaps(boxes[lane])) continue;
          ASSERT_EQ(std::ranges::count(near[lane], &face), 1) << count;
        }
      }
      ASSERT_EQ(found, expected) << count;
    }
  }
}

// The widest gap along any face's normal, or across any two edges. The second's are in `place`.
double plain_gap(const Hull& first, const Hull& second, const Frame& place) {
  std::vector<Vec3> axes;
  for (const Plane& face : first.faces) axes.push_back(face.normal);
  for (const Plane& face : second.faces) axes.push_back(place.axes.to_world(face.normal));
  for (const auto& [a, b] : first.edges) {
    for (const auto& [c, d] : second.edges) {
      axes.push_back(
          normalized(cross(first.vertices[b] - first.vertices[a],
                           place.axes.to_world(second.vertices[d] - second.vertices[c]))));
    }
  }
  double widest = -Box::kFar;
  for (const Vec3& axis : axes) {
    Box along;  // x is of the first, and y of the second
    for (const Vec3& own : first.vertices) {
      for (const Vec3& other : second.vertices)
        along = along.with(Vec3{dot(own, axis), dot(place.to_world(other), axis), 0});
    }
    widest = std::max({widest, along.min.x - along.max.y, along.min.y - along.max.x});
  }
  return widest;
}

TEST(SeparatingAxes, FindTheDepthOfAnOverlapAndNoContactPastTheMargin) {
  constexpr double kMargin = 0.02;
  constexpr double kEdgeBias = 0.005;  // by which a face is preferred
  const Box size{{-2, -1, -0.3}, {2.4, 0.8, 0.9}};
  const std::array hulls{hull_of(BodyShape::kBox, size), hull_of(BodyShape::kCone, size)};
  Random random(2);
  int overlaps = 0;
  int misses = 0;
  for (std::size_t round = 0; round < 200; ++round) {
    const Hull& first = hulls[round % 2];
    const Hull& second = hulls[round / 2 % 2];
    const Frame place{point_within(random, 2.5),
                      basis_of(from_rotation_vector(point_within(random, 2)))};
    const double gap = plain_gap(first, second, place);
    const std::optional<Separation> found = find_separation(first, second, place, {}, kMargin);
    if (gap < 0) {
      ++overlaps;
      ASSERT_TRUE(found) << round;
      EXPECT_NEAR(found->gap, gap, kEdgeBias) << round;
    } else if (gap > kMargin + kEdgeBias) {
      ++misses;
      EXPECT_FALSE(found) << round;
    }
  }
  EXPECT_GT(overlaps, 30);
  EXPECT_GT(misses, 30);
}

TEST(SeparatingAxes, FindWhenAMovingBoxFirstMeetsABoxOrATriangle) {
  const Hull box = box_hull({{-2, -1, -0.3}, {2.4, 0.8, 0.9}});
  Random random(3);
  int hits = 0;
  for (int round = 0; round < 60; ++round) {
    const Vec3 motion = normalized(point_within(random, 1)) * 12;
    const Frame place{motion / 2 + point_within(random, 2),
                      basis_of(from_rotation_vector(point_within(random, 2)))};
    const Triangle& face = box.triangles[0];
    Hull flat{.vertices = {face.corners.begin(), face.corners.end()},
              .edges = {{0, 1}, {1, 2}, {2, 0}},
              .faces = {{normalized(face.area_normal())}}};
    const bool is_box = round % 2 == 0;
    const auto gap_at = [&](double time) {
      return plain_gap(box, is_box ? box : flat, {place.origin - motion * time, place.axes});
    };
    double time = 0;
    while (time < 1 && gap_at(time) > -0.01) time += 0.02;
    if (time == 0 || time >= 1) continue;
    ++hits;
    const std::optional<Separation> found =
        is_box ? find_separation(box, box, place, motion, 0)
               : find_separation(box, face.to_world(place), motion, 0);
    ASSERT_TRUE(found) << round;
    EXPECT_LT(found->time, time) << round;
    EXPECT_NEAR(gap_at(found->time), 0, 0.0051) << round;  // within the bias of edges
  }
  EXPECT_GT(hits, 20);
}

}  // namespace
}  // namespace switchback
