// Keeps to a lane of one of the level's routes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

class RouteFollower {
 public:
  // The longest, with a circuit counting double. Nothing if no route is worth driving.
  static std::optional<RouteFollower> on_best_route(const Level& level, Random& random);

  Aim aim(const Situation& now);
  // Whether the last aim was across open ground, well off the route.
  bool strayed() const { return strayed_; }

 private:
  RouteFollower(std::vector<Vec2> loop, double width, double lane);

  Vec2 point(std::size_t ahead) const { return loop_[(nearest_ + ahead) % loop_.size()]; }
  Vec2 direction(std::size_t ahead) const { return unit(point(ahead + 1) - point(ahead)); }
  void locate(const Situation& now);
  double speed_for_bends(const Situation& now) const;

  std::vector<Vec2> loop_;  // evenly spaced; an open route runs there and back
  double width_;
  double lane_;  // meters left of the middle
  std::size_t nearest_ = 0;
  double search_in_ = 0;  // s
  std::uint8_t respawns_ = 0;
  bool strayed_ = false;
};

}  // namespace switchback
