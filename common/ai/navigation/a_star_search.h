// A* over a mesh's polygons, a step at a time. Detour's own cannot ask for a tile that is missing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "common/ai/navigation/nav_mesh.h"
#include "common/ai/navigation/path.h"

namespace switchback {

// A place where a path may start or end, and the cost of choosing it.
struct Endpoint {
  MeshPoint point;
  double cost = 0;
};

class AStarSearch {
 public:
  enum class State : std::uint8_t { kSearching, kArrived, kExhausted };

  // The best of each comes first.
  AStarSearch(std::span<const Endpoint> starts, std::span<const Endpoint> ends,
              std::vector<Obstacle> obstacles);

  // Loads one tile, or else looks beyond one polygon.
  void step(NavMesh& mesh);
  State state() const { return state_; }
  std::vector<PathPoint> line(const NavMesh& mesh) const;

 private:
  struct Node {
    Vec3 entry;
    double cost = 0;
    PolygonId from{};        // 0 at a start
    double left_before = 0;  // m from the last entry to the goal
    bool closed = false;
  };
  struct Candidate {
    double priority = 0;
    PolygonId polygon{};

    auto operator<=>(const Candidate&) const = default;
  };

  double estimate(const Node& node) const;
  double priority(const Node& node) const;
  void relax(PolygonId polygon, const Node& node);
  void expand(const NavMesh& mesh, PolygonId polygon, const Node& node);
  void raise_heuristic_weight(const NavMesh& mesh, Vec2 at);

  Vec2 goal_;
  std::unordered_map<PolygonId, Endpoint> ends_;
  std::vector<Obstacle> obstacles_;
  std::unordered_map<PolygonId, Node> nodes_;
  std::vector<Candidate> open_;  // a heap
  std::optional<Candidate> best_end_;
  std::vector<bool> tiles_seen_;
  int tile_count_ = 0;
  double heuristic_weight_ = 0;  // above the 1 of an exact search
  State state_ = State::kSearching;
};

}  // namespace switchback
