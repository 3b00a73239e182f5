#include "server/authority/simulation/simulation.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "common/core/assert.h"
#include "common/gear/towing/tow_links.h"
#include "common/platform/task_scheduler.h"
#include "common/sim/spawn_search.h"
#include "proto/state/carrier.h"
#include "proto/state/seat_input.h"

namespace switchback {
namespace {

// Seconds. A client runs half a round trip ahead, and the news takes the other half to reach it,
// so this is enough for a round trip of 300 ms with one retransmission.
constexpr double kScheduleLead = 0.7;
constexpr Tick kUntiedSeconds = 10;  // for which nobody can tie a released vehicle again
// Vehicles' ticks a second for each thread, which with their players take about a sixth of a core.
// With less to do, a worker would spend more on waking and spinning than on work.
constexpr double kLoadOfThread = 15'000;

const VehicleState* roped_to(const World& world, VehicleId tug) {
  const auto& all = world.state().vehicles;
  const auto found = std::ranges::find_if(all, [&](const VehicleState& each) {
    return each.tow.tug == tug && each.tow.link == TowLink::kRope;
  });
  return found != all.end() ? &*found : nullptr;
}

bool is_towed(const VehicleState* vehicle) {
  return vehicle != nullptr && vehicle->tow.tug != kNoVehicle;
}

}  // namespace

Simulation::Simulation(std::shared_ptr<const Level> level, std::span<const OfferedVehicle> vehicles,
                       const AuthoritySettings& settings, std::function<void(VehicleId)> on_despawn)
    : world_(std::move(level), settings.tick_rate),
      workers_(
          std::make_shared<const TaskScheduler>(settings.scales_threads ? 1 : settings.threads)),
      thread_limit_(settings.scales_threads ? std::optional(settings.threads) : std::nullopt),
      damage_resolver_(settings.seed),
      on_despawn_(std::move(on_despawn)) {
  SB_ASSERT(!vehicles.empty());
  world_.set_workers(workers_);
  world_.restore({.tick = settings.first_tick});
  for (const OfferedVehicle& vehicle : vehicles) {
    const ModelId model = add_model(vehicle.params);
    offers_.push_back({vehicle.name, model, model, vehicle.availability, vehicle.path});
  }
}

void Simulation::continue_from(const Simulation& earlier) {
  for (const VehicleState& vehicle : world_.state().vehicles) parked_.erase(vehicle.id);
  world_.restore({.tick = earlier.world_.tick()});
  next_record_.commands.clear();
  last_vehicle_ = earlier.last_vehicle_;
}

const Offer* Simulation::player_offer(const std::string& name) const {
  const auto offer = std::ranges::find_if(offers_, [&](const Offer& each) {
    return name.empty() || (each.name == name && each.availability != Availability::kParkedOnly);
  });
  return offer != offers_.end() ? &*offer : nullptr;
}

const Offer* Simulation::level_offer(const std::string& name) const {
  const auto last_first = offers_ | std::views::reverse;
  const auto offer = std::ranges::find(last_first, name, &Offer::name);
  return offer != last_first.end() ? &*offer : nullptr;
}

void Simulation::find_linked(const SpatialGrid& grid, const VehicleState& vehicle,
                             std::size_t max_count, std::vector<std::uint32_t>& linked) const {
  SB_ASSERT(world_.find(vehicle.id) == &vehicle);
  const std::vector<VehicleState>& all = world_.state().vehicles;
  const auto placed = [&](std::uint32_t index) {
    return PlacedVehicle{all[index].body, world_.spec(all[index].model)};
  };
  const auto add = [&](std::uint32_t index) {
    if (std::ranges::count(linked, index) == 0) linked.push_back(index);
  };
  linked.assign(1, static_cast<std::uint32_t>(&vehicle - all.data()));
  for (std::size_t i = 0; i < linked.size() && linked.size() < max_count; ++i) {
    const std::uint32_t index = linked[i];
    const PlacedVehicle member = placed(index);
    const double reach = member.spec.radius + largest_radius_;
    const auto known = std::ssize(linked);
    for (const SpatialGrid::Link& link : grid.links_of(index)) add(link.second);
    grid.for_each_near(member.body.position, reach, [&](const VehicleLocation& near) {
      if (near.index == index) return;
      if (length_squared(near.position - member.body.position) >= reach * reach) return;
      const PlacedVehicle other = placed(near.index);
      if (carries(other, member) || carries(member, other)) add(near.index);
    });
    std::sort(linked.begin() + known, linked.end());
  }
  linked.resize(std::min(linked.size(), max_count));
}

void Simulation::apply(const Change& change) {
  world_.apply(change);
  next_record_.commands.push_back({next_tick(), change});
  if (const auto* repair = std::get_if<Repair>(&change)) damage_resolver_.forget(repair->vehicle);
  if (const auto* respawn = std::get_if<Respawn>(&change))
    damage_resolver_.forget(respawn->vehicle);
  if (const auto* gone = std::get_if<Despawn>(&change)) {
    parked_.erase(gone->vehicle);
    on_despawn_(gone->vehicle);
  }
  if (const auto* replace = std::get_if<ReplaceModel>(&change)) {
    for (Offer& offer : offers_) {
      if (offer.current == replace->from) offer.current = replace->to;
    }
  }
}

Command Simulation::schedule(const Change& change) {
  const auto lead = static_cast<Tick>(kScheduleLead * world_.tick_rate());
  return scheduled_.emplace_back(Command{world_.tick() + lead, change});
}

VehicleId Simulation::spawn(ModelId model, const Placement& placement) {
  SB_ASSERT(number_of(model) < seats_.size());
  const VehicleId id{++last_vehicle_};
  apply(Spawn{id, model, placement});
  return id;
}

Command Simulation::reload(const Offer& offer, const VehicleParams& params) {
  ModelId& newest = offers_.at(static_cast<std::size_t>(&offer - offers_.data())).newest;
  const ModelId old = std::exchange(newest, add_model(params));
  return schedule(ReplaceModel{old, newest});
}

ModelId Simulation::add_model(const VehicleParams& params) {
  seats_.push_back(seats_of(params));
  const ModelId model = world_.add_model(params);
  largest_radius_ = std::max(largest_radius_, world_.spec(model).radius);
  return model;
}

void Simulation::drive(VehicleId vehicle, const Input& input) {
  parked_.erase(vehicle);
  next_record_.inputs.push_back({vehicle, quantized(input)});
}

void Simulation::park(VehicleId vehicle) {
  if (world_.find(vehicle) != nullptr) parked_.emplace(vehicle);
}

Tick Simulation::held_until(VehicleId vehicle) const {
  const auto hold = holds_.find(vehicle);
  return hold != holds_.end() ? hold->second : 0;
}

void Simulation::apply_damage(const DriverQueries& drivers) {
  for (const Change& change : damage_resolver_.resolve(world_, drivers)) apply(change);
}

void Simulation::respawn_stray_vehicles() {
  for (const Command& command : respawn_fallen_and_reset(world_, next_record_.commands)) {
    next_record_.commands.push_back(command);
    damage_resolver_.forget(std::get<Respawn>(command.change).vehicle);
  }
}

void Simulation::apply_due_commands() {
  const auto later = std::ranges::upper_bound(scheduled_, next_tick(), {}, &Command::tick);
  for (auto due = scheduled_.begin(); due != later; ++due) apply(due->change);
  scheduled_.erase(scheduled_.begin(), later);
}

Input Simulation::unseated_input(const VehicleState& vehicle) const {
  if (is_parked(vehicle.id)) return parked_input(vehicle);
  const auto given = next_record_.inputs | std::views::reverse;
  const auto last = std::ranges::find(given, vehicle.id, &RecordedInput::vehicle);
  return last != given.end() ? last->input : vehicle.controls;
}

void Simulation::set_seat_inputs(const VehicleState& vehicle, const std::optional<Input>& driver,
                                 const std::optional<Input>& gunner) {
  SB_ASSERT(occupied_.empty() || occupied_.back() < vehicle.id);
  occupied_.push_back(vehicle.id);
  const Input driving = driver ? *driver : unseated_input(vehicle);
  next_record_.inputs.push_back(
      {vehicle.id, combine_seat_inputs(driving, gunner.value_or(driving), is_held(vehicle.id))});
}

void Simulation::brake_parked_and_held() {
  auto occupied = occupied_.begin();
  for (const VehicleId id : parked_.keys()) {
    while (occupied != occupied_.end() && *occupied < id) ++occupied;
    if (occupied != occupied_.end() && *occupied == id) continue;
    const VehicleState& vehicle = *world_.find(id);
    const Input input = parked_input(vehicle);
    if (input != vehicle.controls) next_record_.inputs.push_back({id, input});
  }

  std::erase_if(holds_, [&](const auto& hold) {
    return hold.second < next_tick() || world_.find(hold.first) == nullptr;
  });
  if (holds_.empty()) return;
  std::set<VehicleId> given;
  for (auto& [id, input] : next_record_.inputs) {
    if (holds_.contains(id)) input = with_hold_brakes(input);
    given.insert(id);
  }
  for (const auto& [id, until] : holds_) {
    const Input& controls = world_.find(id)->controls;
    if (!given.contains(id) && with_hold_brakes(controls) != controls)
      next_record_.inputs.push_back({id, with_hold_brakes(controls)});
  }
}

void Simulation::release_ropes() {
  std::erase_if(untied_, [&](const auto& entry) {
    return world_.tick() > entry.second + kUntiedSeconds * world_.tick_rate();
  });
  for (const auto& [id, tick] : untied_) {
    if (is_towed(world_.find(id))) apply(Tow{id});
    // The step saw the press too, and may have tied this vehicle's own rope to a bystander.
    const VehicleState* bystander = tick == world_.tick() ? roped_to(world_, id) : nullptr;
    if (bystander != nullptr) apply(Tow{bystander->id});
  }
  for (const auto& [id, input] : next_record_.inputs) {
    const VehicleState* vehicle = world_.find(id);
    // In the middle of a chain, the first press lets go of what is behind.
    if (!is_towed(vehicle) || input.rope == vehicle->controls.rope ||
        roped_to(world_, id) != nullptr)
      continue;
    apply(Tow{id});
    untied_[id] = next_tick();
  }
}

// Finding a safe place is a search, so a press within a second of the last one waits its turn.
void Simulation::limit_resets() {
  const Tick now = world_.tick();
  std::erase_if(last_resets_,
                [&](const auto& last) { return now - last.second >= world_.tick_rate(); });
  for (auto& [id, input] : next_record_.inputs) {
    const VehicleState* vehicle = world_.find(id);
    if (vehicle == nullptr || input.reset == vehicle->controls.reset) continue;
    if (!last_resets_.emplace(id, now).second) input.reset = vehicle->controls.reset;
  }
}

// A thread is given up only once it is well clear of being needed.
void Simulation::scale_workers(int limit) {
  const double load =
      static_cast<double>(world_.state().vehicles.size()) * world_.tick_rate() / kLoadOfThread;
  const auto threads_for = [&](double share) {
    return std::clamp(static_cast<int>(std::ceil(share)), 1, limit);
  };
  const int threads = std::clamp(workers_->threads(), threads_for(load), threads_for(load + 0.25));
  if (threads == workers_->threads()) return;
  workers_ = std::make_shared<const TaskScheduler>(threads);
  world_.set_workers(workers_);
}

void Simulation::step() {
  if (thread_limit_) scale_workers(*thread_limit_);
  limit_resets();
  for (const auto& [vehicle, input] : next_record_.inputs) world_.set_input(vehicle, input);
  world_.step();
  std::swap(last_record_, next_record_);
  next_record_.commands.clear();
  next_record_.inputs.clear();
  occupied_.clear();
}

}  // namespace switchback
