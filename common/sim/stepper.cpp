#include "common/sim/stepper.h"

#include <numeric>
#include <utility>

#include "common/sim/crash/affliction.h"
#include "common/sim/crash/blows.h"
#include "common/sim/rails.h"
#include "common/sim/slipstream.h"

namespace switchback {
namespace {

constexpr std::size_t kBatchSize = 32;

}  // namespace

template <class Work>
void Stepper::in_batches(std::size_t count, const Work& work) {
  const std::size_t used = (count + kBatchSize - 1) / kBatchSize;
  if (batches_.size() < used) batches_.resize(used);
  workers_->for_each(used, [&](std::size_t number, int thread) {
    const std::size_t end = std::min(count, (number + 1) * kBatchSize);
    for (std::size_t i = number * kBatchSize; i < end; ++i) work(i, batches_[number], thread);
  });
  for (Batch& batch : std::span(batches_).first(used)) {
    events_.insert(events_.end(), batch.events.begin(), batch.events.end());
    reactions_.insert(reactions_.end(), batch.reactions.begin(), batch.reactions.end());
    collisions_.append(batch.collisions);
    geared_.insert(geared_.end(), batch.geared.begin(), batch.geared.end());
    batch.geared.clear();
    batch.events.clear();
    batch.reactions.clear();
    batch.collisions.clear();
  }
}

void Stepper::step(const Stage& stage, const Models& models, std::span<std::optional<Input>> inputs,
                   double dt, WorldState& world) {
  tick_ = ++world.tick;
  events_.clear();
  blows_.clear();
  for (const Event& event : announced_) events_.emplace_back(event).tick = tick_;
  announced_.clear();
  const ArmNews news{tick_, events_, blows_};
  take_inputs(models, inputs, dt, world);
  add_tools(stage, dt);
  // The stages outside batches run on one thread, so they look at no vehicle unless one concerns
  // them.
  towing_.prepare(std::span(actors_).first(some_tow_ ? vehicle_count_ : 0), dt);
  const std::span<const BodyPair> pairs = find_neighbors();
  arms_.take_hold(pairs, dt, news);
  rouse_sleepers(stage, pairs);
  arms_.pull(dt, news);
  drive_vehicles(stage, dt);
  find_contacts(stage, pairs, dt);
  towing_.add_touches(collisions_);
  solver_.solve(actors_, collisions_.touches(), collisions_.points(), dt, *workers_);
  keeping_.apply(actors_, geared_, collisions_.touches(), dt);
  report_hits(dt);
  derail_the_hit(collisions_.touches(), reactions_);
  move_bodies(stage, dt);
  Towing::finish(collisions_.touches(), dt);
  arms_.fold();
  sleep_.settle(stage, actors_, dt);
}

void Stepper::take_inputs(const Models& models, std::span<std::optional<Input>> inputs, double dt,
                          WorldState& world) {
  // The last tick's tools keep their places in the tree, since this one most likely has the same.
  broadphase_.resize(inputs.size() + actors_.size() - vehicle_count_);
  vehicle_count_ = inputs.size();
  actors_.resize(vehicle_count_);
  geared_.clear();
  some_sleep_ = some_tow_ = false;
  in_batches(inputs.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    VehicleState& vehicle = world.vehicles[i];
    Actor& actor = *std::construct_at(&actors_[i], models[number_of(vehicle.model)], vehicle, dt);
    actor.active = true;
    broadphase_.place(i,
                      actor.model->feels_slipstream ? bounds_with_slipstream(actor) : actor.bounds,
                      actor.start_velocity);
    const std::optional<Input> raw = std::exchange(inputs[i], std::nullopt);
    const Input& last = actor.last_controls;
    const Input input = raw ? sanitized(*raw) : last;
    if (input.reset != last.reset) {
      batch.events.push_back(
          {tick_, EventType::kResetRequested, vehicle.id, kNoVehicle, vehicle.body.position});
    }
    if (input != last) {
      vehicle.controls = input;
      wake(vehicle);
    }
    if (actor.model->has_gear) batch.geared.push_back(static_cast<std::uint32_t>(i));
    if (vehicle.asleep) some_sleep_.store(true, std::memory_order_relaxed);
    if (vehicle.tow.tug != kNoVehicle || input.hitch != last.hitch || input.rope != last.rope) {
      some_tow_.store(true, std::memory_order_relaxed);
    }
  });
}

