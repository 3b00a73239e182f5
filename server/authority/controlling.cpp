// Makes each vehicle's input from those of its crew.
#include <algorithm>
#include <ranges>
#include <utility>

#include "common/sim/towing.h"
#include "proto/state/holding.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// What the vehicle does unless a player says otherwise.
Input standing_input(const Host& host, const VehicleState& vehicle) {
  if (host.left_to_players.contains(vehicle.id)) return parked_input(vehicle);
  const auto given = host.coming.inputs | std::views::reverse;
  const auto last = std::ranges::find(given, vehicle.id, &RecordedInput::vehicle);
  return last != given.end() ? last->input : vehicle.controls;
}

Input crew_input(const Host& host, const VehicleState& vehicle) {
  const auto client_in = [&](SeatRole role) {
    const Player* player = on_duty(host, vehicle, role);
    return player != nullptr ? &host.clients.at(player->peer) : nullptr;
  };
  const Client* driver = client_in(SeatRole::kDriver);
  const Client* gunner = client_in(SeatRole::kGunner);
  const Input input = driver != nullptr && driver->inputs.has_begun()
                          ? driver->input.value_or(released(vehicle.controls))
                          : standing_input(host, vehicle);
  return gunner != nullptr ? with_aim(input, gunner->input.value_or(released(vehicle.controls)))
                           : input;
}

void apply_holds(Host& host) {
  std::erase_if(host.holds, [&](const auto& hold) {
    return hold.second < host.next_tick() || host.world.find(hold.first) == nullptr;
  });
  if (host.holds.empty()) return;
  std::set<VehicleId> given;
  for (auto& [id, input] : host.coming.inputs) {
    if (host.holds.contains(id)) input = held(input);
    given.insert(id);
  }
  for (const auto& [id, until] : host.holds) {
    const Input& controls = host.world.find(id)->controls;
    if (!given.contains(id) && held(controls) != controls) {
      host.coming.inputs.push_back({id, held(controls)});
    }
  }
}

}  // namespace

Tick held_until(const Host& host, VehicleId vehicle) {
  const auto hold = host.holds.find(vehicle);
  return hold != host.holds.end() ? hold->second : 0;
}

Duty duty_of(const Host& host, const Player& player, const VehicleState& vehicle) {
  const Player* gunner = on_duty(host, vehicle, SeatRole::kGunner);
  const bool drives = on_duty(host, vehicle, SeatRole::kDriver) == &player;
  return {player.seat, player.stint, drives, gunner != nullptr ? gunner == &player : drives,
          held_until(host, vehicle.id)};
}

void take_inputs(Host& host) {
  for (auto& [peer, client] : host.clients.entries()) {
    client.input = client.inputs.take(host.next_tick());
    if (client.inputs.has_missed(host.next_tick())) ++host.statistics.missed_inputs;
    if (!client.input) continue;
    client.input = without(*client.input, host.settings.forbidden_aids);
    Player& player = host.players.at(client.player);
    if (std::exchange(player.last_input, *client.input) != *client.input)
      player.active_at = host.now;
  }
  for (const auto& [id, crew] : host.crews.entries()) {
    host.coming.inputs.push_back({id, crew_input(host, *host.world.find(id))});
  }
  for (const VehicleId id : host.left_to_players.keys()) {
    if (host.crews.contains(id)) continue;
    const VehicleState& vehicle = *host.world.find(id);
    const Input input = parked_input(vehicle);
    if (input != vehicle.controls) host.coming.inputs.push_back({id, input});
  }
  apply_holds(host);
}

}  // namespace switchback
