#include "common/ai/navigation/tile_builder.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <span>
#include <vector>

#include "common/ai/navigation/polygon_merger.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

constexpr double kCostRatio = 1.25;  // from one area number to the next lower
// What the cost is multiplied by, so that a path avoids such ground where it has the choice.
constexpr double kSlopingCost = 1.5;  // over half of the steepest grade
constexpr double kSteepCost = 3;      // over three quarters
constexpr double kVergeCost = 3;
constexpr double kWadingCost = 3;
constexpr double kMoverCost = 10;

constexpr double kVerge = 2.5;          // m along whatever the vehicle cannot cross
constexpr double kLevelEdgeMargin = 2;  // m along the level's edge, left out
constexpr double kMinPatch = 12;        // m², of ground that is joined to no other
constexpr float kOutlineError = 1.1F;   // cells
constexpr int kTriangleEffort = 4;  // a triangle of a solid takes about as long as so many cells

unsigned char area_of_cost(double cost) {
  const double steps = std::round(std::log(cost) / std::log(kCostRatio));
  return static_cast<unsigned char>(std::max(RC_WALKABLE_AREA - steps, 1.0));
}

void multiply_cost(unsigned char& area, double factor) {
  if (area != RC_NULL_AREA) area = area_of_cost(cost_of_area(area) * factor);
}

// Recast fails only for want of memory, or past limits that a tile stays under.
void require(bool done) {
  if (!done) throw std::bad_alloc();
}

// A tile's cells, with a border through which it sees its neighbors' obstacles.
struct Grid {
  Grid(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile, bool fine) {
    const double size = geometry.tile_size;
    const Vec2 sample = geometry.level.terrain.cell;
    const double coarse = std::clamp(std::min(sample.x, sample.y) / 2, size / 64, size / 32);
    const double wanted =
        fine ? std::clamp(agent.radius / 4, size / 128, 1.0) : std::clamp(coarse, 1.0, 4.0);
    const double inner = std::ceil(size / wanted);
    cell = size / inner;
    // Ground that keeps one cell is then at least two radii wide.
    radius = std::max(static_cast<int>(std::ceil(agent.radius / cell - 0.5)), 1);
    verge = static_cast<int>(std::ceil(kVerge / cell));
    border = radius + verge + 2;
    side = static_cast<int>(inner) + 2 * border;
    min = geometry.corner_of(tile) - Vec2{cell, cell} * border;
  }

  Vec2 center(int x, int y) const { return min + Vec2{x + 0.5, y + 0.5} * cell; }
  Box bounds() const {
    return {{min.x, min.y, -Box::kFar}, {min.x + cell * side, min.y + cell * side, Box::kFar}};
  }

  int triangles = 0;  // of solids
  double cell;        // m
  Vec2 min;
  int radius;  // these are in cells
  int verge;
  int border;
  int side;
};

// Solids need fine cells, but for the wide, level faces that a model's ground is made of. A
// tree or a rock only blocks the cells that it touches, and fine cells would make woods slow to
// build.
Grid grid_for(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile) {
  const Grid coarse(geometry, agent, tile, false);
  const std::optional<SolidVegetation>& vegetation = geometry.level.vegetation;
  int triangles = 0;
  bool detailed = false;
  geometry.scenery.for_each_in(coarse.bounds(), [&](const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3 normal = absolute(cross(b - a, c - a));  // twice its area
    ++triangles;
    if (vegetation && triangle.surface == vegetation->surface) return;
    detailed = detailed || normal.z < std::max(10 * length(normal.xy()),
                                               4 * geometry.tile_size * geometry.tile_size);
  });
  Grid grid = detailed ? Grid(geometry, agent, tile, true) : coarse;
  grid.triangles = triangles;
  return grid;
}

struct Floor {
  double height = 0;
  unsigned char area = RC_NULL_AREA;
};

class TileBuilder {
 public:
  TileBuilder(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile)
      : geometry_(geometry),
        level_(geometry.level),
        agent_(agent),
        tile_(tile),
        grid_(grid_for(geometry, agent, tile)) {}

  Bytes build() {
    rasterize();
    mark_water_and_movers();
    erode_edges();
    if (std::ranges::count(areas(), RC_NULL_AREA) == field_.spanCount) return {};
    if (auto data = make_polygons()) return *std::move(data);
    for (unsigned char& area : areas()) area = area == RC_NULL_AREA ? area : RC_WALKABLE_AREA;
    if (auto data = make_polygons()) return *std::move(data);
    const Vec2 middle = grid_.bounds().center().xy();
    log::warning("the ground around {:.0f},{:.0f} is too intricate to plan a way over", middle.x,
                 middle.y);
    return {};
  }

 private:
  std::span<unsigned char> areas() const {
    return {field_.areas, static_cast<std::size_t>(field_.spanCount)};
  }

