#include "common/ai/navigation/nav_mesh.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <new>
#include <unordered_set>
#include <utility>

#include "common/ai/navigation/tile_builder.h"
#include "common/ai/planar_geometry.h"
#include "common/core/assert.h"

namespace switchback {
namespace {

constexpr double kNudge = 0.05;  // m, to move a line's end off an edge and into a polygon
constexpr std::size_t kMaxRequestedTiles = 256;

Vec3 from_detour(const float* point) { return {point[0], point[2], point[1]}; }

void require(dtStatus status) {
  if (dtStatusFailed(status)) throw std::bad_alloc();
}

struct Polygon {
  const dtMeshTile* tile = nullptr;
  const dtPoly* poly = nullptr;

  int corners() const { return poly->vertCount; }
  Vec3 corner(int i) const {
    return from_detour(tile->verts + std::size_t{3} * poly->verts[i % corners()]);
  }
  // Seen from above, its corners run clockwise.
  bool holds(Vec2 at) const {
    for (int i = 0; i < corners(); ++i) {
      const Vec2 edge = (corner(i + 1) - corner(i)).xy();
      if (cross(edge, at - corner(i).xy()) > 1e-3 * length(edge)) return false;
    }
    return true;
  }
};

}  // namespace

struct NavMesh::DetourState {
  const NavGeometry& geometry;
  NavAgent agent;
  PlanningBudget& budget;
  std::unique_ptr<TileStore> store;
  std::deque<TileIndex> requested;
  MeshStatistics statistics;
  std::map<TileIndex, Bytes> tiles;  // Detour works in these bytes
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;

  Polygon polygon(PolygonId id) const {
    Polygon found;
    mesh.getTileAndPolyByRefUnsafe(static_cast<dtPolyRef>(id), &found.tile, &found.poly);
    return found;
  }

  // A query's tiles must all fit at once.
  double limit_radius(double radius) const {
    const bool all_fit = geometry.columns * geometry.rows <= kMaxLoadedTiles;
    return all_fit ? std::min(radius, 2 * kMaxLevelSize)
                   : std::min(radius, 28 * geometry.tile_size);
  }

  bool lacks(TileIndex tile) const {
    return tile.column >= 0 && tile.row >= 0 && tile.column < geometry.columns &&
           tile.row < geometry.rows && !tiles.contains(tile);
  }

  // Returns whether there was nothing to do.
  bool prepare(TileIndex tile) {
    if (!lacks(tile)) return true;
    budget.settle();  // it may be the one under way
    if (!lacks(tile)) return false;
    const auto data = std::make_shared<std::optional<Bytes>>();
    if (store) *data = store->take(tile, !budget.is_limited());
    const bool is_stored = data->has_value();
    ++(is_stored ? statistics.tiles_read : statistics.tiles_built);
    const int effort = effort_of_tile(geometry, agent, tile);
    statistics.effort += effort;
    budget.run(
        effort,
        [this, tile, data, is_stored] {
          if (!is_stored) *data = build_tile(geometry, agent, tile);
        },
        [this, tile, data, is_stored] {
          if (store && !is_stored) store->save(tile, data->value());
          add(tile, std::move(data->value()));
        });
    return false;
  }

  // Returns whether it is there.
  bool request(TileIndex tile) {
    if (budget.left() > 0) prepare(tile);
    if (!lacks(tile)) return true;
    if (requested.size() < kMaxRequestedTiles && std::ranges::count(requested, tile) == 0)
      requested.push_back(tile);
    return false;
  }

  void add(TileIndex tile, Bytes bytes) {
    if (tiles.size() == kMaxLoadedTiles) clear();
    Bytes& data = tiles[tile] = std::move(bytes);
    if (!data.empty()) {
      require(mesh.addTile(data.data(), static_cast<int>(data.size()), 0, 0, nullptr));
    }
  }

