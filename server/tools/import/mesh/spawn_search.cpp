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
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kMaxMeshSpawns = 16;
constexpr double kSpacing = 10;             // m between spawn points
constexpr double kClearance = 3;            // m around one, along both axes
constexpr double kHeadroom = 5;             // m
constexpr double kMaxSpawnSlope = 0.1;      // meters a meter, at a spawn point
constexpr double kMaxBump = 0.2;            // m off a plane
constexpr double kMaxDrivableSlope = 0.45;  // meters a meter, on the path from one
constexpr double kGentleSlope = 0.15;       // meters a meter, on a path that any car takes
constexpr double kMaxSlopeChange = 0.2;  // change of slope between samples, which a bumper clears
constexpr double kSampleSpacing = 2;     // m between the samples of a path
constexpr int kMaxExitSamples = 40;      // along a path
constexpr int kMinExitSamples = 5;
constexpr std::size_t kOpenGroundSamples = 2500;  // a hectare
constexpr double kMaxRoofLength = 150;            // m; anything longer is a raised road
constexpr int kSamples = 3000;                    // of each ground type
constexpr int kHeadings = 36;

struct GroundSample {
  double height = 0;
  SpawnGround ground_type = SpawnGround::kFloor;
};

struct ExitPath {
  double heading_deg = 0;
  int score = 0;  // grows with its length
};

class GroundQuery {
 public:
  GroundQuery(const Mesh& mesh, const GroundPlane& floor) : tree_(mesh), floor_(floor) {}

  // The topmost, which is where the server puts a vehicle.
  std::optional<GroundSample> ground_at(Vec2 at) const {
    if (2 * std::abs(at.x) > floor_.size.x || 2 * std::abs(at.y) > floor_.size.y)
      return std::nullopt;
    GroundSample top{floor_.height};
    tree_.for_each_in(
        {{at.x, at.y, -Box::kFar}, {at.x, at.y, Box::kFar}}, [&](const Triangle& one) {
          const auto& [a, b, c] = one.corners;
          const Vec3 weights{cross(b.xy() - at, c.xy() - at), cross(c.xy() - at, a.xy() - at),
                             cross(a.xy() - at, b.xy() - at)};
          const double sum = weights.x + weights.y + weights.z;
          if (sum < 1e-12 || std::min({weights.x, weights.y, weights.z}) < -1e-12) return;
          const double height = dot(weights, {a.z, b.z, c.z}) / sum;
          if (height > top.height) top = {height, static_cast<SpawnGround>(one.surface)};
        });
    return top;
  }

  // The worst ground type near a place, or kNone unless it is level and even.
  SpawnGround worst_ground_around(Vec2 at) const {
    const auto height = [&](Vec2 side) { return height_at(at + side * kClearance); };
    const Vec2 rise = slope_at(at) * kClearance;
    if (!(length(rise) <= kMaxSpawnSlope * kClearance)) return SpawnGround::kNone;
    const double middle = height({});
    SpawnGround worst = SpawnGround::kRoad;
    for (const double east : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      for (const double north : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
        const std::optional<GroundSample> ground = ground_at(at + Vec2{east, north} * kClearance);
        if (!ground || std::abs(ground->height - middle - dot(rise, {east, north})) > kMaxBump) {
          return SpawnGround::kNone;
        }
        if (std::abs(east) + std::abs(north) <= 1) worst = std::max(worst, ground->ground_type);
      }
    }
    return worst;
  }

  // Of posts, walls and ceilings, which samples of the ground miss.
  bool is_clear(Vec2 at) const {
    const Vec2 slope = slope_at(at);
    const Vec3 middle{at.x, at.y, height_at(at)};
    return is_empty(middle, kForward + kUp * slope.x, {kClearance, kClearance}, slope.y);
  }

