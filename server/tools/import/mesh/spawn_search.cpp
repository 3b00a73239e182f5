#include "server/tools/import/mesh/spawn_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "common/content/gltf/convex_hull.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/level/triangle_tree.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kWanted = 16;
constexpr double kSpacing = 10;     // m between spawn points
constexpr double kRoom = 3;         // m around one, along both axes
constexpr double kHeadroom = 5;     // m
constexpr double kSteepest = 0.1;   // meters a meter, at a spawn point
constexpr double kBump = 0.2;       // m off a plane
constexpr double kDrivable = 0.45;  // meters a meter, on the way from one
constexpr double kGentle = 0.15;    // meters a meter, on a way that any car takes
constexpr double kSharpest = 0.2;   // change of slope in a stride, which a bumper clears
constexpr double kStride = 2;       // m between the samples of a way
constexpr int kLongestRun = 40;     // strides
constexpr int kShortestRun = 5;
constexpr std::size_t kOpenGround = 2500;  // square strides, which make a hectare
constexpr double kLongestRoof = 150;       // m; anything longer is a raised road
constexpr int kSamples = 3000;             // of each footing
constexpr int kHeadings = 36;

struct Ground {
  double height = 0;
  Footing footing = Footing::kFloor;
};

struct Way {
  double heading_deg = 0;
  int merit = 0;  // grows with its length
};

Vec3 area_vector(const std::array<Vec3, 3>& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]) * 0.5;
}

class GroundQuery {
 public:
  GroundQuery(const Mesh& mesh, const Floor& floor) : tree_(mesh), floor_(floor) {}

  // The topmost, which is where the server puts a vehicle.
  std::optional<Ground> ground_at(Vec2 at) const {
    if (2 * std::abs(at.x) > floor_.size.x || 2 * std::abs(at.y) > floor_.size.y)
      return std::nullopt;
    Ground top{floor_.height};
    tree_.for_each_in(
        {{at.x, at.y, -Box::kFar}, {at.x, at.y, Box::kFar}}, [&](const Triangle& one) {
          const auto& [a, b, c] = one.corners;
          const Vec3 weights{cross(b.xy() - at, c.xy() - at), cross(c.xy() - at, a.xy() - at),
                             cross(a.xy() - at, b.xy() - at)};
          const double sum = weights.x + weights.y + weights.z;
          if (sum < 1e-12 || std::min({weights.x, weights.y, weights.z}) < -1e-12) return;
          const double height = dot(weights, {a.z, b.z, c.z}) / sum;
          if (height > top.height) top = {height, static_cast<Footing>(one.surface)};
        });
    return top;
  }

  // The worst footing near a place, or kNone unless it is level and even.
  Footing footing_around(Vec2 at) const {
    const auto height = [&](Vec2 side) { return height_at(at + side * kRoom); };
    const Vec2 rise = slope_at(at) * kRoom;
    if (!(length(rise) <= kSteepest * kRoom)) return Footing::kNone;
    const double middle = height({});
    Footing worst = Footing::kRoad;
    for (const double east : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      for (const double north : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
        const std::optional<Ground> ground = ground_at(at + Vec2{east, north} * kRoom);
        if (!ground || std::abs(ground->height - middle - dot(rise, {east, north})) > kBump) {
          return Footing::kNone;
        }
        if (std::abs(east) + std::abs(north) <= 1) worst = std::max(worst, ground->footing);
      }
    }
    return worst;
  }

  // Of posts, walls and ceilings, which samples of the ground miss.
  bool is_clear(Vec2 at) const {
    const Vec2 slope = slope_at(at);
    const Vec3 middle{at.x, at.y, height_at(at)};
    return is_empty(middle, kForward + kUp * slope.x, {kRoom, kRoom}, slope.y);
  }