  // Whether it `holds` for each tile around a point. It stops at the first for which it does not.
  bool all_around(Vec2 at, double radius, const std::function<bool(TileIndex)>& holds) const {
    const TileIndex first = geometry.tile_at(at - Vec2{radius, radius});
    const TileIndex last = geometry.tile_at(at + Vec2{radius, radius});
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) {
        if (!holds({column, row})) return false;
      }
    }
    return true;
  }

  void clear() {
    for (const auto& [tile, data] : tiles) {
      mesh.removeTile(mesh.getTileRefAt(tile.column, tile.row, 0), nullptr, nullptr);
    }
    tiles.clear();
    ++statistics.evictions;
  }
};

NavMesh::NavMesh(const NavGeometry& geometry, const NavAgent& agent, PlanningBudget& budget,
                 std::unique_ptr<TileStore> store)
    : detour_(new DetourState{geometry, agent, budget, std::move(store)}) {
  const auto [x, height, y] = to_detour({geometry.corner_of({}).x, geometry.corner_of({}).y, 0});
  const auto size = static_cast<float>(geometry.tile_size);
  const dtNavMeshParams params{{x, height, y}, size, size, kMaxLoadedTiles, kMaxTilePolygons};
  require(detour_->mesh.init(&params));
  require(detour_->query.init(&detour_->mesh, 64));
  for (int area = 0; area < DT_MAX_AREAS; ++area) {
    detour_->filter.setAreaCost(area, static_cast<float>(cost_of_area(area)));
  }
}

NavMesh::~NavMesh() = default;

const NavGeometry& NavMesh::geometry() const { return detour_->geometry; }
const MeshStatistics& NavMesh::statistics() const { return detour_->statistics; }
const PlanningBudget& NavMesh::budget() const { return detour_->budget; }

void NavMesh::count_effort(int effort) {
  detour_->statistics.effort += effort;
  detour_->budget.spend(effort);
}

void NavMesh::run(int effort, std::function<void()> work, std::function<void()> finish) {
  detour_->statistics.effort += effort;
  detour_->budget.run(effort, std::move(work), std::move(finish));
}

bool NavMesh::request_around(Vec2 at, double radius) {
  const int evictions = statistics().evictions;
  bool all = true;
  detour_->all_around(at, radius, [&](TileIndex tile) {
    all = detour_->request(tile) && all;
    return true;
  });
  return statistics().evictions == evictions ? all : request_around(at, radius);
}

bool NavMesh::load_requested_tile() {
  if (detour_->requested.empty()) return false;
  detour_->prepare(detour_->requested.front());
  detour_->requested.pop_front();
  return true;
}

// Detour's own ray can circle for ever among slivers. This one enters no polygon twice.
std::optional<double> NavMesh::cost_of_ray(const MeshPoint& from, const Vec3& to) const {
  const Vec2 start = from.at.xy();
  const Vec2 ray = to.xy() - start;
  std::vector<PolygonId> crossed;
  double cost = 0;
  for (MeshPoint here = from;;) {
    crossed.push_back(here.polygon);
    const double rate = cost_per_meter(here.polygon);
    if (detour_->polygon(here.polygon).holds(to.xy())) {
      return cost + rate * distance(here.at, grounded({to.x, to.y, here.at.z}));
    }
    std::optional<MeshPoint> next;
    double farthest = dot(here.at.xy() - start, ray) - 1e-3 * length(ray);
    for (const Portal& portal : portals(here.polygon)) {
      const double first = cross(ray, portal.start.xy() - start);
      const double second = cross(ray, portal.end.xy() - start);
      if (first * second > 0 || first == second) continue;
      const Vec3 at = mix(portal.start, portal.end, first / (first - second));
      const double along = dot(at.xy() - start, ray);
      if (along < farthest || std::ranges::count(crossed, portal.to) > 0) continue;
      next = MeshPoint{portal.to, at};
      farthest = along;
    }
    if (!next) return std::nullopt;
    cost += rate * distance(here.at, next->at);
    here = *next;
  }
}

Vec3 NavMesh::grounded(const Vec3& point) const {
  return geometry().grounded(point, detour_->agent.domain != MovementDomain::kLand);
}

