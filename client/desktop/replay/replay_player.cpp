#include "client/desktop/replay/replay_player.h"

#include <fmt/core.h>

#include <utility>

#include "common/vehicle/vehicle_params.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {

ReplayPlayer::ReplayPlayer(const std::string& path)
    : recording_(path, OnDamage::kKeepWhatCameBefore),
      world_(recording_.level(), recording_.header().tick_rate),
      playback_(recording_, [this](const VehicleState& vehicle) { return world_.fits(vehicle); }) {
  for (const VehicleParams& model : recording_.models()) world_.add_model(model);
  seek(recording_.first_tick());
}

void ReplayPlayer::seek(Tick tick) {
  tick = playback_.playable(tick);
  if (can_simulate(tick)) {
    world_.restore(*playback_.stored_until(tick));
    while (world_.tick() < tick) simulate_next();
  } else {
    world_.restore(playback_.at(static_cast<double>(tick)));
  }
  events_.clear();
  update_shown(false);
}

bool ReplayPlayer::step() {
  const Tick next = playback_.playable(tick() + 1);
  if (next <= tick()) return false;
  if (next > tick() + 1) {
    seek(next);
    return true;
  }
  events_.clear();
  if (can_simulate(next - 1) && can_simulate(next)) {
    simulate_next();
  } else {
    world_.restore(playback_.at(static_cast<double>(next)));
  }
  update_shown(true);
  return true;
}

// A file that leaves more than a second between states would make each seek a long wait.
bool ReplayPlayer::can_simulate(Tick tick) {
  return has_same_physics() && tick - playback_.stored_until(tick)->tick <= world_.tick_rate();
}

void ReplayPlayer::simulate_next() {
  const RecordedTick& next = *playback_.find(tick() + 1);
  for (const Command& command : next.commands) world_.apply(command.change);
  for (const RecordedInput& applied : next.inputs) world_.set_input(applied.vehicle, applied.input);
  world_.step();
  events_.assign(world_.events().begin(), world_.events().end());
  // This changes nothing, unless this build rounds in another way: then it stops the drift.
  if (next.state) world_.restore(*next.state);
}

void ReplayPlayer::update_shown(bool continues) {
  const ShownTick last = shown();
  std::vector<ShownVehicle> vehicles;
  vehicles.reserve(world_.state().vehicles.size());
  for (const VehicleState& state : world_.state().vehicles) {
    const ShownVehicle* before = continues ? last.find(state.id) : nullptr;
    const bool moved_there = before != nullptr && before->state.respawns == state.respawns;
    vehicles.push_back({state, moved_there ? before->state : state});
  }
  vehicles_ = std::move(vehicles);
  update_players();
}

void ReplayPlayer::update_players() {
  const std::size_t segment = recording_.segment_with(tick());
  if (std::exchange(named_segment_, segment) == segment) return;
  const RecordedTick& last = *playback_.find(recording_.ticks_of(segment).last);
  players_.clear();
  const auto add = [&](VehicleId vehicle, std::string_view name) {
    players_.push_back(
        {static_cast<std::uint32_t>(players_.size() + 1), plain_text(name, kMaxNameSize), vehicle});
  };
  if (last.drivers) {
    for (const RecordedDriver& driver : *last.drivers) add(driver.vehicle, driver.name);
    return;
  }
  // A file with no names still tells which vehicles were driven.
  for (const RecordedInput& applied : last.inputs) {
    const VehicleState* vehicle = last.state ? last.state->find(applied.vehicle) : nullptr;
    if (vehicle == nullptr) continue;
    add(vehicle->id,
        fmt::format("{} {}", world_.params(vehicle->model).name, number_of(vehicle->id)));
  }
}

}  // namespace switchback::desktop