  unsigned char area_of(const Vec3& point, double grade, std::uint8_t surface_index) const {
    const Surface& surface = level_.surfaces[surface_index];
    const double steepest = agent_.steepest_grade(surface, level_.limits_slope_at(point));
    if (grade >= steepest || agent_.domain == MovementDomain::kWater) return RC_NULL_AREA;
    const double cost = agent_.domain == MovementDomain::kLand ? travel_cost(surface) : 1;
    if (grade > 0.75 * steepest) return area_of_cost(cost * kSteepCost);
    return area_of_cost(grade > 0.5 * steepest ? cost * kSlopingCost : cost);
  }

  // Of the steeper half of a cell. Bumps under a meter long are left to the suspension.
  double terrain_grade(Vec2 at) const {
    const double half = std::max(grid_.cell, 1.0) / 2;
    const auto height = [&](double x, double y) {
      return level_.terrain.height_at(at + Vec2{x, y} * half);
    };
    const double southwest = height(-1, -1);
    const double southeast = height(1, -1);
    const double northwest = height(-1, 1);
    const double northeast = height(1, 1);
    return std::max(length(Vec2{southeast - southwest, northeast - southeast}),
                    length(Vec2{northeast - northwest, northwest - southwest})) /
           (2 * half);
  }

  // The lowest that the vehicle can be at a point. Afloat, that is under its keel, so that whatever
  // reaches above that is in its way.
  Floor floor_at(Vec2 at) const {
    const HeightGrid& terrain = level_.terrain;
    const double ground = terrain.height_at(at);
    if (!terrain.covers({std::abs(at.x) + kLevelEdgeMargin, std::abs(at.y) + kLevelEdgeMargin}))
      return {ground};
    const Water* water = agent_.domain == MovementDomain::kLand ? nullptr : level_.water_at(at);
    if (water != nullptr && water->height > ground) {
      if (agent_.domain == MovementDomain::kLandAndWater) return {water->height, RC_WALKABLE_AREA};
      const double keel = water->height - water->wave_height / 2 - agent_.depth;
      if (keel > ground) return {keel, RC_WALKABLE_AREA};
    }
    return {ground, area_of({at.x, at.y, ground}, terrain_grade(at), terrain.surface_at(at))};
  }

  void rasterize() {
    std::vector<Floor> floors;
    floors.reserve(static_cast<std::size_t>(grid_.side) * grid_.side);
    for (int y = 0; y < grid_.side; ++y) {
      for (int x = 0; x < grid_.side; ++x) floors.push_back(floor_at(grid_.center(x, y)));
    }
    const double bottom = std::ranges::min(floors, {}, &Floor::height).height - 1;
    double top = std::ranges::max(floors, {}, &Floor::height).height + 1;
    geometry_.scenery.for_each_in(grid_.bounds(), [&](const Triangle& triangle) {
      top = std::max(top, triangle.bounds().max.z + 1);
    });
    const double layer = std::max((top - bottom) / RC_SPAN_MAX_HEIGHT, 0.04);
    const auto layers = [&](double height) { return static_cast<int>(std::ceil(height / layer)); };

    const Box box = grid_.bounds();
    const auto low = to_detour({box.min.x, box.min.y, bottom});
    const auto high = to_detour({box.max.x, box.max.y, top});
    rcHeightfield solid;
    require(rcCreateHeightfield(&context_, solid, grid_.side, grid_.side, low.data(), high.data(),
                                static_cast<float>(grid_.cell), static_cast<float>(layer)));
    // Recast joins cells by the step between them, and a slope is a stair to it.
    const double steepest = std::max(agent_.steepest_grade({}, false), 0.0);
    const double climb = grid_.triangles > 0 ? std::max(agent_.step, steepest * grid_.cell + layer)
                                             : 2 * grid_.cell + layer;
    const int step = static_cast<int>(climb / layer);
    add_scenery(solid, step);
    for (int i = 0; const Floor& floor : floors) {
      add_floor(solid, i++, layers(floor.height - bottom), floor.area, step);
    }
    // Recast counts headroom to 255 layers.
    const int headroom = std::min(layers(agent_.height), 255);
    rcFilterWalkableLowHeightSpans(&context_, headroom, solid);
    require(rcBuildCompactHeightfield(&context_, headroom, step, solid, field_));
  }

  void add_scenery(rcHeightfield& solid, int step) {
    geometry_.scenery.for_each_in(grid_.bounds(), [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      const Vec3 normal = cross(b - a, c - a);
      const unsigned char area =
          normal.z > 0 ? area_of((a + b + c) / 3, length(normal.xy()) / normal.z, triangle.surface)
                       : RC_NULL_AREA;
      require(rcRasterizeTriangle(&context_, to_detour(a).data(), to_detour(b).data(),
                                  to_detour(c).data(), area, solid, step));
    });
  }

  // Recast merges spans to the highest area number, so a floor under a solid must bring none.
  void add_floor(rcHeightfield& solid, int cell, int top, unsigned char area, int step) {
    for (const rcSpan* span = solid.spans[cell]; span != nullptr; span = span->next) {
      const int above = static_cast<int>(span->smax) - top;
      const bool covers = span->area != RC_NULL_AREA ? above >= 0 : above > step;
      if (covers && static_cast<int>(span->smin) <= top) area = RC_NULL_AREA;
    }
    require(rcAddSpan(&context_, solid, cell % grid_.side, cell / grid_.side, 0,
                      static_cast<unsigned short>(top), area, 0));
  }

