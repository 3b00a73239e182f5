#include "server/modes/salvage/patrol/squad.h"

#include <algorithm>
#include <limits>

namespace switchback {
namespace {

constexpr double kWreckIdentifyRange = 28;  // m
constexpr double kReplyTime = 1.8;          // s

// The seconds that each waits, so that two never set off or turn away together.
double investigators_pause(Random& random) { return random.between(0.5, 1.2); }
double watchers_pause(Random& random) { return random.between(2.2, 3.4); }

}  // namespace

void Squad::add(VehicleId vehicle, const PatrolRoute& route) {
  patrols_.emplace_back(*map_, vehicle, route, random_.bits());
}

void Squad::remove(VehicleId vehicle) {
  const auto patrol = std::ranges::find(patrols_, vehicle, &Patrol::vehicle);
  if (patrol == patrols_.end()) return;
  release_watcher(*patrol);
  patrols_.erase(patrol);
}

SquadState Squad::state() const {
  constexpr std::array kAlarmsUntilBold{std::numeric_limits<int>::max(), 3, 2, 0};  // by difficulty
  return {alarms_ >= kAlarmsUntilBold[number_of(difficulty_)], searching_};
}

void Squad::update(std::span<const VehicleState* const> intruders,
                   const std::function<void(VehicleId, const Input&)>& give) {
  const World& world = map_->world();
  std::vector<const VehicleState*> wrecks;
  for (const VehicleState& vehicle : world.state().vehicles) {
    if (vehicle.is_wrecked() && !has_found(vehicle.id)) wrecks.push_back(&vehicle);
  }
  for (std::set<VehicleId>* known : {&glimpsed_, &found_})
    std::erase_if(*known, [&](VehicleId id) { return !find_wreck(world, id); });
  for (Patrol& patrol : patrols_) {
    if (const VehicleState* own = find_running(world, patrol.vehicle())) {
      patrol.look(*own, intruders, state());
      react(patrol);
      look_for_wrecks(patrol, *own, wrecks);
    } else {
      release_watcher(patrol);
      patrol.assign(PatrolTask::kRounds, {}, 0);
      patrol.suspicion() = {};
    }
  }
  for (Patrol& patrol : patrols_) {
    if (const VehicleState* own = world.find(patrol.vehicle()))
      give(own->id, patrol.drive(*own, state()));
  }
  calls_.clear();
  for (Reply& reply : replies_) {
    reply.delay -= world.tick_seconds();
    if (reply.delay <= 0 && find_running(world, reply.call.speaker)) calls_.push_back(reply.call);
  }
  std::erase_if(replies_, [](const Reply& reply) { return reply.delay <= 0; });
}

void Squad::react(Patrol& patrol) {
  const Alertness alertness = patrol.suspicion().alertness();
  if (patrol.task() == PatrolTask::kAttacking) {
    if (!patrol.has_finished_task()) return;
    patrol.suspicion().lose_track();
    patrol.assign(PatrolTask::kInvestigating, patrol.sighting(), 0);
    say(patrol, RadioLine::kLostThem);
  } else if (alertness == Alertness::kAware) {
    patrol.assign(PatrolTask::kAttacking, patrol.sighting(), 0);
    say(patrol, RadioLine::kContact);
  } else if (patrol.task() == PatrolTask::kRounds) {
    if (alertness == Alertness::kDistracted) raise_alarm(patrol, patrol.sighting());
  } else if (patrol.has_finished_task()) {
    if (patrol.task() == PatrolTask::kInvestigating && !searching_)
      say(patrol, RadioLine::kAllClear);
    release_watcher(patrol);
    stand_down(patrol, investigators_pause(random_));
  }
}

// From afar a wreck is only something to investigate.
void Squad::look_for_wrecks(Patrol& patrol, const VehicleState& own,
                            std::span<const VehicleState* const> wrecks) {
  for (const VehicleState* wreck : wrecks) {
    if (has_found(wreck->id) || visibility(map_->world(), own, patrol.sight(state()), *wreck) == 0)
      continue;
    if (length(place_of(*wreck) - place_of(own)) < kWreckIdentifyRange) {
      found_.insert(wreck->id);
      searching_ = true;
      say(patrol, RadioLine::kWreckFound);
    } else if (patrol.task() == PatrolTask::kRounds && glimpsed_.insert(wreck->id).second) {
      raise_alarm(patrol, place_of(*wreck));
    }
  }
}

Patrol* Squad::nearest_free(const Patrol& caller) {
  Patrol* nearest = nullptr;
  double least = Box::kFar;
  for (Patrol& other : patrols_) {
    const VehicleState* vehicle = find_running(map_->world(), other.vehicle());
    if (&other == &caller || other.task() != PatrolTask::kRounds || vehicle == nullptr) continue;
    const double gap = length(place_of(*vehicle) - place_of(*map_->world().find(caller.vehicle())));
    if (gap >= least) continue;
    least = gap;
    nearest = &other;
  }
  return nearest;
}

void Squad::raise_alarm(Patrol& finder, Vec2 place) {
  ++alarms_;
  Patrol* other = nearest_free(finder);
  const auto gap = [&](const Patrol& patrol) {
    return length(place_of(*map_->world().find(patrol.vehicle())) - place);
  };
  const bool goes_itself = other == nullptr || gap(finder) <= gap(*other);
  Patrol& investigator = goes_itself ? finder : *other;
  const double reply_time = goes_itself ? 0 : kReplyTime;
  investigator.assign(PatrolTask::kInvestigating, place, reply_time + investigators_pause(random_));
  say(finder, goes_itself ? RadioLine::kIWillCheck : RadioLine::kGoCheck);
  if (other == nullptr) return;
  Patrol& watcher = goes_itself ? *other : finder;
  watcher.assign(PatrolTask::kWatching, place, reply_time + watchers_pause(random_));
  watchers_[investigator.vehicle()] = watcher.vehicle();
  say(*other, goes_itself ? RadioLine::kCoveringYou : RadioLine::kOnMyWay, kReplyTime);
}

void Squad::stand_down(Patrol& patrol, double delay) {
  std::erase_if(watchers_, [&](const auto& pair) { return pair.second == patrol.vehicle(); });
  patrol.assign(PatrolTask::kRounds, {}, delay);
  patrol.suspicion().dismiss();
}

// It keeps watching a moment longer.
void Squad::release_watcher(const Patrol& investigator) {
  const auto pair = watchers_.extract(investigator.vehicle());
  if (!pair) return;
  const auto watcher = std::ranges::find(patrols_, pair.mapped(), &Patrol::vehicle);
  if (watcher != patrols_.end() && watcher->task() == PatrolTask::kWatching)
    watcher->end_task_in(watchers_pause(random_));
}

void Squad::say(const Patrol& patrol, RadioLine line, double delay) {
  replies_.push_back({{patrol.vehicle(), line}, delay});
}

}  // namespace switchback
