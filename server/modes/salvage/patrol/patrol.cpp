#include "server/modes/salvage/patrol/patrol.h"

#include <utility>

#include "server/modes/salvage/tactics/post_query.h"

namespace switchback {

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
constexpr double kHurryFactor = 1.5;  // times the speed of its route
constexpr double kChasingSpeed = 13;  // m/s

Patrol::Patrol(TacticalMap& map, VehicleId vehicle, PatrolRoute route, std::uint64_t seed)
    : map_(&map), vehicle_(vehicle), route_(std::move(route)), random_(seed), driver_(map, seed) {}

Sight Patrol::sight(SquadState squad) const {
  Sight sight{route_.sight, task_ == PatrolTask::kAttacking ? kPi : radians(route_.sight_deg) / 2};
  if (squad.bold) sight.grass_range *= 2;
  return sight;
}

void Patrol::look(const VehicleState& own, std::span<const VehicleState* const> intruders,
                  SquadState squad) {
  const World& world = map_->world();
  double best_visibility = 0;
  for (const VehicleState* other : intruders) {
    const double seen = visibility(world, own, sight(squad), *other);
    if (seen <= best_visibility) continue;
    best_visibility = seen;
    target_ = other->id;
    sighting_ = place_of(*other);
  }
  unseen_for_ = best_visibility > 0 ? 0 : unseen_for_ + world.tick_seconds();
  suspicion_.perceive(best_visibility, world.tick_seconds());
  if (task_ != PatrolTask::kRounds) suspicion_.keep_distracted();

  // One that is hit knows where to look.
  const int damage = own.condition ? own.condition->damage : 0;
  const bool is_hit = std::exchange(damage_, damage) < damage;
  if (!is_hit || best_visibility > 0 || intruders.empty()) return;
  const auto gap = [&](const VehicleState* other) {
    return length(place_of(*other) - place_of(own));
  };
  const VehicleState* nearest = std::ranges::min(intruders, {}, gap);
  if (gap(nearest) > 2 * route_.sight) return;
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

Input Patrol::drive(const VehicleState& own, SquadState squad) {
  const double step = map_->world().tick_seconds();
  delay_ -= step;
  task_left_ -= step;
  on_leg_ += step;
  if (own.is_wrecked() || delay_ > 0) return driver_.stand(own);
  if (task_ == PatrolTask::kRounds) return make_rounds(own, squad);
  if (task_ == PatrolTask::kAttacking) return quantized(attack(own));
  if (task_ == PatrolTask::kInvestigating) return investigate(own, squad);
  return approach(own, place_, kWatchingGap, kHurryFactor * route_.speed);
}

// One that searches also looks into a hiding place near each corner.
Input Patrol::make_rounds(const VehicleState& own, SquadState squad) {
  corner_ %= route_.points.size();
  const Vec2 goal = detour_.value_or(route_.points[corner_]);
  if (squad.searching && !detour_) map_->posts_for(own).prepare(goal, kSearchRange);
  const bool gives_up = on_leg_ > (driver_.has_no_path() ? kLinger : kLongestDetour) &&
                        (detour_ || driver_.has_no_path());
  if (length(goal - place_of(own)) < (detour_ ? kBoldGap : kAtCorner) || gives_up) {
    on_leg_ = 0;
    detour_ =
        squad.searching && !detour_ ? hiding_place_near(own, goal, kSearchRange) : std::nullopt;
    if (!detour_) ++corner_;
  }
  return driver_.go(own, {goal}, route_.speed * (squad.searching ? kHurryFactor : 1));
}

// A bold one drives right up, and then through the hiding places around.
Input Patrol::investigate(const VehicleState& own, SquadState squad) {
  const Vec2 goal = detour_.value_or(place_);
  const double gap = squad.bold ? kBoldGap : kCautiousGap;
  if (squad.bold) map_->posts_for(own).prepare(place_, kSweepRange);
  const bool is_there = length(goal - place_of(own)) < gap + map_->radius_of(own) ||
                        (driver_.has_no_path() && on_leg_ > kLinger);
  if (!is_there && lingered_ == 0)
    return approach(own, goal, gap, route_.speed * (squad.bold ? kHurryFactor : 1));
  if (squad.bold && sweeps_ < kBoldSweeps) {
    ++sweeps_;
    on_leg_ = 0;
    detour_ = hiding_place_near(own, place_, kSweepRange);
  } else {
    lingered_ += map_->world().tick_seconds();
  }
  return driver_.stand(own);
}

Input Patrol::attack(const VehicleState& own) {
  const VehicleState* target = unseen_for_ == 0 ? map_->world().find(target_) : nullptr;
  const Input input =
      approach(own, sighting_, target != nullptr ? kFiringGap : kBoldGap, kChasingSpeed);
  return target != nullptr ? aim_and_fire(map_->world(), own, *target, input) : input;
}

Input Patrol::approach(const VehicleState& own, Vec2 goal, double gap, double speed) {
  if (length(goal - place_of(own)) < gap) return driver_.stand(own);
  return driver_.go(own, {.at = goal, .within = gap + 2, .stop_short = gap - 1}, speed);
}

std::optional<Vec2> Patrol::hiding_place_near(const VehicleState& own, Vec2 at, double range) {
  const World& world = map_->world();
  const std::vector<RatedPost> posts = rank(
      world, map_->posts_for(own).near(at, range),
      {.selector = PostKind::kHide, .near = at, .range = range, .threats = {eye_of(world, own)}});
  if (posts.empty()) return std::nullopt;
  return posts[random_.below(posts.size())].post.at.xy();
}

}  // namespace switchback
