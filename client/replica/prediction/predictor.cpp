#include "client/replica/prediction/predictor.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "client/replica/prediction/interpolation.h"
#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "proto/state/seat_input.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxCommands = 1024;  // bounds what a server can make a client hold
// Bounds how far a new prediction can stray from an old one: meters, and m/s².
constexpr double kTouchMargin = 1;
constexpr double kStrayAcceleration = 20;

bool could_touch(const World& world, const VehicleState& a, const VehicleState& b, double seconds) {
  const double reach = world.spec(a.model).reach() + world.spec(b.model).reach() + kTouchMargin +
                       kStrayAcceleration * square(seconds) / 2 +
                       distance(a.body.velocity, b.body.velocity) * seconds;
  return length_squared(a.body.position - b.body.position) < square(reach);
}

}  // namespace

void Predictor::set_seat(const ExactPart& exact) {
  const auto vehicle = std::ranges::find(exact.vehicles, exact.occupied, &VehicleState::id);
  const VehicleId occupied = vehicle != exact.vehicles.end() ? exact.occupied : kNoVehicle;
  const bool is_new =
      occupied != own_vehicle_ || exact.assignment.seats_taken != assignment_.seats_taken;
  own_vehicle_ = occupied;
  assignment_ = exact.assignment;
  if (is_new && occupied != kNoVehicle) inputs_.take_over(vehicle->controls);
}

void Predictor::add_command(const Command& command) {
  // Only snapshots add and remove vehicles.
  if (std::holds_alternative<Spawn>(command.change)) return;
  if (std::holds_alternative<Despawn>(command.change)) return;
  std::erase_if(commands_,
                [&](const Command& old) { return old.tick < tick_ - history_span(world_); });
  if (commands_.size() < kMaxCommands) commands_.push_back(command);
}

void Predictor::jump_to(Tick tick) {
  tick_ = tick;
  vehicles_.forget_history();
}

void Predictor::update_targets() {
  const bool replaying = settings_.correction.mode == CorrectionMode::kReplay;
  std::vector<ReplayEntry> entries;
  for (ReplicatedVehicle& vehicle : vehicles_) {
    const Sample* sample = vehicle.prediction ? vehicle.unused_sample(tick_) : nullptr;
    if (sample == nullptr) continue;
    Prediction& prediction = *vehicle.prediction;
    const bool has_new_guess = prediction.guess.observe(sample->tick, sample->state.controls,
                                                        sample->upcoming, world_.tick_rate());
    if (!replaying || tick_ - sample->tick >= history_span(world_)) {
      extrapolate_target(prediction, with_local_fields(vehicle, *sample), sample->tick);
    } else if (has_new_guess || !was_predicted(vehicle, *sample)) {
      const VehicleState state = with_local_fields(vehicle, *sample);
      prediction.history.put(sample->tick) = state;
      entries.push_back({&vehicle, sample->tick, true});
    }
  }
  add_neighbors(entries);
  trim_to_budget(entries);
  if (!entries.empty()) replay(entries);
}

// What a sample leaves out is taken from our own copy.
VehicleState Predictor::with_local_fields(const ReplicatedVehicle& vehicle, const Sample& sample) {
  const Prediction& prediction = *vehicle.prediction;
  if (sample.exact || !prediction.started) return sample.state;
  const VehicleState* then = prediction.history.find(sample.tick);
  VehicleState merged = then != nullptr ? *then : prediction.target;
  quantize(sample.state, received_);
  return dequantize(received_, merged) ? merged : sample.state;
}

bool Predictor::was_predicted(const ReplicatedVehicle& vehicle, const Sample& sample) {
  const VehicleState* then = vehicle.prediction->history.find(sample.tick);
  if (then == nullptr) return false;
  if (sample.exact) return *then == sample.state;
  quantize(sample.state, received_);
  quantize(*then, predicted_);
  return equal_within_a_step(received_, predicted_, sample.precision);
}

void Predictor::extrapolate_target(Prediction& prediction, VehicleState state, Tick from) {
  const double age = static_cast<double>(tick_ - from) * world_.tick_seconds();
  state.body = extrapolate(world_, state, age);
  // A command that fell due since then is not in the sample.
  world_.restore({.tick = from});
  world_.put(state);
  for (const Command& command : commands_) {
    if (command.tick > from && command.tick <= tick_) world_.apply(command.change);
  }
  prediction.target = *world_.find(state.id);
  prediction.history.clear();
}

// Adds each vehicle that moves with one in the replay or could touch it, and so on from those.
void Predictor::add_neighbors(std::vector<ReplayEntry>& entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const ReplayEntry entry = entries[i];
    const double seconds = static_cast<double>(tick_ - entry.from) * world_.tick_seconds();
    for (ReplicatedVehicle& vehicle : vehicles_) {
      const VehicleState* then =
          vehicle.prediction ? vehicle.prediction->history.find(entry.from) : nullptr;
      if (then == nullptr) continue;
      const bool must_replay = vehicle.group == entry.vehicle->group ||
                               could_touch(world_, entry.state(), *then, seconds);
      if (must_replay && std::ranges::count(entries, &vehicle, &ReplayEntry::vehicle) == 0) {
        entries.push_back({&vehicle, entry.from});
      }
    }
  }
}