  // A roof is ground that is small, and ends in a drop on most sides.
  bool is_on_a_roof(Vec2 at) {
    using Cell = std::pair<int, int>;
    const Cell start{std::lround(at.x / kStride), std::lround(at.y / kStride)};
    if (const auto known = roofs_.find(start); known != roofs_.end()) return known->second;
    const auto height_of = [&](Cell cell) {
      return height_at(Vec2{1.0 * cell.first, 1.0 * cell.second} * kStride);
    };
    std::vector<Cell> reached{start};
    std::set<Cell> seen{start};
    int drops_less_walls = 0;
    for (std::size_t i = 0; i < reached.size() && reached.size() < kOpenGround; ++i) {
      const auto [x, y] = reached[i];
      const double height = height_of(reached[i]);
      for (const Cell& next : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
        if (seen.contains(next)) continue;
        const double rise = height_of(next) - height;
        if (std::abs(rise) <= kDrivable * kStride) {
          seen.insert(next);
          reached.push_back(next);
        } else {
          // A parapet is no wall, if the drop lies just behind it.
          const double beyond = height_of({3 * next.first - 2 * x, 3 * next.second - 2 * y});
          drops_less_walls += std::min(rise, beyond - height) < -kDrivable * kStride ? 1 : -1;
        }
      }
    }
    Box region;
    for (const auto& [x, y] : reached) region = region.with(Vec3{x * kStride, y * kStride});
    const bool is_roof = reached.size() < kOpenGround && drops_less_walls > 0 &&
                         distance(region.min, region.max) < kLongestRoof &&
                         !is_base(region, height_at(at));
    for (const Cell& cell : reached) roofs_[cell] = is_roof;
    return is_roof;
  }

  // Toward the longest open way, on the same footing if it can be. Nothing if all are short.
  std::optional<Way> best_way(Vec2 at, Footing footing) const {
    std::optional<Way> best;
    for (int i = 0; i < kHeadings; ++i) {
      const double heading = 360.0 * i / kHeadings;
      const Vec2 ahead{std::cos(radians(heading)), std::sin(radians(heading))};
      Vec3 from{at.x, at.y, height_at(at)};
      double slope = dot(slope_at(at), ahead);
      int run = 0;
      int kept = 0;  // strides before it first leaves that footing, or gets steep
      for (; run < kLongestRun; ++run) {
        const Vec2 next = from.xy() + ahead * kStride;
        const std::optional<Ground> ground = ground_at(next);
        if (!ground) break;
        const double before = std::exchange(slope, (ground->height - from.z) / kStride);
        if (std::abs(slope) > kDrivable || std::abs(slope - before) > kSharpest) break;
        const Vec3 to{next.x, next.y, ground->height};
        if (!is_empty(mix(from, to, 0.5) + kUp * kBump, (to - from) / kStride, {kStride / 2, 1.2},
                      0))
          break;
        kept += kept == run && ground->footing <= footing && std::abs(slope) <= kGentle ? 1 : 0;
        from = to;
      }
      const int merit = run + 5 * kept;
      if (run < kShortestRun || (best && merit <= best->merit)) continue;
      best = Way{heading > 180 ? heading - 360 : heading, merit};
    }
    return best;
  }

 private:
  // Whether a raised region is the low slab that the whole model stands on.
  bool is_base(const Box& region, double height) const {
    const auto area_of = [](const Box& box) { return 4 * box.half_size().x * box.half_size().y; };
    return area_of(region) > area_of(tree_.bounds()) / 2 &&
           height - floor_.height < std::sqrt(area_of(region)) / 10;
  }

  // Beyond the floor there is a wall.
  double height_at(Vec2 at) const {
    return ground_at(at).value_or(Ground{2 * kMaxLevelHeight}).height;
  }

  Vec2 slope_at(Vec2 at) const {
    const auto change = [&](Vec2 side) {
      return (height_at(at + side) - height_at(at - side)) / (2 * kRoom);
    };
    return {change({kRoom, 0}), change({0, kRoom})};
  }

  // Whether nothing stands over a rectangle of ground. `ahead` is a meter long from above, and
  // `bank` is the slope to its left.
  bool is_empty(const Vec3& middle, const Vec3& ahead, Vec2 half_size, double bank) const {
    const Vec3 along{ahead.x, ahead.y, 0};
    const Vec3 across{-ahead.y, ahead.x, 0};
    const Vec3 up = kUp - along * ahead.z - across * bank;
    const std::array<std::pair<Vec3, double>, 6> sides{{{-up, -1.5 * kBump},
                                                        {up, kHeadroom},
                                                        {along, half_size.x},
                                                        {-along, half_size.x},
                                                        {across, half_size.y},
                                                        {-across, half_size.y}}};
    const double reach = length(half_size);
    bool empty = true;
    tree_.for_each_in(Box::around(middle, {reach, reach, kHeadroom + reach}),
                      [&](const Triangle& one) {
                        if (!empty) return;
                        std::vector<Vec3> inside(one.corners.begin(), one.corners.end());
                        for (const auto& [normal, limit] : sides) {
                          inside = gltf::clipped(inside, normal, dot(normal, middle) + limit);
                        }
                        empty = inside.empty();
                      });
    return empty;
  }

