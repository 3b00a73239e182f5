#include "common/ai/patrol/patrol.h"

#include <utility>

#include "common/ai/tactics/selectors.h"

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
constexpr double kHurry = 1.5;        // times the speed of its beat
constexpr double kChasingSpeed = 13;  // m/s

}  // namespace

Patrol::Patrol(Theater& theater, VehicleId vehicle, Beat beat, std::uint64_t seed)
    : theater_(&theater),
      vehicle_(vehicle),
      beat_(std::move(beat)),
      random_(seed),
      wheelman_(theater, seed) {}

Sight Patrol::sight(Temper temper) const {
  Sight sight{beat_.sight, task_ == PatrolTask::kAttacking ? kPi : radians(beat_.sight_deg) / 2};
  if (temper.bold) sight.grass_range *= 2;
  return sight;
}

void Patrol::look(const VehicleState& own, std::span<const VehicleState* const> intruders,
                  Temper temper) {
  const World& world = theater_->world();
  double plainest = 0;
  for (const VehicleState* other : intruders) {
    const double seen = plainness(world, own, sight(temper), *other);
    if (seen <= plainest) continue;
    plainest = seen;
    quarry_ = other->id;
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
  if (gap(nearest) > 2 * beat_.sight) return;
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

bool Patrol::is_through() const {
  if (task_ == PatrolTask::kAttacking) return unseen_for_ > kLosesTrackAfter;
  return task_ != PatrolTask::kRounds && (lingered_ > kLinger || task_left_ <= 0);
}

Input Patrol::drive(const VehicleState& own, Temper temper) {
  const double step = theater_->world().tick_seconds();
  delay_ -= step;
  task_left_ -= step;
  on_leg_ += step;
  if (own.is_wrecked() || delay_ > 0) return wheelman_.stand(own);
  if (task_ == PatrolTask::kRounds) return make_rounds(own, temper);
  if (task_ == PatrolTask::kAttacking) return quantized(attack(own));
  if (task_ == PatrolTask::kInvestigating) return investigate(own, temper);
  return approach(own, place_, kWatchingGap, kHurry * beat_.speed);
}

// One that searches also looks into a hiding place near each corner.
Input Patrol::make_rounds(const VehicleState& own, Temper temper) {
  corner_ %= beat_.points.size();
  const Vec2 goal = detour_.value_or(beat_.points[corner_]);
  const bool gives_up = on_leg_ > (wheelman_.is_baffled() ? kLinger : kLongestDetour) &&
                        (detour_ || wheelman_.is_baffled());
  if (length(goal - place_of(own)) < (detour_ ? kBoldGap : kAtCorner) || gives_up) {
    on_leg_ = 0;
    detour_ =
        temper.searching && !detour_ ? hiding_place_near(own, goal, kSearchRange) : std::nullopt;
    if (!detour_) ++corner_;
  }
  return wheelman_.go(own, {goal}, beat_.speed * (temper.searching ? kHurry : 1));
}

// A bold one drives right up, and then through the hiding places around.
Input Patrol::investigate(const VehicleState& own, Temper temper) {
  const Vec2 goal = detour_.value_or(place_);
  const double gap = temper.bold ? kBoldGap : kCautiousGap;
  const bool is_there = length(goal - place_of(own)) < gap + theater_->radius_of(own) ||
                        (wheelman_.is_baffled() && on_leg_ > kLinger);
  if (!is_there && lingered_ == 0)
    return approach(own, goal, gap, beat_.speed * (temper.bold ? kHurry : 1));
  if (temper.bold && sweeps_ < kBoldSweeps) {
    ++sweeps_;
    on_leg_ = 0;
    detour_ = hiding_place_near(own, place_, kSweepRange);
  } else {
    lingered_ += theater_->world().tick_seconds();
  }
  return wheelman_.stand(own);
}

Input Patrol::attack(const VehicleState& own) {
  const VehicleState* quarry = unseen_for_ == 0 ? theater_->world().find(quarry_) : nullptr;
  const Input input =
      approach(own, sighting_, quarry != nullptr ? kFiringGap : kBoldGap, kChasingSpeed);
  return quarry != nullptr ? firing_at(theater_->world(), own, *quarry, input) : input;
}

Input Patrol::approach(const VehicleState& own, Vec2 goal, double gap, double speed) {
  if (length(goal - place_of(own)) < gap) return wheelman_.stand(own);
  return wheelman_.go(own, {.at = goal, .within = gap + 2, .stop_short = gap - 1}, speed);
}

std::optional<Vec2> Patrol::hiding_place_near(const VehicleState& own, Vec2 at, double range) {
  const World& world = theater_->world();
  const std::vector<RatedPost> posts = rank(
      world, theater_->posts_for(own).near(at, range),
      {.selector = PostKind::kHide, .near = at, .range = range, .threats = {eye_of(world, own)}});
  if (posts.empty()) return std::nullopt;
  return posts[random_.below(posts.size())].post.at.xy();
}

}  // namespace switchback