std::optional<Vec3> NavMesh::nearest_point(const Vec3& to, double radius) {
  const double most = detour_->limit_radius(radius);
  for (double reach = std::min(most, 4.0);; reach = std::min(most, 2 * reach)) {
    if (!request_around(to.xy(), reach)) return std::nullopt;
    const std::vector<MeshPoint> found = nearest_mesh_points(to, reach);
    if (!found.empty()) return grounded(found.front().at);
    if (!(reach < most)) return std::nullopt;
  }
}

std::optional<Vec3> NavMesh::random_reachable_point(const Vec3& from, double radius,
                                                    Random& random) {
  const double reach = detour_->limit_radius(radius);
  const std::optional<Vec3> start = nearest_point(from, reach);
  if (!start) return std::nullopt;
  const int evictions = statistics().evictions;
  std::vector<PolygonId> reached{nearest_mesh_points(*start, 1).front().polygon};
  std::unordered_set<PolygonId> seen(reached.begin(), reached.end());
  std::vector<std::array<Vec3, 3>> triangles;
  std::vector<double> areas;  // each with all before it
  for (std::size_t i = 0; i < reached.size(); ++i) {
    while (!prepare_neighbors(reached[i])) {
      if (statistics().evictions != evictions) return random_reachable_point(from, reach, random);
    }
    const Polygon polygon = detour_->polygon(reached[i]);
    for (int corner = 2; corner < polygon.corners(); ++corner) {
      const auto& [a, b, c] = triangles.emplace_back(
          std::array{polygon.corner(0), polygon.corner(corner - 1), polygon.corner(corner)});
      areas.push_back((areas.empty() ? 0 : areas.back()) + std::abs(cross(b - a, c - a).z));
    }
    for (const Portal& portal : portals(reached[i])) {
      if (distance_to_segment(from.xy(), portal.start.xy(), portal.end.xy()) > reach) continue;
      if (seen.insert(portal.to).second) reached.push_back(portal.to);
    }
  }
  // Polygons reach out of the circle, and a small circle can take many tries to hit.
  for (int tries = 0; tries < 10'000; ++tries) {
    const auto pick = std::ranges::lower_bound(areas, random.between(0, areas.back()));
    const auto& [a, b, c] = triangles[static_cast<std::size_t>(pick - areas.begin())];
    const Vec3 across = mix(b, c, random.unit());
    const Vec3 point = mix(a, across, std::sqrt(random.unit()));
    if (length((point - from).xy()) <= reach) return grounded(point);
  }
  return start;
}

bool NavMesh::is_clear(const Vec3& from, Vec2 to) {
  if (!geometry().level.terrain.covers(from.xy()) || !geometry().level.terrain.covers(to))
    return false;
  const double stride = geometry().tile_size / 4;
  const int steps = static_cast<int>(length(to - from.xy()) / stride) + 1;
  const int evictions = statistics().evictions;
  bool is_loaded = true;
  for (int step = 0; step <= steps; ++step) {
    const Vec2 at = from.xy() + (to - from.xy()) * (static_cast<double>(step) / steps);
    is_loaded = request_around(at, stride) && is_loaded;
  }
  if (!is_loaded) return false;
  if (statistics().evictions != evictions) return is_clear(from, to);
  return cost_between(from, {to.x, to.y, from.z}).has_value();
}

bool NavMesh::prepare_around(Vec2 at, double radius) {
  return detour_->all_around(at, radius, [&](TileIndex tile) { return detour_->prepare(tile); });
}

