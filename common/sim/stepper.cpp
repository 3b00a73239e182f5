#include "common/sim/stepper.h"

#include <numeric>
#include <utility>

#include "common/sim/rails.h"

namespace switchback {
namespace {

constexpr double kCollisionSpeed = 1;  // m/s; a slower touch is no event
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
    batch.events.clear();
    batch.reactions.clear();
    batch.collisions.clear();
  }
}

void Stepper::step(const Stage& stage, const Models& models, std::span<std::optional<Input>> inputs,
                   double dt, WorldState& world) {
  tick_ = ++world.tick;
  events_.clear();
  take_inputs(models, inputs, dt, world);
  // These two run on one thread, so they look at no vehicle unless one concerns them.
  towing_.prepare(some_tow_ ? actors_ : std::span<Actor>(), dt);
  const std::span<const BodyPair> pairs = find_neighbors();
  sleep_.rouse(stage, some_sleep_ ? actors_ : std::span<Actor>(), pairs, towing_.pairs());
  drive_vehicles(stage, dt);
  find_contacts(stage, pairs, dt);
  towing_.add_touches(collisions_);
  solver_.solve(actors_, collisions_.touches(), collisions_.points(), dt, *workers_);
  derail_the_hit(collisions_.touches(), reactions_);
  report_collisions();
  move_bodies(stage, dt);
  Towing::finish(collisions_.touches(), dt);
  sleep_.settle(stage, actors_, dt);
}

void Stepper::take_inputs(const Models& models, std::span<std::optional<Input>> inputs, double dt,
                          WorldState& world) {
  actors_.resize(inputs.size());
  broadphase_.resize(inputs.size());
  some_sleep_ = some_tow_ = false;
  in_batches(inputs.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    VehicleState& vehicle = world.vehicles[i];
    Actor& actor = *std::construct_at(&actors_[i], models[number_of(vehicle.model)], vehicle, dt);
    actor.active = true;
    broadphase_.place(i, actor.bounds, actor.start_velocity);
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
    if (vehicle.asleep) some_sleep_.store(true, std::memory_order_relaxed);
    if (vehicle.tow.tug != kNoVehicle || input.hitch != last.hitch || input.rope != last.rope) {
      some_tow_.store(true, std::memory_order_relaxed);
    }
  });
}

std::span<const BodyPair> Stepper::find_neighbors() {
  const std::span<const BodyPair> pairs = broadphase_.find_pairs();

  // A counting sort. Each start is counted two places on, and filling moves it back by one.
  neighbor_starts_.assign(actors_.size() + 2, 0);
  for (const BodyPair& pair : pairs) {
    ++neighbor_starts_[pair.first + 2];
    ++neighbor_starts_[pair.second + 2];
  }
  std::partial_sum(neighbor_starts_.begin(), neighbor_starts_.end(), neighbor_starts_.begin());
  neighbors_.resize(2 * pairs.size());
  for (const BodyPair& pair : pairs) {
    neighbors_[neighbor_starts_[pair.first + 1]++] = &actors_[pair.second];
    neighbors_[neighbor_starts_[pair.second + 1]++] = &actors_[pair.first];
  }
  return pairs;
}

void Stepper::drive_vehicles(const Stage& stage, double dt) {
  reactions_.clear();
  in_batches(actors_.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    if (!actors_[i].active) return;
    if (actors_[i].state->rail && ride_rail(stage, actors_[i], dt)) return;
    const std::size_t start = neighbor_starts_[i];
    const auto near = std::span(neighbors_).subspan(start, neighbor_starts_[i + 1] - start);
    drive_vehicle(stage, actors_[i], near, dt, batch.reactions);
  });
  for (const Reaction& reaction : reactions_) {
    reaction.on->apply_impulse(reaction.impulse, reaction.at);
  }
}

void Stepper::find_contacts(const Stage& stage, std::span<const BodyPair> pairs, double dt) {
  collisions_.clear();
  while (std::ssize(finders_) < workers_->threads()) finders_.emplace_back();
  // The solver favors what it meets last, and the level is what must not give way.
  in_batches(pairs.size() + actors_.size(), [&](std::size_t i, Batch& batch, int thread) {
    ContactFinder& finder = finders_[static_cast<std::size_t>(thread)];
    if (i < pairs.size()) {
      finder.find_between(actors_[pairs[i].first], actors_[pairs[i].second], dt, batch.collisions);
    } else {
      finder.find_with_level(stage, actors_[i - pairs.size()], dt, batch.collisions);
    }
  });
}

void Stepper::report_collisions() {
  for (const Touch& touch : collisions_.touches()) {
    if (touch.closing_speed < kCollisionSpeed || touch.link) continue;
    // A crash takes two ticks, one to close the gap and one to stop, and only the first is news.
    const VehicleState& first = *touch.first->state;
    const VehicleState* second = touch.second != nullptr ? touch.second->state : nullptr;
    if (first.chassis_touching && (second == nullptr || second->chassis_touching)) continue;
    double inverse_mass = touch.first->model->vehicle.body().inverse_mass;
    if (second != nullptr) inverse_mass += touch.second->model->vehicle.body().inverse_mass;
    events_.push_back({tick_, EventType::kCollision, first.id,
                       second != nullptr ? second->id : kNoVehicle, touch.center,
                       touch.closing_speed / inverse_mass});
  }
}

void Stepper::move_bodies(const Stage& stage, double dt) {
  in_batches(actors_.size(), [&](std::size_t i, Batch& batch, int /*thread*/) {
    const Actor& actor = actors_[i];
    if (!actor.active) return;
    VehicleState& vehicle = *actor.state;
    integrate(actor, dt);
    vehicle.chassis_was_touching = vehicle.chassis_touching;
    vehicle.chassis_touching = actor.touched;
    if (stage.is_outside(vehicle.body.position, actor.model->vehicle.outline().radius)) {
      batch.events.push_back(
          {tick_, EventType::kLeftLevel, vehicle.id, kNoVehicle, vehicle.body.position});
    }
  });
}

}  // namespace switchback
