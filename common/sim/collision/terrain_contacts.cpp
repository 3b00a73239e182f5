// Contacts of a hull with the terrain, straight on the height array.
//
// The height of a hull over the terrain is linear between three kinds of place, so its every low
// point is at one of them: a corner of the hull, a crossing of one of its edges with a line of the
// grid, or a sample of the terrain under one of its faces. Checking those misses no peak.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/core/scalar.h"
#include "common/core/vectorized.h"
#include "common/sim/collision/narrowphase.h"

namespace switchback {
namespace {

// A hull that moves less than this in a tick, in meters, is looked at only where it starts.
constexpr double kShortMotion = 0.1;
constexpr int kMaxSweepSamples = 8;
constexpr double kLevelTolerance = 1e-7;  // meters of difference that still count as level
constexpr double kProbeStep = 1e-3;  // m along an edge, at which to see if it rises from the ground

// Rounds down, with no call into libm.
std::int64_t floor_to_int(double x) {
  const auto whole = static_cast<std::int64_t>(x);
  return whole - (static_cast<double>(whole) > x ? 1 : 0);
}

// The hull at one place along its motion.
class TerrainCollider {
 public:
  TerrainCollider(const TerrainIndex& terrain, const SweptHull& swept, double time,
                  double time_ahead, ContactPoints& points)
      : terrain_(terrain),
        grid_(terrain.grid()),
        hull_(swept.hull),
        advance_(swept.motion * time),
        ahead_(swept.motion * time_ahead),
        frame_{swept.frame.origin + advance_, swept.frame.axes},
        margin_(kContactMargin + swept.swing),
        reach_(margin_ + length(ahead_)),
        points_(points) {}

  void run(double top) {
    const double ceiling = top + margin_ + std::max(0.0, -ahead_.z);
    thread_local std::vector<Vec3> thread_corners;
    thread_local std::vector<Place> thread_places;
    std::vector<Vec3>& corners = thread_corners;
    std::vector<Place>& places = thread_places;
    corners.clear();
    places.clear();
    for (const Vec3& vertex : hull_.vertices) {
      corners.push_back(frame_.to_world(vertex));
      if (corners.back().z <= ceiling) places.push_back({corners.back()});
    }
    for (const auto& [first, second] : hull_.edges) {
      if (std::min(corners[first].z, corners[second].z) <= ceiling)
        list_crossings(corners[first], corners[second], ceiling, places);
    }
    for (std::size_t i = 0; i < places.size(); i += kLanes)
      try_places(lanes_from(places, i), places.size() - i);

    const Box bounds = world_bounds(frame_, hull_.bounds);
    const CellRange cells = terrain_.cells_under(bounds);
    const double floor = bounds.min.z - (ceiling - top);
    for (int row = cells.first_row + 1; row <= cells.last_row; ++row) {
      for (int column = cells.first_column + 1; column <= cells.last_column; ++column) {
        if (grid_.heights[grid_.index(column, row)] >= floor) try_peak(column, row);
      }
    }
  }

 private:
  // A corner of the hull, or a point of one of its edges.
  struct Place {
    Vec3 at;
    Vec3 along;  // the edge's direction; 0 at a corner
  };

  void add(const Vec3& on_hull, const Vec3& normal, double gap) {
    if (gap > margin_ + std::max(0.0, -dot(ahead_, normal))) return;
    // Ground that lies ahead cannot be pressing on the hull yet.
    const double gap_now = advance_ == Vec3{} ? gap : std::max(0.0, gap - dot(advance_, normal));
    points_.push_back({on_hull - advance_, on_hull - normal * gap, normal, gap_now});
  }

  // Where an edge crosses the grid's columns, rows and diagonals.
  void list_crossings(const Vec3& from, const Vec3& to, double ceiling,
                      std::vector<Place>& places) const {
    const Vec2 start = terrain_.to_grid(from.xy());
    const Vec2 end = terrain_.to_grid(to.xy());
    const Vec3 direction = normalized(to - from);
    const auto list = [&](double first, double last) {
      const std::int64_t until = floor_to_int(std::max(first, last));
      for (std::int64_t line = floor_to_int(std::min(first, last)) + 1; line <= until; ++line) {
        const Vec3 at = mix(from, to, (static_cast<double>(line) - first) / (last - first));
        if (at.z <= ceiling) places.push_back({at, direction});
      }
    };
    list(start.x, end.x);
    list(start.y, end.y);
    list(start.x - start.y, end.x - end.y);
  }

  // A crossing counts if the edge rises from the ground on both sides of it. Its normal lies
  // between those of the ground's two facets there, and is square to the edge.
  void try_places(const LaneItems<Place>& four, std::size_t count) {
    const Quad3 at = gather(four, &Place::at);
    const Quad3 along = gather(four, &Place::along);
    const QuadFacet before = terrain_.facets_at(at.xy() - along.xy() * kProbeStep);
    const QuadFacet after = terrain_.facets_at(at.xy() + along.xy() * kProbeStep);
    const Quad rise_before = dot(before.slope, along.xy()) - along.z;
    const Quad rise_after = along.z - dot(after.slope, along.xy());
    const QuadMask is_crest = (min(rise_before, rise_after) >= -kLevelTolerance) &
                              (max(rise_before, rise_after) > kLevelTolerance);
    const Vec2 size = grid_.size();
    const QuadMask counts = (lane_numbers() < static_cast<double>(count)) &
                            (is_crest | equal(dot(along, along), 0)) & (2 * abs(at.x) <= size.x) &
                            (2 * abs(at.y) <= size.y);
    const Quad share = choose(is_crest, clamp(rise_before / (rise_before + rise_after), 0, 1), 0);
    const Quad2 slope = before.slope + (after.slope - before.slope) * share;
    const Quad up = 1 / sqrt(1 + dot(slope, slope));
    const Quad gap = (at.z - before.height - dot(before.slope, along.xy()) * kProbeStep) * up;
    const Quad3 normal{-slope.x * up, -slope.y * up, up};
    for (unsigned lanes = lane_bits(counts & (gap <= reach_)); lanes != 0; lanes &= lanes - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
      add(four[lane]->at, normal[lane], gap[lane]);
    }
  }