void Stepper::add_tools(const Stage& stage, double dt) {
  arms_.unfold(geared_, actors_, stage.level().gravity, dt);
  broadphase_.resize(actors_.size());
  for (std::size_t i = vehicle_count_; i < actors_.size(); ++i) {
    broadphase_.place(i, actors_[i].bounds, actors_[i].start_velocity);
  }
}

std::span<const BodyPair> Stepper::find_neighbors() {
  const std::span<const BodyPair> pairs = broadphase_.find_pairs();

  // A counting sort. Each start is counted two places on, and filling moves it back by one.
  // No wheel stands on a tool.
  neighbor_starts_.assign(actors_.size() + 2, 0);
  for (const BodyPair& pair : pairs) {
    if (pair.second >= vehicle_count_) continue;
    ++neighbor_starts_[pair.first + 2];
    ++neighbor_starts_[pair.second + 2];
  }
  std::partial_sum(neighbor_starts_.begin(), neighbor_starts_.end(), neighbor_starts_.begin());
  neighbors_.resize(2 * pairs.size());
  for (const BodyPair& pair : pairs) {
    if (pair.second >= vehicle_count_) continue;
    neighbors_[neighbor_starts_[pair.first + 1]++] = &actors_[pair.second];
    neighbors_[neighbor_starts_[pair.second + 1]++] = &actors_[pair.first];
  }
  return pairs;
}

void Stepper::rouse_sleepers(const Stage& stage, std::span<const BodyPair> pairs) {
  joined_.assign(towing_.pairs().begin(), towing_.pairs().end());
  arms_.add_pairs(joined_);
  sleep_.rouse(stage, some_sleep_ ? actors_ : std::span<Actor>(), pairs, joined_);
}

void Stepper::drive_vehicles(const Stage& stage, double dt) {
  reactions_.clear();
  in_batches(actors_.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    if (!actors_[i].active) return;
    if (actors_[i].state->rail && ride_rail(stage, actors_[i], dt)) return;
    const std::size_t start = neighbor_starts_[i];
    const auto near = std::span(neighbors_).subspan(start, neighbor_starts_[i + 1] - start);
    const auto drive = actors_[i].state->condition ? drive_afflicted : drive_vehicle;
    drive(stage, actors_[i], near, dt, batch.reactions, nullptr);
  });
  for (const Reaction& reaction : reactions_) {
    reaction.on->apply_impulse(reaction.impulse, reaction.at);
  }
}

void Stepper::find_contacts(const Stage& stage, std::span<const BodyPair> pairs, double dt) {
  collisions_.clear();
  arms_.add_joints(collisions_, dt);
  while (std::ssize(finders_) < workers_->threads()) finders_.emplace_back();
  // The solver favors what it meets last, and the level is what must not give way.
  in_batches(pairs.size() + actors_.size(), [&](std::size_t i, Batch& batch, int thread) {
    ContactFinder& finder = finders_[static_cast<std::size_t>(thread)];
    if (i < pairs.size()) {
      if (arms_.are_joined(pairs[i])) return;
      finder.find_between(actors_[pairs[i].first], actors_[pairs[i].second], dt, batch.collisions);
    } else {
      finder.find_with_level(stage, actors_[i - pairs.size()], dt, batch.collisions);
    }
  });
}

void Stepper::report_hits(double dt) {
  report_collisions(collisions_.touches(), tick_, events_);
  if (!geared_.empty()) report_blows(collisions_.touches(), dt, blows_);
  for (const std::uint32_t index : geared_) work_gun(actors_[index], dt, blows_);
}

void Stepper::move_bodies(const Stage& stage, double dt) {
  in_batches(actors_.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    const Actor& actor = actors_[i];
    if (!actor.active) return;
    VehicleState& vehicle = *actor.state;
    integrate(actor, dt);
    vehicle.chassis_was_touching = vehicle.chassis_touching;
    vehicle.chassis_touching = actor.touched;
    if (!actor.is_tool &&
        stage.is_outside(vehicle.body.position, actor.model->vehicle.outline().radius)) {
      batch.events.push_back(
          {tick_, EventType::kLeftLevel, vehicle.id, kNoVehicle, vehicle.body.position});
    }
  });
}

}  // namespace switchback
