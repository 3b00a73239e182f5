#include "client/replica/prediction/replicated_vehicles.h"

#include "common/gear/towing/tow_links.h"
#include "proto/state/carrier.h"

namespace switchback {
namespace {

// Bounds on what a server can make a client hold.
constexpr std::size_t kMaxReplicated = 1024;
constexpr std::size_t kMaxSamples = 128;

void add_sample(ReplicatedVehicle& vehicle, const Sample& sample) {
  if (!vehicle.samples.empty() && vehicle.samples.back().tick >= sample.tick) return;
  if (vehicle.samples.size() == kMaxSamples) vehicle.samples.pop_front();
  vehicle.samples.push_back(sample);
}

}  // namespace

bool ReplicatedVehicles::add_snapshot(const Snapshot& snapshot) {
  const Tick tick = snapshot.header.tick;
  bool whole = true;
  for (ReplicatedVehicle& vehicle : vehicles_) vehicle.exact = false;
  for (const VehicleState& state : snapshot.exact.vehicles) {
    whole = add_state({.tick = tick, .state = state, .exact = true}) && whole;
  }
  for (const Update& update : snapshot.updates) {
    whole = add_state({.tick = tick,
                       .state = update.state,
                       .precision = update.precision,
                       .upcoming = update.numbers.upcoming}) &&
            whole;
  }
  std::erase_if(vehicles_, [&](const ReplicatedVehicle& vehicle) {
    return !vehicle.exact && std::ranges::count(snapshot.removals, vehicle.id) > 0;
  });
  if (!whole) return false;
  // No news of a sleeping vehicle means that it sleeps on, even if ours has just hit it.
  for (ReplicatedVehicle& vehicle : vehicles_) {
    const Sample& last = vehicle.samples.back();
    if (last.state.asleep) add_sample(vehicle, {tick, last.state, true, last.exact});
  }
  return true;
}

// A state of a model that has yet to arrive does not fit, and neither does a forged one.
bool ReplicatedVehicles::add_state(const Sample& sample) {
  const VehicleState& state = sample.state;
  if (state.id == kNoVehicle || !world_.fits(state)) return false;
  auto vehicle = std::ranges::lower_bound(vehicles_, state.id, {}, &ReplicatedVehicle::id);
  if (vehicle == vehicles_.end() || vehicle->id != state.id) {
    if (vehicles_.size() == kMaxReplicated) return false;
    vehicle = vehicles_.insert(vehicle, {state.id, TickRing<ShownPosition>(history_span(world_))});
  }
  vehicle->exact = sample.exact;
  add_sample(*vehicle, sample);
  return true;
}

void ReplicatedVehicles::find_carriers() {
  std::vector<PlacedVehicle> placed;
  placed.reserve(vehicles_.size());
  for (const ReplicatedVehicle& vehicle : vehicles_) {
    const VehicleState& state = vehicle.samples.back().state;
    placed.push_back({state.body, world_.spec(state.model)});
  }
  for (ReplicatedVehicle& vehicle : vehicles_) {
    const PlacedVehicle& load = placed[index_of(vehicle)];
    const auto carrier = std::ranges::find_if(placed, [&](const PlacedVehicle& each) {
      return each.body.position.z < load.body.position.z && carries(each, load);
    });
    const auto index = static_cast<std::size_t>(carrier - placed.begin());
    vehicle.carrier = carrier != placed.end() ? vehicles_[index].id : kNoVehicle;
  }
}

void ReplicatedVehicles::find_groups() {
  const auto join = [&](const ReplicatedVehicle& vehicle, VehicleId other_id) {
    const ReplicatedVehicle* other = find(other_id);
    if (other != nullptr) groups_.join(index_of(vehicle), index_of(*other));
  };
  groups_.reset(vehicles_.size());
  // A link counts from when it is predicted, and until no sample still to be shown has it.
  for (const ReplicatedVehicle& vehicle : vehicles_) {
    const auto join_to = [&](VehicleId other) { join(vehicle, other); };
    vehicle.samples.front().state.for_each_joined(join_to);
    vehicle.samples.back().state.for_each_joined(join_to);
    if (vehicle.prediction) vehicle.prediction->target.for_each_joined(join_to);
  }
  for (ReplicatedVehicle& vehicle : vehicles_) vehicle.chain = groups_.root(index_of(vehicle));
  for (const ReplicatedVehicle& vehicle : vehicles_) join(vehicle, vehicle.carrier);
  for (ReplicatedVehicle& vehicle : vehicles_) vehicle.group = groups_.root(index_of(vehicle));
}

void ReplicatedVehicles::forget_history() {
  for (ReplicatedVehicle& vehicle : vehicles_) {
    vehicle.shown_history.clear();
    vehicle.last_used_tick = -1;
    if (vehicle.prediction) vehicle.prediction->history.clear();
  }
}

ReplicatedVehicle* ReplicatedVehicles::find(VehicleId id) {
  if (id == kNoVehicle) return nullptr;
  const auto found = std::ranges::lower_bound(vehicles_, id, {}, &ReplicatedVehicle::id);
  return found != vehicles_.end() && found->id == id ? &*found : nullptr;
}

std::vector<ReplicatedVehicles::Hitch> ReplicatedVehicles::hitches_in_order(
    const StateOf& state_of) {
  const auto tug_of = [&](ReplicatedVehicle& towed) -> ReplicatedVehicle* {
    const VehicleState* state = state_of(towed);
    if (state == nullptr || state->tow.link != TowLink::kHitch) return nullptr;
    ReplicatedVehicle* tug = find(state->tow.tug);
    return tug != nullptr && state_of(*tug) != nullptr ? tug : nullptr;
  };
  std::vector<Hitch> hitches;
  for (ReplicatedVehicle& vehicle : vehicles_) {
    if (ReplicatedVehicle* tug = tug_of(vehicle)) hitches.emplace_back(tug, &vehicle);
  }
  std::ranges::stable_sort(hitches, {}, [&](const auto& hitch) {
    int depth = 0;
    for (ReplicatedVehicle* tug = hitch.first; tug != nullptr && depth <= kMaxTowChain;
         tug = tug_of(*tug)) {
      ++depth;
    }
    return depth;
  });
  return hitches;
}

std::optional<Vec3> hitch_gap(const World& world, const VehicleState& tug,
                              const VehicleState& towed) {
  const std::optional<Vec3>& hitch = world.spec(tug.model).hitch;
  const std::optional<Vec3>& coupler = world.spec(towed.model).coupler;
  if (!hitch || !coupler) return std::nullopt;
  return tug.body.frame().to_world(*hitch) - towed.body.frame().to_world(*coupler);
}

}  // namespace switchback
