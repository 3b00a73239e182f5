// The ground that one class of vehicle can drive, as convex polygons held by Detour. Each tile is
// built, or read from disk, when a query first needs it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/ai/navigation/nav_agent.h"
#include "common/ai/navigation/nav_geometry.h"
#include "common/ai/navigation/planning_budget.h"
#include "common/ai/navigation/tile_store.h"
#include "common/core/random.h"

namespace switchback {

enum class PolygonId : std::uint32_t {};

// A point in a polygon. Its height is the polygon's, which is flat where the ground may not be.
struct MeshPoint {
  PolygonId polygon{};
  Vec3 at;
};

// An edge that leads to another polygon.
struct Portal {
  PolygonId to{};
  Vec3 start;
  Vec3 end;
};

struct PathPoint {
  Vec3 at;
  double cost = 0;  // from the path's start
};

struct MeshStatistics {
  int tiles_built = 0;
  int tiles_read = 0;       // from disk
  std::int64_t effort = 0;  // see PlanningBudget
  // The times that it was full and dropped every tile, which voids each PolygonId.
  int evictions = 0;
};

class NavMesh {
 public:
  // The geometry and the budget must outlive it. The store may be null.
  NavMesh(const NavGeometry& geometry, const NavAgent& agent, PlanningBudget& budget,
          std::unique_ptr<TileStore> store);
  NavMesh(const NavMesh&) = delete;
  NavMesh& operator=(const NavMesh&) = delete;
  ~NavMesh();

  const NavGeometry& geometry() const;
  const MeshStatistics& statistics() const;

  const PlanningBudget& budget() const;

  // Loads the tiles around a point as far as the budget goes, and leaves the rest to later ticks.
  // Returns whether all are there. The next two call it, and find nothing until they are.
  bool request_around(Vec2 at, double radius);
  // On the ground, where the vehicle's middle can be, and at most `radius` away seen from above.
  std::optional<Vec3> nearest_point(const Vec3& to, double radius);
  // Whether the vehicle can drive straight from one point to another.
  bool is_clear(const Vec3& from, Vec2 to);
  // Starts on the oldest tile that was left so. Returns false if there is none.
  bool load_requested_tile();
  // Evenly by area, among the points within `radius` that can be driven to without going farther.
  // It builds all the tiles on the way, whatever the budget.
  std::optional<Vec3> random_reachable_point(const Vec3& from, double radius, Random& random);

  // The rest is for searches that go step by step.

  // Each starts on one missing tile and returns false, or else returns true.
  bool prepare_around(Vec2 at, double radius);
  bool prepare_neighbors(PolygonId polygon);
  // As PlanningBudget's `spend` and `run`, but they count in the statistics too.
  void count_effort(int effort);
  void run(int effort, std::function<void()> work, std::function<void()> finish);

  // The nearest point of each loaded polygon within `radius` seen from above, nearest first.
  std::vector<MeshPoint> nearest_mesh_points(const Vec3& near, double radius) const;
  std::vector<Portal> portals(PolygonId polygon) const;
  double cost_per_meter(PolygonId polygon) const;
  // The shortest line through a chain of polygons, with a point wherever it enters one.
  std::vector<PathPoint> line_through(std::span<const PolygonId> corridor, const Vec3& from,
                                      const Vec3& to) const;
  // Of a straight line. Nothing if it leaves the loaded polygons.
  std::optional<double> cost_between(const Vec3& from, const Vec3& to) const;
  Vec3 grounded(const Vec3& point) const;

 private:
  std::optional<double> cost_of_ray(const MeshPoint& from, const Vec3& to) const;

  struct DetourState;
  std::unique_ptr<DetourState> detour_;
};

}  // namespace switchback
