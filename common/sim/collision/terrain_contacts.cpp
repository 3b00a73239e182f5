// Contacts of a hull with the terrain, straight on the height array.
//
// The height of a hull over the terrain is linear between three kinds of place, so its every low
// point is at one of them: a corner of the hull, a crossing of one of its edges with a line of the
// grid, or a sample of the terrain under one of its faces. Checking those misses no peak.
#include <algorithm>
#include <array>
#include <cstdint>

#include "common/core/scalar.h"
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

  [[gnu::flatten]] void run(double top, double slope) {
    min_up_ = 1 / length(Vec2{1, slope});
    const double ceiling = top + margin_ + std::max(0.0, -ahead_.z);
    for (const Vec3& vertex : hull_.vertices) {
      const Vec3 at = frame_.to_world(vertex);
      if (at.z <= ceiling) add_over_ground(at, height_over_ground(at), {});
    }
    for (const auto& [first, second] : hull_.edges) {
      const Vec3 from = frame_.to_world(hull_.vertices[first]);
      const Vec3 to = frame_.to_world(hull_.vertices[second]);
      if (std::min(from.z, to.z) <= ceiling) walk_edge(from, to);
    }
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
  double height_over_ground(const Vec3& at) const { return at.z - terrain_.height_at(at.xy()); }

  // Whether a point of this edge is too high for a contact, whatever the normal there.
  bool is_clear(double height, const Vec3& edge) const {
    return height * std::max(min_up_ - std::abs(edge.z), 0.0) > reach_;
  }

  void add(const Vec3& on_hull, const Vec3& normal, double gap) {
    if (gap > margin_ + std::max(0.0, -dot(ahead_, normal))) return;
    // Ground that lies ahead cannot be pressing on the hull yet.
    const double gap_now = advance_ == Vec3{} ? gap : std::max(0.0, gap - dot(advance_, normal));
    points_.push_back({on_hull - advance_, on_hull - normal * gap, normal, gap_now});
  }

  // The normal is the ground's, made square to the hull's `edge` if there is one.
  void add_over_ground(const Vec3& at, double height, const Vec3& edge) {
    if (is_clear(height, edge) || !grid_.covers(at.xy())) return;
    const Vec3 ground = grid_.normal_at(at.xy());
    const Vec3 normal = normalized(ground - edge * dot(ground, edge), ground);
    add(at, normal, height * normal.z);
  }

  // Of the edge's crossings with the columns, rows and diagonals, finds those that are low points.
  void walk_edge(const Vec3& from, const Vec3& to) {
    const Vec2 start = terrain_.to_grid(from.xy());
    const Vec2 end = terrain_.to_grid(to.xy());
    const Vec3 direction = normalized(to - from);
    for (const auto& [first, last] :
         {Vec2{start.x, end.x}, Vec2{start.y, end.y}, Vec2{start.x - start.y, end.x - end.y}}) {
      const std::int64_t after = floor_to_int(std::min(first, last));
      const std::int64_t until = floor_to_int(std::max(first, last));
      if (after == until) continue;
      const double stride = 1 / (last - first);
      for (std::int64_t line = after + 1; line <= until; ++line) {
        const Vec3 point = mix(from, to, (static_cast<double>(line) - first) * stride);
        const double height = height_over_ground(point);
        if (!is_clear(height, direction)) try_crossing(point, height, direction);
      }
    }
  }

  void try_crossing(const Vec3& point, double height, const Vec3& direction) {
    const double before = height_over_ground(point - direction * kProbeStep) - height;
    const double after = height_over_ground(point + direction * kProbeStep) - height;
    if (std::min(before, after) >= -kLevelTolerance * kProbeStep &&
        std::max(before, after) > kLevelTolerance * kProbeStep) {
      add_over_ground(point, height, direction);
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
  double reach_;       // the widest gap that can matter
  double min_up_ = 0;  // of the ground's normal, anywhere near
  ContactPoints& points_;
};

struct HeightSummary {
  double top = -Box::kFar;         // the highest sample
  double over_floor = -Box::kFar;  // how far any rises above the plane of the hull's floor
};

HeightSummary summarize_heights(const HeightGrid& grid, const CellRange& cells,
                                const SweptHull& swept) {
  const Vec3& up = swept.frame.axes.up;
  const Vec3 corner = grid.vertex(cells.first_column, cells.first_row) - swept.frame.origin;
  double row_start =
      corner.x * up.x + corner.y * up.y - swept.frame.origin.z * up.z - swept.hull.bounds.min.z;
  HeightSummary found;
  for (int row = cells.first_row; row <= cells.last_row + 1; ++row) {
    const float* heights = &grid.heights[grid.index(0, row)];
    double offset = row_start;
    for (int column = cells.first_column; column <= cells.last_column + 1; ++column) {
      found.top = std::max<double>(found.top, heights[column]);
      found.over_floor = std::max(found.over_floor, offset + heights[column] * up.z);
      offset += grid.cell.x * up.x;
    }
    row_start += grid.cell.y * up.y;
  }
  return found;
}

}  // namespace

void collide_with_terrain(const TerrainIndex& terrain, const SweptHull& swept,
                          ContactPoints& points) {
  const Box bounds = swept.bounds();
  const CellRange cells = terrain.cells_under(bounds);
  if (cells.empty()) return;
  const HeightSummary found = summarize_heights(terrain.grid(), cells, swept);
  const Vec3& up = swept.frame.axes.up;
  const double sinking = std::max(0.0, -dot(swept.motion, up)) + swept.swing + kContactMargin;
  if (found.top < bounds.min.z || (up.z > 0 && found.over_floor < -sinking)) return;

  const double slope = terrain.bounds_of(cells).slope;
  const double travel = length(swept.motion.xy());
  if (travel < kShortMotion) {
    TerrainCollider(terrain, swept, 0, 1, points).run(found.top, slope);
    return;
  }
  const Vec3 half = swept.hull.bounds.half_size();
  const double strides = std::ceil(travel / std::min({half.x, half.y, half.z}));
  const int samples = static_cast<int>(std::min<double>(strides, kMaxSweepSamples));
  for (int i = 0; i <= samples; ++i) {
    TerrainCollider(terrain, swept, static_cast<double>(i) / samples, 0, points)
        .run(found.top, slope);
  }
}

}  // namespace switchback
