#include "common/ai/navigation/path_smoother.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/ai/planar_geometry.h"

namespace switchback {
namespace {

constexpr std::size_t kLongestShortcut = 24;  // points
constexpr double kBendCost = 1.5;             // that straightening may add, for the steering saved
constexpr double kRoom = 1;                   // m to the mesh's edge, that a driver at speed needs
constexpr double kSwerveLength = 10;          // m before and after an obstacle

const Obstacle* first_in_way(const Vec3& from, const Vec3& to, std::span<const Obstacle> all) {
  const Obstacle* first = nullptr;
  for (const Obstacle& one : all) {
    if (distance_to_segment(one.at, from.xy(), to.xy()) >= one.radius) continue;
    if (first == nullptr || length(one.at - from.xy()) < length(first->at - from.xy()))
      first = &one;
  }
  return first;
}

// From each point, straight to the farthest that costs no more that way.
Path straightened(const NavMesh& mesh, std::span<const PathPoint> line,
                  std::span<const Obstacle> obstacles) {
  Path path{.points = {line.front().at}};
  for (std::size_t from = 0; from + 1 < line.size();) {
    std::size_t to = std::min(from + kLongestShortcut, line.size() - 1);
    double cost = line[from + 1].cost - line[from].cost;
    for (; to > from + 1; --to) {
      if (first_in_way(line[from].at, line[to].at, obstacles) != nullptr) continue;
      const std::optional<double> direct = mesh.cost_between(line[from].at, line[to].at);
      if (!direct || *direct > 1.02 * (line[to].cost - line[from].cost) + kBendCost) continue;
      cost = *direct;
      break;
    }
    path.points.push_back(line[to].at);
    path.cost += cost;
    from = to;
  }
  return path;
}

// A point beside the obstacles, by way of which a leg misses them all and stays on the mesh.
std::optional<Vec3> way_around(const NavMesh& mesh, const Vec3& from, const Vec3& to,
                               const Obstacle& first, std::span<const Obstacle> obstacles) {
  const Vec3 abreast = mix(from, to, share_along_segment(first.at, from.xy(), to.xy()));
  const Vec3 left = normalized(cross(kUp, to - from), kLeft);
  for (int out = 1; out <= 20; ++out) {
    for (const double side : {-1, 1}) {
      const Vec3 beside = abreast + left * (side * out);
      if (first_in_way(from, beside, obstacles) == nullptr &&
          first_in_way(beside, to, obstacles) == nullptr && mesh.cost_between(from, beside) &&
          mesh.cost_between(beside, to)) {
        return beside;
      }
    }
  }
  return std::nullopt;
}

// Where no way around is found the path stays as it is, and the driver's probes must do.
std::vector<Vec3> bent_around(const NavMesh& mesh, std::span<const Vec3> points,
                              std::span<const Obstacle> obstacles) {
  const auto is_near = [&](const Vec3& point) {
    return std::ranges::any_of(obstacles, [&](const Obstacle& obstacle) {
      return length(point.xy() - obstacle.at) < obstacle.radius + kSwerveLength / 2;
    });
  };
  // Short legs keep a detour local.
  std::vector<Vec3> fine{points.front()};
  std::vector<bool> is_corner{true};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const int pieces = static_cast<int>(distance(points[i - 1], points[i]) / kSwerveLength) + 1;
    for (int piece = 1; piece <= pieces; ++piece) {
      fine.push_back(mix(points[i - 1], points[i], static_cast<double>(piece) / pieces));
      is_corner.push_back(piece == pieces);
    }
  }
  std::vector<Vec3> bent{fine.front()};
  for (std::size_t from = 0, to = 1; to < fine.size(); from = to++) {
    const Obstacle* first = first_in_way(fine[from], fine[to], obstacles);
    while (to + 1 < fine.size() && is_near(fine[to])) {
      ++to;
      if (first == nullptr) first = first_in_way(fine[to - 1], fine[to], obstacles);
    }
    const auto beside =
        first != nullptr ? way_around(mesh, fine[from], fine[to], *first, obstacles) : std::nullopt;
    if (beside) {
      if (bent.back() != fine[from]) bent.push_back(fine[from]);
      bent.insert(bent.end(), {*beside, fine[to]});
      continue;
    }
    for (std::size_t i = from + 1; i <= to; ++i) {
      if (is_corner[i]) bent.push_back(fine[i]);
    }
  }
  return bent;
}

// How far the mesh goes on from a point, up to twice kRoom.
double room_toward(const NavMesh& mesh, const Vec3& from, const Vec3& way) {
  for (const double room : {2 * kRoom, kRoom, kRoom / 2}) {
    if (mesh.cost_between(from, from + way * room)) return room;
  }
  return 0;
}

// A taut line touches the mesh's edge at its corners, and a driver cuts those.
void ease_corners(const NavMesh& mesh, std::vector<Vec3>& points) {
  constexpr int kWays = 8;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    Vec3 open;
    for (int turn = 0; turn < kWays; ++turn) {
      const Vec3 way{std::cos(2 * kPi * turn / kWays), std::sin(2 * kPi * turn / kWays), 0};
      open += way * room_toward(mesh, points[i], way);
    }
    if (length(open) < 0.1) continue;
    const Vec3 way = normalized(open);
    const Vec3 eased = points[i] + way * (room_toward(mesh, points[i], way) / 2);
    if (mesh.cost_between(points[i - 1], eased) && mesh.cost_between(eased, points[i + 1])) {
      points[i] = eased;
    }
  }
}

std::vector<double> find_narrow_spots(const NavMesh& mesh, std::span<const Vec3> points) {
  std::vector<double> narrow_spots;
  double left = 0;
  for (std::size_t i = points.size() - 1; i > 0; --i) {
    const Vec3 back = points[i - 1] - points[i];
    const Vec3 aside = normalized(cross(kUp, back), kLeft) * kRoom;
    const auto has_room = [&](const Vec3& from, const Vec3& to) {
      return mesh.cost_between(from + aside, to + aside) &&
             mesh.cost_between(from - aside, to - aside);
    };
    const double leg = length(back.xy());
    const int pieces =
        has_room(points[i], points[i - 1]) ? 0 : static_cast<int>(leg / kSwerveLength) + 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec3 from = points[i] + back * piece / pieces;
      if (!has_room(from, from + back / pieces))
        narrow_spots.push_back(left + leg * (piece + 0.5) / pieces);
    }
    left += leg;
  }
  return narrow_spots;
}

}  // namespace

Path smooth_path(const NavMesh& mesh, std::span<const PathPoint> line,
                 std::span<const Obstacle> obstacles) {
  // The path must leave its start and reach its end, however near to them an obstacle is.
  std::vector<Obstacle> shrunk(obstacles.begin(), obstacles.end());
  for (Obstacle& one : shrunk) {
    one.radius = std::min({one.radius, 0.9 * length(one.at - line.front().at.xy()),
                           0.9 * length(one.at - line.back().at.xy())});
  }
  Path path = straightened(mesh, line, shrunk);
  ease_corners(mesh, path.points);
  if (!shrunk.empty()) path.points = bent_around(mesh, path.points, shrunk);
  for (Vec3& point : path.points) point = mesh.grounded(point);
  path.narrow_spots = find_narrow_spots(mesh, path.points);
  return path;
}

}  // namespace switchback
