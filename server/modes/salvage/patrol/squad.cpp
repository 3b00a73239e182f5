#include "server/modes/salvage/patrol/squad.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kWreckPlainWithin = 28;  // m
constexpr double kReplyTime = 1.8;        // s

// The seconds that each waits, so that two never set off or turn away together.
double investigators_pause(Random& random) { return random.between(0.5, 1.2); }
double watchers_pause(Random& random) { return random.between(2.2, 3.4); }

}  // namespace

Squad::Squad(TacticalMap& tactical_map, Difficulty difficulty, std::uint64_t seed)
    : tactical_map_(&tactical_map), difficulty_(difficulty), random_(seed) {}

void Squad::add(VehicleId vehicle, const PatrolRoute& patrol_route) {
  patrols_.emplace_back(*tactical_map_, vehicle, patrol_route, random_.bits());
}

void Squad::remove(VehicleId vehicle) {
  const auto patrol = std::ranges::find(patrols_, vehicle, &Patrol::vehicle);
  if (patrol == patrols_.end()) return;
  release_watcher(*patrol);
  patrols_.erase(patrol);
}

SquadState Squad::squad_state() const { return {alarms_ >= alarms_until_bold(difficulty_), searching_}; }

const VehicleState* Squad::running_vehicle(const Patrol& patrol) const {
  const VehicleState* own = tactical_map_->world().find(patrol.vehicle());
  return own != nullptr && !own->is_wrecked() ? own : nullptr;
}

void Squad::update(std::span<const VehicleState* const> intruders,
                   const std::function<void(VehicleId, const Input&)>& give) {
  const World& world = tactical_map_->world();
  std::vector<const VehicleState*> wrecks;
  for (const VehicleState& vehicle : world.state().vehicles) {
    if (vehicle.is_wrecked() && !has_found(vehicle.id)) wrecks.push_back(&vehicle);
  }
  for (std::set<VehicleId>* known : {&glimpsed_, &found_}) {
    std::erase_if(*known,
                  [&](VehicleId id) { return !world.find(id) || !world.find(id)->is_wrecked(); });
  }
  for (Patrol& patrol : patrols_) {
    if (const VehicleState* own = running_vehicle(patrol)) {
      patrol.look(*own, intruders, squad_state());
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
      give(own->id, patrol.drive(*own, squad_state()));
  }
  calls_.clear();
  for (Reply& reply : replies_) {
    reply.delay -= world.tick_seconds();
    const VehicleState* speaker = world.find(reply.call.speaker);
    if (reply.delay <= 0 && speaker != nullptr && !speaker->is_wrecked())
      calls_.push_back(reply.call);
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
    if (has_found(wreck->id) ||
        visibility(tactical_map_->world(), own, patrol.sight(squad_state()), *wreck) == 0)
      continue;
    if (length(place_of(*wreck) - place_of(own)) < kWreckPlainWithin) {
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
    if (&other == &caller || other.task() != PatrolTask::kRounds || running_vehicle(other) == nullptr)
      continue;
    const double gap = length(place_of(*running_vehicle(other)) - place_of(*running_vehicle(caller)));
    if (gap >= least) continue;
    least = gap;
    nearest = &other;
  }
  return nearest;
}

void Squad::raise_alarm(Patrol& finder, Vec2 place) {
  ++alarms_;
  Patrol* other = nearest_free(finder);
  const auto gap = [&](const Patrol& patrol) { return length(place_of(*running_vehicle(patrol)) - place); };
  const bool goes_itself = other == nullptr || gap(finder) <= gap(*other);
  Patrol& investigator = goes_itself ? finder : *other;
  const double orders = goes_itself ? 0 : kReplyTime;
  investigator.assign(PatrolTask::kInvestigating, place, orders + investigators_pause(random_));
  say(finder, goes_itself ? RadioLine::kIWillCheck : RadioLine::kGoCheck);
  if (other == nullptr) return;
  Patrol& watcher = goes_itself ? *other : finder;
  watcher.assign(PatrolTask::kWatching, place, orders + watchers_pause(random_));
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
