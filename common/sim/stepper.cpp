#include "common/sim/stepper.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>

#include "common/core/vectorized.h"
#include "common/sim/collision/narrowphase.h"
#include "common/sim/trace_recorder.h"

namespace switchback {
namespace {

constexpr std::size_t kBatchSize = 32;

void report_collisions(std::span<const ContactManifold> manifolds, Tick tick,
                       std::vector<Event>& events) {
  for (const ContactManifold& manifold : manifolds) {
    if (!manifold.is_impact()) continue;
    // A crash takes two ticks, one to close the gap and one to stop, and only the first is
    // reported.
    const VehicleState& first = *manifold.first->state;
    const VehicleState* second = manifold.second != nullptr ? manifold.second->state : nullptr;
    if (first.chassis_touching && (second == nullptr || second->chassis_touching)) continue;
    double inverse_mass = manifold.first->mass_properties().inverse_mass;
    if (second != nullptr) inverse_mass += manifold.second->mass_properties().inverse_mass;
    const VehicleId other = second != nullptr && second->id != first.id ? second->id : kNoVehicle;
    events.push_back({tick, EventType::kCollision, first.id, other, manifold.center,
                      manifold.closing_speed / inverse_mass});
  }
}

// One that passes right through a zone within the tick both enters and leaves it.
void report_zone_crossings(const Level& level, const SimBody& body, Tick tick,
                           std::vector<Event>& events) {
  VehicleState& vehicle = *body.state;
  const Vec3& end = vehicle.body.position;
  for (std::size_t i = 0; i < level.zones.size(); ++i) {
    const Zone& zone = level.zones[i];
    const bool was_inside = vehicle.is_in_zone(i);
    if (zone.name.empty() || (!was_inside && !zone.meets(body.frame.origin, end))) continue;
    const auto raise = [&](EventType type) {
      events.push_back({tick, type, vehicle.id, kNoVehicle, end, 0, static_cast<std::uint8_t>(i)});
      vehicle.zones[i / 32] ^= 1U << i % 32;
    };
    if (!was_inside) raise(EventType::kEnteredZone);
    if (!zone.contains(end)) raise(EventType::kLeftZone);
  }
}

}  // namespace

void Stepper::step(WorldData& world, StepTrace* trace) {
  step_.world = &world;
  step_.dt = world.dt;
  step_.tick = world.vehicles.advance_tick();
  trace_ = trace;

  take_inputs();
  find_neighbors();
  drive_vehicles();
  solve_contacts();
  move_bodies();
}

template <class Work>
void Stepper::in_batches(std::size_t count, const Work& work) {
  const std::size_t used = (count + kBatchSize - 1) / kBatchSize;
  if (batches_.size() < used) batches_.resize(used);
  step_.world->workers->for_each(used, [&](std::size_t number, int /*thread*/) {
    const std::size_t end = std::min(count, (number + 1) * kBatchSize);
    vectorized([&] {
      for (std::size_t i = number * kBatchSize; i < end; ++i) work(i, batches_[number]);
    });
  });
  std::vector<Event>& events = step_.world->events;
  for (Batch& batch : std::span(batches_).first(used)) {
    events.insert(events.end(), batch.events.begin(), batch.events.end());
    step_.reactions.insert(step_.reactions.end(), batch.reactions.begin(), batch.reactions.end());
    step_.contacts.append(batch.contacts);
    for (auto [index, bits] : batch.gear) {
      gear_in_use_ |= bits;
      for (; bits != 0; bits &= bits - 1) modules_[std::countr_zero(bits)]->users.push_back(index);
    }
    batch.gear.clear();
    batch.events.clear();
    batch.reactions.clear();
    batch.contacts.clear();
  }
}

void Stepper::run_hook(void (GearModule::*hook)(StepData&)) {
  for (std::uint32_t bits = gear_in_use_; bits != 0; bits &= bits - 1)
    (*modules_[std::countr_zero(bits)].*hook)(step_);
}

void Stepper::take_inputs() {
  WorldData& world = *step_.world;
  world.hits.clear();
  world.events.clear();
  for (const Event& event : world.queued_events) world.events.emplace_back(event).tick = step_.tick;
  world.queued_events.clear();
  for (; gear_in_use_ != 0; gear_in_use_ &= gear_in_use_ - 1)
    modules_[std::countr_zero(gear_in_use_)]->users.clear();
  any_asleep_.store(false, std::memory_order_relaxed);
  any_intangible_.store(false, std::memory_order_relaxed);

  const std::span<VehicleState> vehicles = world.vehicles.all();
  step_.vehicle_count = vehicles.size();
  step_.bodies.resize(vehicles.size());
  // The last tick's attachments stay in the tree, since this one most likely has the same.
  world.broadphase.resize(std::max(world.broadphase.size(), vehicles.size()));
  in_batches(vehicles.size(), [&](std::size_t i, Batch& batch) {
    VehicleState& vehicle = vehicles[i];
    SimBody& body =
        *std::construct_at(&step_.bodies[i], world.model_of(vehicle), vehicle, step_.dt);
    body.active = true;
    world.broadphase.place(i, bounds_with_slipstream(body), body.start_velocity);
    const Input input = world.vehicles.take_input(i).value_or(body.last_controls);
    if (input.reset != body.last_controls.reset) {
      batch.events.push_back(
          {step_.tick, EventType::kResetRequested, vehicle.id, kNoVehicle, vehicle.body.position});
    }
    if (input != body.last_controls) {
      vehicle.controls = input;
      wake(vehicle);
    }
    if (vehicle.asleep) any_asleep_.store(true, std::memory_order_relaxed);
    if (vehicle.intangible) any_intangible_.store(true, std::memory_order_relaxed);
    if (const std::uint32_t bits = gear_used_by(body)) batch.gear.emplace_back(i, bits);
  });
}

void Stepper::find_neighbors() {
  run_hook(&GearModule::before_broadphase);
  Broadphase& broadphase = step_.world->broadphase;
  broadphase.resize(step_.bodies.size());
  for (std::size_t i = step_.vehicle_count; i < step_.bodies.size(); ++i) {
    broadphase.place(i, step_.bodies[i].bounds, step_.bodies[i].start_velocity);
  }
  step_.overlapping_pairs = broadphase.find_pairs();
  if (any_intangible_) drop_intangible_pairs();
  list_neighbors();
  step_.joined.clear();
  run_hook(&GearModule::after_broadphase);
  // This runs on one thread, so it looks at no body unless one sleeps.
  sleep_.activate(step_.world->level, any_asleep_ ? step_.bodies : std::span<SimBody>(),
                  step_.overlapping_pairs, step_.joined);
}

// Contacts, wheels, slipstreams, pads and arms all find other bodies through these pairs.
void Stepper::drop_intangible_pairs() {
  const auto vehicle_of = [&](std::uint32_t index) {
    const SimBody& body = step_.bodies[index];
    return body.is_attachment ? step_.world->vehicles.find(body.state->id) : body.state;
  };
  tangible_pairs_.clear();
  for (const BodyPair& pair : step_.overlapping_pairs) {
    const VehicleState* first = vehicle_of(pair.first);
    const VehicleState* second = vehicle_of(pair.second);
    if (first == second || first->can_touch(*second)) tangible_pairs_.push_back(pair);
  }
  step_.overlapping_pairs = tangible_pairs_;
}

// A counting sort. Each start is counted two places on, and filling moves it back by one. No wheel
// stands on an attachment.
void Stepper::list_neighbors() {
  neighbor_starts_.assign(step_.bodies.size() + 2, 0);
  for (const BodyPair& pair : step_.overlapping_pairs) {
    if (pair.second >= step_.vehicle_count) continue;
    ++neighbor_starts_[pair.first + 2];
    ++neighbor_starts_[pair.second + 2];
  }
  std::partial_sum(neighbor_starts_.begin(), neighbor_starts_.end(), neighbor_starts_.begin());
  neighbors_.resize(2 * step_.overlapping_pairs.size());
  for (const BodyPair& pair : step_.overlapping_pairs) {
    if (pair.second >= step_.vehicle_count) continue;
    neighbors_[neighbor_starts_[pair.first + 1]++] = &step_.bodies[pair.second];
    neighbors_[neighbor_starts_[pair.second + 1]++] = &step_.bodies[pair.first];
  }
}

void Stepper::drive_vehicles() {
  run_hook(&GearModule::before_driving);
  step_.reactions.clear();
  if (trace_ != nullptr) trace_shapes(step_, *trace_);
  in_batches(step_.bodies.size(), [&](std::size_t i, Batch& batch) {
    SimBody& body = step_.bodies[i];
    if (!body.active) return;
    const std::size_t start = neighbor_starts_[i];
    const auto near = std::span(neighbors_).subspan(start, neighbor_starts_[i + 1] - start);
    const bool is_traced = trace_ != nullptr && !body.is_attachment;
    drive_with_gear(body, {step_.world->level, near, step_.dt, batch.reactions,
                           is_traced ? &trace_->vehicles[i].telemetry : nullptr});
  });
  if (trace_ != nullptr) trace_forces(step_, *trace_);
  for (const WheelReaction& reaction : step_.reactions) {
    reaction.on->apply_impulse(reaction.impulse, reaction.at);
  }
}

void Stepper::solve_contacts() {
  step_.contacts.clear();
  step_.last_constraints.clear();
  run_hook(&GearModule::add_constraints);
  // The solver favors what it meets last, and the level is what must not give way.
  const std::span<const BodyPair> pairs = step_.overlapping_pairs;
  const std::span<SimBody> bodies = step_.bodies;
  in_batches(pairs.size() + bodies.size(), [&](std::size_t i, Batch& batch) {
    if (i < pairs.size()) {
      collide_bodies(bodies[pairs[i].first], bodies[pairs[i].second], step_.dt, batch.contacts);
    } else {
      collide_with_level(step_.world->level, bodies[i - pairs.size()], step_.dt, batch.contacts);
    }
  });
  step_.contacts.append(step_.last_constraints);
  restitution_.prepare(step_.contacts, step_.dt);
  solver_.solve(bodies, step_.contacts, step_.dt, *step_.world->workers);
  report_collisions(step_.contacts.manifolds(), step_.tick, step_.world->events);
  if (trace_ != nullptr) trace_contacts(step_, *trace_);
  run_hook(&GearModule::after_solve);
}

void Stepper::move_bodies() {
  LevelCollision& level = step_.world->level;
  in_batches(step_.bodies.size(), [&](std::size_t i, Batch& batch) {
    const SimBody& body = step_.bodies[i];
    if (!body.active) return;
    VehicleState& vehicle = *body.state;
    integrate(body, step_.dt);
    if (body.touched && body.spec().shape == BodyShape::kSphere)
      keep_sphere_out_of_level(level, body);
    if (!level.data().zones.empty() && !body.is_attachment)
      report_zone_crossings(level.data(), body, step_.tick, batch.events);
    vehicle.chassis_was_touching = vehicle.chassis_touching;
    vehicle.chassis_touching = body.touched;
    if (!body.is_attachment && level.is_outside(vehicle.body.position, body.spec().radius)) {
      batch.events.push_back(
          {step_.tick, EventType::kLeftLevel, vehicle.id, kNoVehicle, vehicle.body.position});
    }
  });
  keep_struck_spheres_out_of_bodies(step_.bodies, step_.contacts);
  restitution_.apply(step_.dt);
  run_hook(&GearModule::after_integration);
  sleep_.update(level, step_.bodies, step_.dt);
  level.set_time(step_.tick, step_.dt);
}

}  // namespace switchback
