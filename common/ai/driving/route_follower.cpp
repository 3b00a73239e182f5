#include "common/ai/driving/route_follower.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

constexpr double kSpacing = 3;          // m
constexpr double kShortestLoop = 200;   // m
constexpr double kLongestLoop = 100e3;  // m; a level from a server may hold anything
constexpr double kLaneWidth = 4;        // m

std::vector<Vec2> corners_of(const Route& route) {
  std::vector<Vec2> corners = route.points;
  if (!route.closed)
    corners.insert(corners.end(), route.points.rbegin() + 1, route.points.rend() - 1);
  corners.push_back(corners.front());
  return corners;
}

double length_of(const std::vector<Vec2>& line) {
  double total = 0;
  for (std::size_t i = 1; i < line.size(); ++i) total += length(line[i] - line[i - 1]);
  return total;
}

std::vector<Vec2> resampled(const std::vector<Vec2>& line) {
  std::vector<Vec2> points;
  double along = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vec2 span = line[i] - line[i - 1];
    while (along < length(span)) {
      points.push_back(line[i - 1] + unit(span) * along);
      along += kSpacing;
    }
    along -= length(span);
  }
  return points;
}

}  // namespace

std::optional<RouteFollower> RouteFollower::on_best_route(const Level& level, Random& random) {
  const Route* best = nullptr;
  double best_score = 0;
  for (const Route& route : level.routes) {
    const double loop = length_of(corners_of(route));
    const double score = route.closed ? 4 * loop : loop;
    if (loop < kShortestLoop || loop > kLongestLoop || score <= best_score) continue;
    best = &route;
    best_score = score;
  }
  if (best == nullptr) return std::nullopt;
  const double lanes = std::clamp(std::floor(best->width / kLaneWidth), 1.0, 5.0);
  const double lane = std::floor(random.between(0, lanes)) - (lanes - 1) / 2;
  // Traffic on an open route runs both ways, so it keeps to the right.
  const double offset = best->closed ? lane * kLaneWidth : -std::min(best->width / 4, kLaneWidth);
  return RouteFollower(resampled(corners_of(*best)), best->width, offset);
}

RouteFollower::RouteFollower(std::vector<Vec2> loop, double width, double lane)
    : loop_(std::move(loop)), width_(width), lane_(lane) {}

Aim RouteFollower::aim(const Situation& now) {
  locate(now);
  const auto ahead = static_cast<std::size_t>(now.reach() / kSpacing) + 1;
  // Sliding the aim between points keeps the steering smooth.
  const double past = std::clamp(dot(now.at - point(0), direction(0)), -kSpacing, kSpacing) +
                      now.reach() - kSpacing * static_cast<double>(ahead);
  return {.point = point(ahead) + direction(ahead) * past + left_of(direction(ahead)) * lane_,
          .speed = speed_for_bends(now),
          .passing_side = lane_ > 0 ? -1.0 : 1.0};
}

// It tracks its place along the route, so that a crossing cannot mislead it, and searches the whole
// route only when it is lost.
void RouteFollower::locate(const Situation& now) {
  search_in_ -= now.step;
  const bool respawned = std::exchange(respawns_, now.own.respawns) != now.own.respawns;
  strayed_ = length(point(0) - now.at) > width_ / 2 + 15;
  if (respawned || (strayed_ && search_in_ <= 0)) {
    const auto cost = [&](std::size_t i) {
      return length(point(i) - now.at) - 2 * dot(direction(i), now.forward);
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i < loop_.size(); ++i) best = cost(i) < cost(best) ? i : best;
    nearest_ = (nearest_ + best) % loop_.size();
    search_in_ = 2;
  }
  for (int steps = 0; steps < 4 && dot(now.at - point(1), direction(0)) > -kSpacing / 2; ++steps) {
    nearest_ = (nearest_ + 1) % loop_.size();
  }
}

// For each bend ahead, v² = a / curvature there, plus 2 b s for the braking on the way.
double RouteFollower::speed_for_bends(const Situation& now) const {
  constexpr std::size_t kSpan = 4;  // points over which a bend is measured
  double least = square(kMaxSpeed);
  for (std::size_t i = 0; i < 24; i += 2) {
    const double turn = std::abs(turn_between(direction(i), direction(i + kSpan)));
    const double curvature = std::max(turn / (kSpacing * kSpan), 1e-4);
    const double distance = kSpacing * static_cast<double>(i);
    least = std::min(least, now.grip * (0.5 / curvature + 2 * 0.25 * distance));
  }
  return std::sqrt(least);
}

}  // namespace switchback