  // A roof is ground that is small, and ends in a drop on most sides.
  bool is_on_a_roof(Vec2 at) {
    using Cell = std::pair<int, int>;
    const Cell start{std::lround(at.x / kSampleSpacing), std::lround(at.y / kSampleSpacing)};
    if (const auto known = roofs_.find(start); known != roofs_.end()) return known->second;
    const auto height_of = [&](Cell cell) {
      return height_at(Vec2{1.0 * cell.first, 1.0 * cell.second} * kSampleSpacing);
    };
    std::vector<Cell> reached{start};
    std::set<Cell> seen{start};
    int drops_minus_walls = 0;
    for (std::size_t i = 0; i < reached.size() && reached.size() < kOpenGroundSamples; ++i) {
      const auto [x, y] = reached[i];
      const double height = height_of(reached[i]);
      for (const Cell& next : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
        if (seen.contains(next)) continue;
        const double rise = height_of(next) - height;
        if (std::abs(rise) <= kMaxDrivableSlope * kSampleSpacing) {
          seen.insert(next);
          reached.push_back(next);
        } else {
          // A parapet is no wall, if the drop lies just behind it.
          const double beyond = height_of({3 * next.first - 2 * x, 3 * next.second - 2 * y});
          drops_minus_walls +=
              std::min(rise, beyond - height) < -kMaxDrivableSlope * kSampleSpacing ? 1 : -1;
        }
      }
    }
    Box region;
    for (const auto& [x, y] : reached)
      region = region.with(Vec3{x * kSampleSpacing, y * kSampleSpacing});
    const bool is_roof = reached.size() < kOpenGroundSamples && drops_minus_walls > 0 &&
                         distance(region.min, region.max) < kMaxRoofLength &&
                         !is_base(region, height_at(at));
    for (const Cell& cell : reached) roofs_[cell] = is_roof;
    return is_roof;
  }