// Keeps the nearest groups that the budget pays for. Those that could touch ours are among them.
void Predictor::trim_to_budget(std::vector<ReplayEntry>& entries) {
  std::ranges::sort(entries, {}, [](const ReplayEntry& entry) {
    return std::tuple(entry.vehicle->rank, entry.vehicle->group, entry.vehicle->id);
  });
  Tick steps = 0;
  auto kept = entries.begin();
  for (auto next = kept; next != entries.end(); kept = next) {
    const ReplicatedVehicle& first = *next->vehicle;
    for (; next != entries.end() && next->vehicle->group == first.group; ++next) {
      steps += tick_ - next->from;
    }
    if (first.rank >= 0 && steps > settings_.prediction.max_replay_steps) break;
  }
  for (const ReplayEntry& entry : std::span(kept, entries.end())) {
    if (!entry.corrected) continue;
    extrapolate_target(*entry.vehicle->prediction, entry.state(), entry.from);
  }
  entries.erase(kept, entries.end());
}

void Predictor::replay(const std::vector<ReplayEntry>& entries) {
  world_.restore({.tick = std::ranges::min(entries, {}, &ReplayEntry::from).from});
  std::vector<ReplicatedVehicle*> running;
  while (true) {
    for (const ReplayEntry& entry : entries) {
      if (entry.from != world_.tick()) continue;
      world_.put(entry.state());
      running.push_back(entry.vehicle);
    }
    if (world_.tick() == tick_) break;
    step_world(running);
    statistics_.replay_steps += running.size();
    for (ReplicatedVehicle* vehicle : running)
      vehicle->prediction->history.put(world_.tick()) = *world_.find(vehicle->id);
  }
  for (ReplicatedVehicle* vehicle : running)
    vehicle->prediction->target = *world_.find(vehicle->id);
}

void Predictor::step() {
  std::vector<ReplicatedVehicle*> vehicles;
  bool on_target = true;
  for (ReplicatedVehicle& vehicle : vehicles_) {
    if (!vehicle.prediction) continue;
    Prediction& prediction = *vehicle.prediction;
    if (!std::exchange(prediction.started, true)) prediction.local = prediction.target;
    on_target = on_target && prediction.local == prediction.target;
    vehicles.push_back(&vehicle);
  }

  events_.clear();
  if (!vehicles.empty()) {
    step_copies(vehicles, &Prediction::target);
    if (!on_target) step_copies(vehicles, &Prediction::local);
    // Events come from the copies on screen, and once for each tick even if the clock went back.
    if (world_.tick() > last_event_tick_) {
      events_.assign(world_.events().begin(), world_.events().end());
      last_event_tick_ = world_.tick();
    }
  }
  ++tick_;

  const bool replaying = settings_.correction.mode == CorrectionMode::kReplay;
  for (ReplicatedVehicle* vehicle : vehicles) {
    Prediction& prediction = *vehicle->prediction;
    if (on_target) prediction.local = prediction.target;
    if (replaying) prediction.history.put(tick_) = prediction.target;
  }
}

void Predictor::step_copies(std::span<ReplicatedVehicle* const> vehicles,
                            VehicleState Prediction::* copy) {
  start_.tick = tick_;
  start_.vehicles.clear();
  for (const ReplicatedVehicle* vehicle : vehicles)
    start_.vehicles.push_back(*vehicle->prediction.*copy);
  world_.restore(start_);
  step_world(vehicles);
  for (std::size_t i = 0; i < vehicles.size(); ++i) {
    *vehicles[i]->prediction.*copy = world_.state().vehicles[i];
  }
}

void Predictor::step_world(std::span<ReplicatedVehicle* const> vehicles) {
  SB_ASSERT(world_.state().vehicles.size() == vehicles.size());
  const Tick next = world_.tick() + 1;
  for (const Command& command : commands_) {
    if (command.tick == next) world_.apply(command.change);
  }
  for (const ReplicatedVehicle* vehicle : vehicles)
    world_.set_input(vehicle->id, input_for(*vehicle, next));
  world_.step();
}

// The player's own input for what its seat controls, and a guess for the rest.
Input Predictor::input_for(const ReplicatedVehicle& vehicle, Tick tick) const {
  const Input guess = vehicle.prediction->guess.at(tick, settings_.prediction, world_.tick_rate());
  if (vehicle.id != own_vehicle_ || !inputs_.covers(tick)) return guess;
  const Input own = inputs_.at(tick);
  return combine_seat_inputs(assignment_.drives ? own : guess, assignment_.aims ? own : guess,
                             tick <= assignment_.held_until);
}

}  // namespace switchback