  // A sample counts if it is nearer to the face above it than each of its neighbors is.
  void try_peak(int column, int row) {
    const Vec3 peak = grid_.vertex(column, row);
    const Vec3 local = frame_.to_local(peak);
    const Vec3 up = frame_.axes.to_local(kUp);
    // The tip may have passed through the hull, so it counts with all that lies under it.
    if (!hull_.bounds.grown(reach_).overlaps(Box{local, local}.swept(-up * kMaxLevelHeight)))
      return;
    // Where a ray straight up from the sample enters the hull, and where it leaves.
    const Plane* entered = nullptr;
    double enter = -Box::kFar;
    double leave = Box::kFar;
    for (const Plane& face : hull_.faces) {
      const double facing = dot(face.normal, up);
      const double outside = face.distance_to(local);
      if (std::abs(facing) < 1e-9) {
        if (outside > 0) return;
      } else if (facing > 0) {
        leave = std::min(leave, -outside / facing);
      } else if (-outside / facing > enter) {
        enter = -outside / facing;
        entered = &face;
      }
    }
    if (entered == nullptr || enter > leave) return;

    const Vec3 normal = -frame_.axes.to_world(entered->normal);
    constexpr std::array<std::array<int, 2>, 6> kNeighbors{
        {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}}};
    double max_below = 0;
    for (const auto& [east, north] : kNeighbors) {
      const double below = dot(normal, peak - grid_.vertex(column + east, row + north));
      if (below < -kLevelTolerance) return;
      max_below = std::max(max_below, below);
    }
    const double gap = entered->distance_to(local);
    if (max_below > kLevelTolerance) add(peak + normal * gap, normal, gap);
  }

  const TerrainIndex& terrain_;
  const HeightGrid& grid_;
  const Hull& hull_;
  Vec3 advance_;  // from the start of the tick to this place
  Vec3 ahead_;    // from here to the next place
  Frame frame_;
  double margin_;
  double reach_;  // the widest gap that can matter
  ContactPoints& points_;
};

struct HeightSummary {
  double top = -Box::kFar;      // the highest sample
  double own_top = -Box::kFar;  // and the highest along the hull's own up axis
};

HeightSummary summarize_heights(const HeightGrid& grid, const CellRange& cells,
                                const SweptHull& swept) {
  const Vec3& up = swept.frame.axes.up;
  const Vec3 corner = grid.vertex(cells.first_column, cells.first_row) - swept.frame.origin;
  const double at_corner = corner.x * up.x + corner.y * up.y - swept.frame.origin.z * up.z;
  const int last = cells.last_column + 1 - cells.first_column;
  Quad top = -Box::kFar;
  Quad own_top = -Box::kFar;
  for (int from = 0; from <= last; from += kLanes) {
    const auto column = [&](std::size_t lane) {
      return std::min(from + static_cast<int>(lane), last);
    };
    Quad offset = at_corner + Quad::of(column) * (grid.cell.x * up.x);
    const float* row = &grid.heights[grid.index(cells.first_column, cells.first_row)];
    for (int done = 0; done <= cells.last_row + 1 - cells.first_row; ++done) {
      const Quad heights =
          Quad::of([&](std::size_t lane) { return row[done * grid.columns + column(lane)]; });
      top = max(top, heights);
      own_top = max(own_top, offset + heights * up.z);
      offset += grid.cell.y * up.y;
    }
  }
  return {largest_lane(top), largest_lane(own_top)};
}

void find_terrain_contacts(const TerrainIndex& terrain, const SweptHull& swept,
                           ContactPoints& points) {
  const Box bounds = swept.bounds();
  const CellRange cells = terrain.cells_under(bounds);
  if (cells.empty()) return;
  const HeightSummary found = summarize_heights(terrain.grid(), cells, swept);
  if (found.top < bounds.min.z || (swept.frame.axes.up.z > 0 && found.own_top < swept.floor()))
    return;

  const double travel = length(swept.motion.xy());
  const Vec3 half = swept.hull.bounds.half_size();
  const double strides = std::ceil(travel / std::min({half.x, half.y, half.z}));
  const int samples =
      travel < kShortMotion ? 0 : static_cast<int>(std::min<double>(strides, kMaxSweepSamples));
  for (int i = 0; i <= samples; ++i) {
    const double time = static_cast<double>(i) / std::max(samples, 1);
    TerrainCollider(terrain, swept, time, samples == 0 ? 1 : 0, points).run(found.top);
  }
}

}  // namespace

void collide_with_terrain(const TerrainIndex& terrain, const SweptHull& swept,
                          ContactPoints& points) {
  vectorized([&] { find_terrain_contacts(terrain, swept, points); });
}

}  // namespace switchback
