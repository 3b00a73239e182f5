// Everything that changes the world goes through here, so that the tick's record is whole.
#include <algorithm>
#include <utility>

#include "common/sim/spawning.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// Seconds. A client runs half a round trip ahead, and the news takes the other half to reach it,
// so this is enough for a round trip of 300 ms with one retransmission.
constexpr double kScheduleLead = 0.7;

// Finding a safe place is a search, so a press within a second of the last one waits its turn.
void hold_back_resets(Host& host) {
  const Tick now = host.world.tick();
  std::erase_if(host.last_resets,
                [&](const auto& last) { return now - last.second >= host.world.tick_rate(); });
  for (auto& [id, input] : host.coming.inputs) {
    const VehicleState* vehicle = host.world.find(id);
    if (vehicle == nullptr || input.reset == vehicle->controls.reset) continue;
    if (!host.last_resets.emplace(id, now).second) input.reset = vehicle->controls.reset;
  }
}

}  // namespace

void apply_change(Host& host, const Change& change) {
  host.world.apply(change);
  host.coming.commands.push_back({host.next_tick(), change});
  if (const auto* repair = std::get_if<Repair>(&change)) host.referee.forget(repair->vehicle);
  if (const auto* respawn = std::get_if<Respawn>(&change)) host.referee.forget(respawn->vehicle);
  if (const auto* gone = std::get_if<Despawn>(&change)) {
    host.left_to_players.erase(gone->vehicle);
    host.driven_by_players.erase(gone->vehicle);
    list_ai_driver(host, gone->vehicle, "");
  }
  if (const auto* refit = std::get_if<Refit>(&change)) {
    for (Offer& offer : host.offers) {
      if (offer.current == refit->from) offer.current = refit->to;
    }
  }
}

Tick schedule_change(Host& host, const Change& change) {
  const auto lead = static_cast<Tick>(kScheduleLead * host.settings.tick_rate);
  const Command& command = host.scheduled.emplace_back(Command{host.world.tick() + lead, change});
  broadcast(host, command);
  return command.tick;
}

VehicleId spawn_vehicle(Host& host, ModelId model, const Placement& placement) {
  const VehicleId id{++host.last_vehicle};
  apply_change(host, Spawn{id, model, placement});
  return id;
}

void judge_blows(Host& host) {
  for (const Change& verdict : host.referee.judge(host.world, host.crewing))
    apply_change(host, verdict);
}

void respawn_vehicles(Host& host) {
  std::vector<Command>& commands = host.coming.commands;
  for (const Command& command : respawn_strays(host.world, commands)) {
    commands.push_back(command);
    host.referee.forget(std::get<Respawn>(command.change).vehicle);
  }
}

void apply_due_commands(Host& host) {
  const auto later = std::ranges::upper_bound(host.scheduled, host.next_tick(), {}, &Command::tick);
  for (auto due = host.scheduled.begin(); due != later; ++due) apply_change(host, due->change);
  host.scheduled.erase(host.scheduled.begin(), later);
}

void step_world(Host& host) {
  hold_back_resets(host);
  for (const auto& [vehicle, input] : host.coming.inputs) host.world.set_input(vehicle, input);
  host.world.step();
  std::swap(host.last, host.coming);
  host.coming.commands.clear();
  host.coming.inputs.clear();
}

}  // namespace switchback
