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
struct Terminal {
  Foothold hold;
  double cost = 0;
};

class Frontier {
 public:
  enum class State : std::uint8_t { kSearching, kArrived, kExhausted };

  // There is at least one of each, the best first.
  Frontier(std::span<const Terminal> starts, std::span<const Terminal> ends,
           std::vector<Obstacle> obstacles);

  // Loads one tile, or else looks beyond one polygon.
  void step(NavMesh& mesh);
  State state() const { return state_; }
  // Once it has arrived.
  std::vector<PathPoint> line(const NavMesh& mesh) const;

 private:
  struct Visit {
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

  double estimate(const Visit& visit) const;
  double priority(const Visit& visit) const;
  void offer(PolygonId polygon, const Visit& visit);
  void expand(const NavMesh& mesh, PolygonId polygon, const Visit& visit);
  void grow_impatient(const NavMesh& mesh, Vec2 at);

  Vec2 goal_;
  std::unordered_map<PolygonId, Terminal> ends_;
  std::vector<Obstacle> obstacles_;
  std::unordered_map<PolygonId, Visit> visits_;
  std::vector<Candidate> open_;  // a heap
  std::optional<Candidate> best_end_;
  std::vector<bool> tiles_seen_;
  int tile_count_ = 0;
  double greed_ = 0;
  State state_ = State::kSearching;
};

}  // namespace switchback