bool NavMesh::prepare_neighbors(PolygonId polygon) {
  // By Detour's number for a tile's side, halved.
  constexpr std::array<TileIndex, 4> kBeyond{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const auto [tile, poly] = detour_->polygon(polygon);
  for (int edge = 0; edge < poly->vertCount; ++edge) {
    if ((poly->neis[edge] & DT_EXT_LINK) == 0) continue;
    const TileIndex way = kBeyond[(poly->neis[edge] & 7U) / 2];
    if (!detour_->prepare({tile->header->x + way.column, tile->header->y + way.row})) return false;
  }
  return true;
}

std::vector<MeshPoint> NavMesh::nearest_mesh_points(const Vec3& near, double radius) const {
  struct Collector : dtPolyQuery {
    std::vector<dtPolyRef> found;
    void process(const dtMeshTile* /*tile*/, dtPoly** /*polygons*/, dtPolyRef* refs,
                 int count) override {
      found.insert(found.end(), refs, refs + count);
    }
  } collector;
  std::vector<MeshPoint> points;
  const Vec2 beyond = absolute(near).xy() - geometry().level.terrain.size() * 0.5;
  if (!(beyond.x <= radius && beyond.y <= radius)) return points;
  const auto center = to_detour(near);
  const auto reach = to_detour({radius, radius, 1e6});
  detour_->query.queryPolygons(center.data(), reach.data(), &detour_->filter, &collector);
  for (const dtPolyRef ref : collector.found) {
    std::array<float, 3> point{};
    detour_->query.closestPointOnPoly(ref, center.data(), point.data(), nullptr);
    const Vec3 at = from_detour(point.data());
    if (length((at - near).xy()) <= radius) points.push_back({PolygonId{ref}, at});
  }
  if (points.size() > 1) {
    for (MeshPoint& each : points) each.at = grounded(each.at);
    std::ranges::stable_sort(points, {}, [&](const auto& each) { return distance(each.at, near); });
  }
  return points;
}

std::vector<Portal> NavMesh::portals(PolygonId polygon) const {
  const Polygon from = detour_->polygon(polygon);
  std::vector<Portal> found;
  for (unsigned i = from.poly->firstLink; i != DT_NULL_LINK; i = from.tile->links[i].next) {
    const dtLink& link = from.tile->links[i];
    const Vec3 start = from.corner(link.edge);
    const Vec3 end = from.corner(link.edge + 1);
    // Between tiles, two polygons may share only a part of an edge.
    const bool whole = link.side == 0xff;
    found.push_back({PolygonId{link.ref}, whole ? start : mix(start, end, link.bmin / 255.0),
                     whole ? end : mix(start, end, link.bmax / 255.0)});
  }
  return found;
}

double NavMesh::cost_per_meter(PolygonId polygon) const {
  return detour_->filter.getAreaCost(detour_->polygon(polygon).poly->getArea());
}

std::vector<PathPoint> NavMesh::line_through(std::span<const PolygonId> corridor, const Vec3& from,
                                             const Vec3& to) const {
  SB_ASSERT(!corridor.empty());
  std::vector<dtPolyRef> refs;
  refs.reserve(corridor.size());
  for (const PolygonId id : corridor) refs.push_back(static_cast<dtPolyRef>(id));
  const std::size_t most = 2 * refs.size() + 2;
  std::vector<float> points(3 * most);
  std::vector<dtPolyRef> entered(most);
  int count = 0;
  detour_->query.findStraightPath(to_detour(from).data(), to_detour(to).data(), refs.data(),
                                  static_cast<int>(refs.size()), points.data(), nullptr,
                                  entered.data(), &count, static_cast<int>(most),
                                  DT_STRAIGHTPATH_ALL_CROSSINGS);
  std::vector<PathPoint> line{{from}};
  for (std::size_t i = 1; i < static_cast<std::size_t>(count); ++i) {
    const Vec3 at = from_detour(&points[3 * i]);
    const PolygonId within = entered[i - 1] != 0 ? PolygonId{entered[i - 1]} : corridor.back();
    line.push_back({at, line.back().cost + distance(line.back().at, at) * cost_per_meter(within)});
  }
  return line;
}

std::optional<double> NavMesh::cost_between(const Vec3& from, const Vec3& to) const {
  const Vec3 along = clamp_length((to - from) / 3, kNudge);
  // A ray along an edge or through a corner can lose its way, and one just beside it does not.
  for (const double side : {0.2, -0.2}) {
    const Vec3 aside = cross(kUp, along) * side;
    const std::vector<MeshPoint> points = nearest_mesh_points(from + along + aside, kNudge / 10);
    if (points.empty()) continue;
    if (const auto cost = cost_of_ray(points.front(), to - along + aside)) return cost;
  }
  return std::nullopt;
}

}  // namespace switchback