  TriangleTree tree_;
  Floor floor_;
  std::map<std::pair<int, int>, bool> roofs_;
};

std::array<Vec3, 3> corners_of(const Mesh& mesh, const MeshTriangle& triangle) {
  const auto [a, b, c] = triangle.corners;
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

// Where the detail is, which is where its author meant people to be.
Vec2 focus_of(const Mesh& mesh) {
  const auto median = [&](double Vec3::* axis) {
    std::vector<double> values;
    values.reserve(mesh.triangles.size());
    for (const MeshTriangle& triangle : mesh.triangles) {
      values.push_back(mesh.vertices[triangle.corners[0]].*axis);
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  };
  return {median(&Vec3::x), median(&Vec3::y)};
}

// Evenly over the triangles of one footing that are level enough, so that no narrow road is missed.
void sample_triangles(const Mesh& mesh, Footing footing, Random& random,
                      std::vector<Vec2>& places) {
  std::vector<double> areas;  // of each triangle and all before it
  areas.reserve(mesh.triangles.size());
  double total = 0;
  for (const MeshTriangle& triangle : mesh.triangles) {
    const Vec3 area = area_vector(corners_of(mesh, triangle));
    const bool counts =
        static_cast<Footing>(triangle.surface) == footing && length(area.xy()) < kSteepest * area.z;
    areas.push_back(total += counts ? area.z : 0);
  }
  for (int i = 0; total > 0 && i < kSamples; ++i) {
    const auto found =
        std::ranges::lower_bound(areas, total * (i + 0.5) / kSamples) - areas.begin();
    const auto [a, b, c] = corners_of(mesh, mesh.triangles[static_cast<std::size_t>(found)]);
    const double outward = std::sqrt(random.unit());
    places.push_back(mix(a, mix(b, c, random.unit()), outward).xy());
  }
}

std::vector<Vec2> candidates_on(const Mesh& mesh, const Floor& floor, Vec2 focus) {
  std::vector<Vec2> places;
  Random random(1);
  sample_triangles(mesh, Footing::kRoad, random, places);
  sample_triangles(mesh, Footing::kOther, random, places);
  constexpr int kReach = 30;
  for (int x = -kReach; x <= kReach; ++x) {
    for (int y = -kReach; y <= kReach; ++y) {
      places.push_back(focus + Vec2{x * kStride, y * kStride});
      places.push_back({floor.size.x * x / (2 * kReach + 2), floor.size.y * y / (2 * kReach + 2)});
    }
  }
  for (Vec2& place : places) place = {std::round(10 * place.x) / 10, std::round(10 * place.y) / 10};
  return places;
}

}  // namespace

Spawns find_spawns(const Mesh& mesh, const Floor& floor) {
  GroundQuery ground(mesh, floor);
  const Vec2 focus = focus_of(mesh);
  std::vector<std::pair<Footing, Vec2>> candidates;
  for (const Vec2 at : candidates_on(mesh, floor, focus)) {
    const Footing footing = ground.footing_around(at);
    if (footing != Footing::kNone) candidates.emplace_back(footing, at);
  }
  std::ranges::stable_sort(candidates, {}, [&](const std::pair<Footing, Vec2>& one) {
    return std::pair{one.first, length(one.second - focus)};
  });

  Spawns spawns;
  std::vector<std::pair<Footing, int>> ranks;
  for (const std::pair<Footing, Vec2>& candidate : candidates) {
    const auto& [footing, at] = candidate;
    const auto is_near = [&](const SpawnPoint& taken) {
      return length(taken.at - candidate.second) < kSpacing;
    };
    if (std::ranges::any_of(spawns.points, is_near) || !ground.is_clear(at) ||
        ground.is_on_a_roof(at))
      continue;
    const std::optional<Way> way = ground.best_way(at, footing);
    if (!way) continue;
    // Within a footing, the longest way comes first.
    const std::pair rank{footing, -way->merit};
    const auto place = std::ranges::upper_bound(ranks, rank) - ranks.begin();
    ranks.insert(ranks.begin() + place, rank);
    spawns.points.insert(spawns.points.begin() + place, {at, way->heading_deg});
    spawns.on_mesh += footing == Footing::kFloor ? 0 : 1;
    if (spawns.points.size() == kWanted) break;
  }
  return spawns;
}

}  // namespace switchback::importer
