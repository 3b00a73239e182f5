#include "common/sim/stepper.h"

#include <numeric>

#include "common/sim/rails.h"

namespace switchback {
namespace {

constexpr double kCollisionSpeed = 1;  // m/s; a slower touch is no event

}  // namespace

void Stepper::step(const Stage& stage, const Models& models, std::span<std::optional<Input>> inputs,
                   double dt, WorldState& world) {
  tick_ = ++world.tick;
  events_.clear();
  take_inputs(models, inputs, dt, world);
  towing_.prepare(actors_, dt);
  const std::span<const BodyPair> pairs = find_neighbors();
  sleep_.rouse(stage, actors_, pairs, towing_.pairs());
  drive_vehicles(stage, dt);
  collisions_.find(stage, actors_, pairs, dt);
  towing_.add_touches(collisions_);
  solver_.solve(actors_, collisions_.touches(), collisions_.points(), dt);
  derail_the_hit(collisions_.touches(), reactions_);
  report_collisions();
  move_bodies(stage, dt);
  Towing::finish(collisions_.touches(), dt);
  sleep_.settle(stage, actors_, dt);
}

void Stepper::take_inputs(const Models& models, std::span<std::optional<Input>> inputs, double dt,
                          WorldState& world) {
  actors_.clear();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    VehicleState& vehicle = world.vehicles[i];
    actors_.emplace_back(models[number_of(vehicle.model)], vehicle, dt);
    std::optional<Input>& input = inputs[i];
    if (input && *input != vehicle.controls) {
      if (input->reset != vehicle.controls.reset) {
        events_.push_back(
            {tick_, EventType::kResetRequested, vehicle.id, kNoVehicle, vehicle.body.position});
      }
      vehicle.controls = *input;
      wake(vehicle);
    }
    input.reset();
  }
}

std::span<const BodyPair> Stepper::find_neighbors() {
  broadphase_.resize(actors_.size());
  for (std::size_t i = 0; i < actors_.size(); ++i) {
    broadphase_.place(i, actors_[i].bounds, actors_[i].start_velocity);
  }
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
  for (std::size_t i = 0; i < actors_.size(); ++i) {
    if (!actors_[i].active) continue;
    if (actors_[i].state->rail && ride_rail(stage, actors_[i], dt)) continue;
    const std::size_t start = neighbor_starts_[i];
    const auto near = std::span(neighbors_).subspan(start, neighbor_starts_[i + 1] - start);
    drive_vehicle(stage, actors_[i], near, dt, reactions_);
  }
  for (const Reaction& reaction : reactions_) {
    reaction.on->apply_impulse(reaction.impulse, reaction.at);
  }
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
  for (const Actor& actor : actors_) {
    if (!actor.active) continue;
    VehicleState& vehicle = *actor.state;
    integrate(actor, dt);
    vehicle.chassis_was_touching = vehicle.chassis_touching;
    vehicle.chassis_touching = actor.touched;
    if (stage.is_outside(vehicle.body.position, actor.model->vehicle.outline().radius)) {
      events_.push_back(
          {tick_, EventType::kLeftLevel, vehicle.id, kNoVehicle, vehicle.body.position});
    }
  }
}

}  // namespace switchback
