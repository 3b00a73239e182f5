#include "server/modes/salvage/patrol/patrol.h"

#include <utility>

#include "server/modes/salvage/tactics/post_query.h"

namespace switchback {
namespace {

// Meters.
constexpr double kAtCorner = 12;
constexpr double kCautiousGap = 18;  // from the place, at which an investigator stops
constexpr double kBoldGap = 5;
constexpr double kWatchingGap = 35;
constexpr double kFiringGap = 25;
constexpr double kSweepRange = 30;
constexpr double kSearchRange = 60;
// Seconds.
constexpr double kLinger = 4;
constexpr double kLongestInvestigation = 60;
constexpr double kLongestDetour = 30;
constexpr double kLosesTrackAfter = 8;

constexpr int kBoldSweeps = 2;
constexpr double kHurry = 1.5;        // times the speed of its route
constexpr double kChasingSpeed = 13;  // m/s

}  // namespace

Patrol::Patrol(TacticalMap& tactical_map, VehicleId vehicle, PatrolRoute patrol_route, std::uint64_t seed)
    : tactical_map_(&tactical_map),
      vehicle_(vehicle),
      patrol_route_(std::move(patrol_route)),
      random_(seed),
      goal_driver_(tactical_map, seed) {}

Sight Patrol::sight(SquadState squad_state) const {
  Sight sight{patrol_route_.sight, task_ == PatrolTask::kAttacking ? kPi : radians(patrol_route_.sight_deg) / 2};
  if (squad_state.bold) sight.grass_range *= 2;
  return sight;
}

void Patrol::look(const VehicleState& own, std::span<const VehicleState* const> intruders,
                  SquadState squad_state) {
  const World& world = tactical_map_->world();
  double plainest = 0;
  for (const VehicleState* other : intruders) {
    const double seen = visibility(world, own, sight(squad_state), *other);
    if (seen <= plainest) continue;
    plainest = seen;
    target_ = other->id;
    sighting_ = place_of(*other);
  }
  unseen_for_ = plainest > 0 ? 0 : unseen_for_ + world.tick_seconds();
  suspicion_.perceive(plainest, world.tick_seconds());
  if (task_ != PatrolTask::kRounds) suspicion_.keep_distracted();

  // One that is hit knows where to look.
  const int damage = own.condition ? own.condition->damage : 0;
  const bool is_hit = std::exchange(damage_, damage) < damage;
  if (!is_hit || plainest > 0 || intruders.empty()) return;
  const auto gap = [&](const VehicleState* other) {
    return length(place_of(*other) - place_of(own));
  };
  const VehicleState* nearest = std::ranges::min(intruders, {}, gap);
  if (gap(nearest) > 2 * patrol_route_.sight) return;
  sighting_ = place_of(*nearest);
  suspicion_.keep_distracted();
}

void Patrol::assign(PatrolTask task, Vec2 place, double delay) {
  task_ = task;
  place_ = place;
  delay_ = delay;
  task_left_ = kLongestInvestigation * (task == PatrolTask::kWatching ? 2 : 1);
  on_leg_ = lingered_ = 0;
  sweeps_ = 0;
  detour_.reset();
}

bool Patrol::has_finished_task() const {
  if (task_ == PatrolTask::kAttacking) return unseen_for_ > kLosesTrackAfter;
  return task_ != PatrolTask::kRounds && (lingered_ > kLinger || task_left_ <= 0);
}

Input Patrol::drive(const VehicleState& own, SquadState squad_state) {
  const double step = tactical_map_->world().tick_seconds();
  delay_ -= step;
  task_left_ -= step;
  on_leg_ += step;
  if (own.is_wrecked() || delay_ > 0) return goal_driver_.stand(own);
  if (task_ == PatrolTask::kRounds) return make_rounds(own, squad_state);
  if (task_ == PatrolTask::kAttacking) return quantized(attack(own));
  if (task_ == PatrolTask::kInvestigating) return investigate(own, squad_state);
  return approach(own, place_, kWatchingGap, kHurry * patrol_route_.speed);
}

// One that searches also looks into a hiding place near each corner.
Input Patrol::make_rounds(const VehicleState& own, SquadState squad_state) {
  corner_ %= patrol_route_.points.size();
  const Vec2 goal = detour_.value_or(patrol_route_.points[corner_]);
  const bool gives_up = on_leg_ > (goal_driver_.has_no_path() ? kLinger : kLongestDetour) &&
                        (detour_ || goal_driver_.has_no_path());
  if (length(goal - place_of(own)) < (detour_ ? kBoldGap : kAtCorner) || gives_up) {
    on_leg_ = 0;
    detour_ =
        squad_state.searching && !detour_ ? hiding_place_near(own, goal, kSearchRange) : std::nullopt;
    if (!detour_) ++corner_;
  }
  return goal_driver_.go(own, {goal}, patrol_route_.speed * (squad_state.searching ? kHurry : 1));
}

// A bold one drives right up, and then through the hiding places around.
Input Patrol::investigate(const VehicleState& own, SquadState squad_state) {
  const Vec2 goal = detour_.value_or(place_);
  const double gap = squad_state.bold ? kBoldGap : kCautiousGap;
  const bool is_there = length(goal - place_of(own)) < gap + tactical_map_->radius_of(own) ||
                        (goal_driver_.has_no_path() && on_leg_ > kLinger);
  if (!is_there && lingered_ == 0)
    return approach(own, goal, gap, patrol_route_.speed * (squad_state.bold ? kHurry : 1));
  if (squad_state.bold && sweeps_ < kBoldSweeps) {
    ++sweeps_;
    on_leg_ = 0;
    detour_ = hiding_place_near(own, place_, kSweepRange);
  } else {
    lingered_ += tactical_map_->world().tick_seconds();
  }
  return goal_driver_.stand(own);
}

Input Patrol::attack(const VehicleState& own) {
  const VehicleState* target = unseen_for_ == 0 ? tactical_map_->world().find(target_) : nullptr;
  const Input input =
      approach(own, sighting_, target != nullptr ? kFiringGap : kBoldGap, kChasingSpeed);
  return target != nullptr ? aim_and_fire(tactical_map_->world(), own, *target, input) : input;
}

Input Patrol::approach(const VehicleState& own, Vec2 goal, double gap, double speed) {
  if (length(goal - place_of(own)) < gap) return goal_driver_.stand(own);
  return goal_driver_.go(own, {.at = goal, .within = gap + 2, .stop_short = gap - 1}, speed);
}

std::optional<Vec2> Patrol::hiding_place_near(const VehicleState& own, Vec2 at, double range) {
  const World& world = tactical_map_->world();
  const std::vector<RatedPost> posts = rank(
      world, tactical_map_->posts_for(own).near(at, range),
      {.selector = PostKind::kHide, .near = at, .range = range, .threats = {eye_of(world, own)}});
  if (posts.empty()) return std::nullopt;
  return posts[random_.below(posts.size())].post.at.xy();
}

}  // namespace switchback
