#include "common/ai/driving/wander_planner.h"

#include <algorithm>

#include "common/level/compiled_level.h"

namespace switchback {
namespace {

constexpr double kProbeStep = 4;         // m
constexpr double kScanRange = 72;        // m
constexpr double kShoreRange = 100;      // m
constexpr double kScanInterval = 0.25;   // s
constexpr double kSteepest = 0.3;        // rise over run
constexpr double kDeepestFord = 0.25;    // m
constexpr double kMinAfloatDepth = 1.2;  // m
constexpr double kEdgeMargin = 8;        // m
// Goals stay this near to where it started, so that bots keep meeting on a large level.
constexpr double kHomeRange = 300;
constexpr int kGoalTriesInWoods = 8;

// Negative on a shore.
double depth_at(const Situation& now, Vec2 at) {
  const double ground =
      now.world.ground_height({at, now.own.body.position.z}).value_or(kMaxLevelHeight);
  return now.world.level().water_height_at(at).value_or(ground) - ground;
}

// From the shallows, any way that gets no shallower counts as clear.
double open_water(const Situation& now, Vec2 direction, double range) {
  const Vec2 beam = left_of(direction) * (now.spec.chassis.half_size().y + 1);
  const auto min_depth = [&](Vec2 at) {
    return std::min(depth_at(now, at + beam), depth_at(now, at - beam));
  };
  const double limit = std::min(kMinAfloatDepth, min_depth(now.at));
  for (int step = 1; step * kProbeStep <= range; ++step) {
    if (min_depth(now.at + direction * (step * kProbeStep)) < limit) return (step - 1) * kProbeStep;
  }
  return range;
}

// Slow enough to stop short of the shore that it is drifting toward, from land or from water.
double speed_for_shore(const Situation& now) {
  if (now.spec.domain == MovementDomain::kLandAndWater) return kMaxSpeed;
  const bool afloat = now.spec.domain == MovementDomain::kWater;
  const Vec2 course = unit(now.velocity + now.forward);
  for (int step = 1; step * kProbeStep <= kShoreRange; ++step) {
    const double depth = depth_at(now, now.at + course * (step * kProbeStep));
    if (afloat ? depth < kMinAfloatDepth : depth > 0) {
      return std::sqrt(9 + 2 * now.cornering / 4 * std::max(step - 4, 0) * kProbeStep);
    }
  }
  return kMaxSpeed;
}

// A trunk is thin enough to stand between the samples of the ground's height. It asks for less room
// nearby, so that a vehicle that is among trees still finds a way out.
bool has_plant_near(const Situation& now, const Vec3& ground) {
  const double reach =
      now.spec.chassis.half_size().y + std::min(0.1 * length(ground.xy() - now.at), kProbeStep / 2);
  return now.world.compiled_level()->has_plant_in(Box::around(ground + kUp, {reach, reach, 0.5}));
}

// Somewhere deep, if a few tries find such a place.
std::optional<Vec2> place_afloat(const Situation& now, Random& random) {
  const std::vector<Water>& waters = now.world.level().waters;
  if (waters.empty()) return std::nullopt;
  const Water* here = now.world.level().water_at(now.at);
  const Water& water = here != nullptr ? *here : waters[random.bits() % waters.size()];
  for (int tries = 0; tries < 20; ++tries) {
    const Vec2 at = water.center + Vec2{water.size.x * random.between(-0.5, 0.5),
                                        water.size.y * random.between(-0.5, 0.5)};
    if (depth_at(now, at) > kMinAfloatDepth) return at;
  }
  return std::nullopt;
}

}  // namespace

double clear_distance(const Situation& now, Vec2 direction, double range) {
  if (now.spec.domain == MovementDomain::kWater) return open_water(now, direction, range);
  const Level& level = now.world.level();
  const Vec2 half = level.terrain.size() * 0.5;
  const auto beyond_margin = [&](Vec2 at) {
    return std::max(std::abs(at.x) - half.x, std::abs(at.y) - half.y) + kEdgeMargin;
  };
  const auto depth = [&](Vec2 at, double ground) {
    return level.water_height_at(at).value_or(ground) - ground;
  };
  // To an amphibious vehicle, water is more ground.
  const bool amphibious = now.spec.domain == MovementDomain::kLandAndWater;
  const auto surface_height = [&](Vec2 at, double below) {
    std::optional<double> ground = now.world.ground_height({at, below});
    if (ground && amphibious) *ground += std::max(depth(at, *ground), 0.0);
    return ground;
  };
  double height = surface_height(now.at, now.own.body.position.z).value_or(0);
  // From a bad place, any way that gets no worse counts as clear.
  const double edge_limit = std::max(0.0, beyond_margin(now.at));
  const double depth_limit = std::max(kDeepestFord, depth(now.at, height));
  for (int step = 1; step * kProbeStep <= range; ++step) {
    const Vec2 at = now.at + direction * (step * kProbeStep);
    const std::optional<double> ground = surface_height(at, height + kSteepest * kProbeStep);
    const Vec3 normal = level.terrain.normal_at(at);
    if (!ground || beyond_margin(at) > edge_limit || depth(at, *ground) > depth_limit ||
        std::abs(*ground - height) > kSteepest * kProbeStep ||
        std::abs(cross(direction, normal.xy())) > 1.3 * kSteepest * normal.z ||
        has_plant_near(now, {at.x, at.y, *ground})) {
      return (step - 1) * kProbeStep;
    }
    height = *ground;
  }
  return range;
}

void WanderPlanner::head_for(Vec2 goal) {
  goal_ = goal;
  goal_time_left_ = 1;
}

SteeringTarget WanderPlanner::aim(const Situation& now) {
  goal_time_left_ -= now.dt;
  replan_in_ -= now.dt;
  if (goal_time_left_ <= 0 || length(goal_ - now.at) < 15) pick_goal(now);
  if (replan_in_ <= 0) choose_heading(now);
  return {.point = now.at + direction_ * (1.5 * now.look_ahead()),
          .speed = safe_speed_,
          .tolerance = kMaxLevelSize};
}

void WanderPlanner::pick_goal(const Situation& now) {
  if (!home_) home_ = now.at;
  const Vec2 half = now.world.level().terrain.size() * 0.4;
  // Among solid trees, it takes the most open way of a few, so as not to be caught in a wood.
  const int tries = now.world.level().vegetation ? kGoalTriesInWoods : 1;
  double most_open = -1;
  for (int i = 0; i < tries; ++i) {
    const Vec2 goal{clamp_abs(home_->x + random_.between(-kHomeRange, kHomeRange), half.x),
                    clamp_abs(home_->y + random_.between(-kHomeRange, kHomeRange), half.y)};
    const double open = clear_distance(now, unit(goal - now.at), length(goal - now.at));
    if (open <= most_open) continue;
    most_open = open;
    goal_ = goal;
  }
  const MovementDomain domain = now.spec.domain;
  if (domain == MovementDomain::kWater ||
      (domain == MovementDomain::kLandAndWater && random_.chance(0.5))) {
    goal_ = place_afloat(now, random_).value_or(goal_);
  }
  goal_time_left_ = 20;
}

// Of a fan of headings, takes the one that is clearest, nearest to the goal and least of a turn.
void WanderPlanner::choose_heading(const Situation& now) {
  replan_in_ = kScanInterval;
  const double to_goal = turn_between(now.forward, goal_ - now.at);
  double best_score = -1e9;
  double best_clearance = 0;
  Vec2 chosen;
  for (const double angle :
       {clamp_abs(to_goal, 0.3), 0.0, 0.15, -0.15, 0.35, -0.35, 0.7, -0.7, 1.2, -1.2, 2.0, -2.0}) {
    const Vec2 direction = turned(now.forward, angle);
    const double clearance = clear_distance(now, direction, kScanRange);
    const double score = clearance - 12 * std::abs(wrap_angle(angle - to_goal)) -
                         8 * std::abs(angle) + 8 * dot(direction, direction_);
    if (score <= best_score) continue;
    best_score = score;
    best_clearance = clearance;
    chosen = direction;
  }
  direction_ = chosen;
  // Slow enough to stop, at a third of the grip, short of what blocks the way.
  const double room = (2 * best_clearance + clear_distance(now, now.forward, kScanRange)) / 3;
  safe_speed_ = std::min(std::sqrt(16 + 2 * now.cornering / 3 * room), speed_for_shore(now));
}

}  // namespace switchback