  // The longest open path, on the same ground type if it can be. Nothing if all are short.
  std::optional<ExitPath> best_exit(Vec2 at, SpawnGround ground_type) const {
    std::optional<ExitPath> best;
    for (int i = 0; i < kHeadings; ++i) {
      const double heading = 360.0 * i / kHeadings;
      const Vec2 ahead = direction_of(heading);
      Vec3 from{at.x, at.y, height_at(at)};
      double slope = dot(slope_at(at), ahead);
      int run = 0;
      int kept = 0;  // samples before it first leaves that ground type, or gets steep
      for (; run < kMaxExitSamples; ++run) {
        const Vec2 next = from.xy() + ahead * kSampleSpacing;
        const std::optional<GroundSample> ground = ground_at(next);
        if (!ground) break;
        const double before = std::exchange(slope, (ground->height - from.z) / kSampleSpacing);
        if (std::abs(slope) > kMaxDrivableSlope || std::abs(slope - before) > kMaxSlopeChange)
          break;
        const Vec3 to{next.x, next.y, ground->height};
        if (!is_empty(mix(from, to, 0.5) + kUp * kMaxBump, (to - from) / kSampleSpacing,
                      {kSampleSpacing / 2, 1.2}, 0))
          break;
        kept += kept == run && ground->ground_type <= ground_type && std::abs(slope) <= kGentleSlope
                    ? 1
                    : 0;
        from = to;
      }
      const int score = run + 5 * kept;
      if (run < kMinExitSamples || (best && score <= best->score)) continue;
      best = ExitPath{heading > 180 ? heading - 360 : heading, score};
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
    return ground_at(at).value_or(GroundSample{2 * kMaxLevelHeight}).height;
  }

  Vec2 slope_at(Vec2 at) const {
    const auto change = [&](Vec2 side) {
      return (height_at(at + side) - height_at(at - side)) / (2 * kClearance);
    };
    return {change({kClearance, 0}), change({0, kClearance})};
  }

  // Whether nothing stands over a rectangle of ground. `ahead` is a meter long from above, and
  // `bank` is the slope to its left.
  bool is_empty(const Vec3& middle, const Vec3& ahead, Vec2 half_size, double bank) const {
    const Vec3 along{ahead.x, ahead.y, 0};
    const Vec3 across{-ahead.y, ahead.x, 0};
    const Vec3 up = kUp - along * ahead.z - across * bank;
    const std::array<std::pair<Vec3, double>, 6> sides{{{-up, -1.5 * kMaxBump},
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
  GroundPlane floor_;
  std::map<std::pair<int, int>, bool> roofs_;
};

std::array<Vec3, 3> corners_of(const Mesh& mesh, const MeshTriangle& triangle) {
  const auto [a, b, c] = triangle.corners;
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

// The densest geometry is most likely where its author meant players to be.
Vec2 median_position(const Mesh& mesh) {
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

// Evenly over the triangles of one ground type that are level enough, so that no narrow road is
// missed.
void sample_triangles(const Mesh& mesh, SpawnGround ground_type, Random& random,
                      std::vector<Vec2>& places) {
  std::vector<double> areas;  // of each triangle and all before it
  areas.reserve(mesh.triangles.size());
  double total = 0;
  for (const MeshTriangle& triangle : mesh.triangles) {
    const auto [a, b, c] = corners_of(mesh, triangle);
    const Vec3 area = cross(b - a, c - a) * 0.5;
    const bool counts = static_cast<SpawnGround>(triangle.surface) == ground_type &&
                        length(area.xy()) < kMaxSpawnSlope * area.z;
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

std::vector<Vec2> candidates_on(const Mesh& mesh, const GroundPlane& floor, Vec2 focus) {
  std::vector<Vec2> places;
  Random random(1);
  sample_triangles(mesh, SpawnGround::kRoad, random, places);
  sample_triangles(mesh, SpawnGround::kOther, random, places);
  constexpr int kReach = 30;
  for (int x = -kReach; x <= kReach; ++x) {
    for (int y = -kReach; y <= kReach; ++y) {
      places.push_back(focus + Vec2{x * kSampleSpacing, y * kSampleSpacing});
      places.push_back({floor.size.x * x / (2 * kReach + 2), floor.size.y * y / (2 * kReach + 2)});
    }
  }
  for (Vec2& place : places) place = {std::round(10 * place.x) / 10, std::round(10 * place.y) / 10};
  return places;
}

}  // namespace

MeshSpawns find_mesh_spawns(const Mesh& mesh, const GroundPlane& floor) {
  GroundQuery ground(mesh, floor);
  const Vec2 focus = median_position(mesh);
  std::vector<std::pair<SpawnGround, Vec2>> candidates;
  for (const Vec2 at : candidates_on(mesh, floor, focus)) {
    const SpawnGround ground_type = ground.worst_ground_around(at);
    if (ground_type != SpawnGround::kNone) candidates.emplace_back(ground_type, at);
  }
  std::ranges::stable_sort(candidates, {}, [&](const std::pair<SpawnGround, Vec2>& one) {
    return std::pair{one.first, length(one.second - focus)};
  });

  MeshSpawns spawns;
  std::vector<std::pair<SpawnGround, int>> ranks;
  for (const std::pair<SpawnGround, Vec2>& candidate : candidates) {
    const auto& [ground_type, at] = candidate;
    const auto is_near = [&](const SpawnPoint& taken) {
      return length(taken.at - candidate.second) < kSpacing;
    };
    if (std::ranges::any_of(spawns.points, is_near) || !ground.is_clear(at) ||
        ground.is_on_a_roof(at))
      continue;
    const std::optional<ExitPath> path = ground.best_exit(at, ground_type);
    if (!path) continue;
    // Within a ground type, the longest path comes first.
    const std::pair rank{ground_type, -path->score};
    const auto place = std::ranges::upper_bound(ranks, rank) - ranks.begin();
    ranks.insert(ranks.begin() + place, rank);
    spawns.points.insert(spawns.points.begin() + place, {at, path->heading_deg});
    spawns.on_mesh += ground_type == SpawnGround::kFloor ? 0 : 1;
    if (spawns.points.size() == kMaxMeshSpawns) break;
  }
  return spawns;
}

}  // namespace switchback::importer
