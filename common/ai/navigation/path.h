// What is asked of a search for a path, and its answer.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/vec.h"

namespace switchback {

// A circle for the vehicle's middle to keep out of if it can, such as around a parked car.
struct Obstacle {
  Vec2 at;
  double radius = 0;
};

struct PathQuery {
  Vec3 from;  // the path starts at the nearest point of the mesh
  Vec2 to;
  std::optional<double> height;  // of the goal, to choose among the decks over `to`
  double within = 2;             // m by which the path may end short, where the mesh does
  // For a vehicle that has slid off the mesh: the path may start anywhere this near.
  double start_radius = 0;
  std::vector<Obstacle> obstacles;
};

enum class PathStatus : std::uint8_t {
  kFound,
  kNoGroundAtStart,
  kNoGroundAtGoal,
  kDisconnected,  // both are on the mesh, and nothing joins them
  kTooFar,        // the search needs more tiles than a mesh holds at once
};

struct Path {
  PathStatus status = PathStatus::kFound;
  std::vector<Vec3> points;          // on the ground, from the start to the goal
  std::vector<double> narrow_spots;  // m before its end, of places with little room to a side
  double cost = 0;  // in meters of level asphalt, before it is bent around obstacles
};

}  // namespace switchback