  void mark_water_and_movers() {
    std::vector<Box> sweeps;
    for (const Mover& mover : level_.movers) {
      Box box;
      for (const Vec3& vertex : mover.mesh.vertices) {
        const double out = length(vertex.xy());
        box = mover.spin == 0 ? box.with(vertex)
                              : box.with(Box::around(kUp * vertex.z, {out, out, 0}));
      }
      box = Box{box.min + mover.origin, box.max + mover.origin}.swept(mover.travel);
      box = box.grown(agent_.radius + 1);
      if (box.overlaps(grid_.bounds())) sweeps.push_back(box);
    }
    for (int cell = 0; cell < grid_.side * grid_.side; ++cell) {
      const Vec2 at = grid_.center(cell % grid_.side, cell / grid_.side);
      const Water* water = agent_.domain == MovementDomain::kLand ? level_.water_at(at) : nullptr;
      const unsigned first = field_.cells[cell].index;
      for (unsigned i = first; i < first + field_.cells[cell].count; ++i) {
        const Vec3 point{at.x, at.y, field_.bmin[1] + field_.spans[i].y * double{field_.ch}};
        if (water != nullptr && water->height > point.z) {
          multiply_cost(field_.areas[i], kWadingCost);
          if (water->height - point.z > agent_.depth) field_.areas[i] = RC_NULL_AREA;
        }
        const auto holds = [&](const Box& sweep) { return sweep.contains({point, point}); };
        if (std::ranges::any_of(sweeps, holds)) multiply_cost(field_.areas[i], kMoverCost);
      }
    }
  }

  // Takes out the vehicle's radius along every edge, and makes a verge of what lies next to that.
  void erode_edges() {
    require(rcMedianFilterWalkableArea(&context_, field_));
    require(rcErodeWalkableArea(&context_, grid_.radius, field_));
    const std::vector<unsigned char> kept(areas().begin(), areas().end());
    require(rcErodeWalkableArea(&context_, grid_.verge, field_));
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (field_.areas[i] != RC_NULL_AREA) continue;
      field_.areas[i] = kept[i];
      multiply_cost(field_.areas[i], kVergeCost);
    }
  }

  // Nothing if they are too many.
  std::optional<Bytes> make_polygons() {
    const auto least = static_cast<int>(kMinPatch / (grid_.cell * grid_.cell));
    rcContourSet outlines;
    rcPolyMesh mesh;
    if (!rcBuildDistanceField(&context_, field_) ||
        !rcBuildRegions(&context_, field_, grid_.border, least, grid_.side * grid_.side / 16) ||
        !rcBuildContours(&context_, field_, kOutlineError, 0, outlines) ||
        !rcBuildPolyMesh(&context_, outlines, 3, mesh)) {
      return std::nullopt;
    }
    if (mesh.npolys == 0) return Bytes{};
    const MergedPolygons merged = merge_triangles(mesh);
    const auto count = static_cast<int>(merged.areas.size());
    if (count > kMaxTilePolygons) return std::nullopt;
    const std::vector<std::uint16_t> flags(merged.areas.size(), 1);
    dtNavMeshCreateParams params{.verts = mesh.verts,
                                 .vertCount = mesh.nverts,
                                 .polys = merged.polygons.data(),
                                 .polyFlags = flags.data(),
                                 .polyAreas = merged.areas.data(),
                                 .polyCount = count,
                                 .nvp = DT_VERTS_PER_POLYGON,
                                 .tileX = tile_.column,
                                 .tileY = tile_.row,
                                 .cs = mesh.cs,
                                 .ch = mesh.ch};
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    // Detour joins tiles' edges that are within twice this in height. Polygons are flat where hills
    // are not, so it is as much as cannot take a deck for the ground below.
    params.walkableClimb = static_cast<float>(grid_.triangles > 0 ? std::max(agent_.height / 2, 0.6)
                                                                  : geometry_.tile_size);
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&params, &data, &size));
    const std::unique_ptr<unsigned char, decltype(&dtFree)> owner(data, dtFree);
    return Bytes(data, data + size);
  }

  const NavGeometry& geometry_;
  const Level& level_;
  const NavAgent& agent_;
  TileIndex tile_;
  Grid grid_;
  rcContext context_{false};
  rcCompactHeightfield field_;
};

}  // namespace

Bytes build_tile(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile) {
  return TileBuilder(geometry, agent, tile).build();
}

int effort_of_tile(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile) {
  const Grid grid = grid_for(geometry, agent, tile);
  return grid.side * grid.side + kTriangleEffort * grid.triangles;
}

double cost_of_area(int area) { return std::pow(kCostRatio, RC_WALKABLE_AREA - area); }

}  // namespace switchback
