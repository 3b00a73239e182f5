// Who sits where. Requests are settled one at a time, in the order in which they arrived.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/authority/host.h"

namespace switchback {
namespace {

using Objection = std::optional<std::string>;

// Seconds of flight by which a camera may trail its goal, as it does when messages come in a bunch.
constexpr double kCameraLeeway = 0.2;

constexpr const char* kLockedReason = "the driver has locked that vehicle";
constexpr const char* kReservedReason = "that vehicle is another driver's in this match";

PlayerNumber sitter(const Host& host, VehicleId vehicle, std::size_t seat) {
  const Crew* crew = host.crews.find(vehicle);
  return crew != nullptr ? (*crew)[seat] : 0;
}

// Who works its lock: its owner, or else whoever last drove it, from any of its seats.
const Player* keyholder(const Host& host, const VehicleState& vehicle) {
  const Player* found = nullptr;
  for (std::size_t seat = 0; seat < host.seats_in(vehicle).size(); ++seat) {
    const Player* player = host.players.find(sitter(host, vehicle.id, seat));
    if (player == nullptr || !player->has_key()) continue;
    if (player->owns(vehicle.id)) return player;
    found = player;
  }
  return found;
}

// In rising order of what a player would most want to be told.
enum class Access : std::uint8_t { kTaken, kReserved, kLocked, kOpen };

Access access_to(const Host& host, const Player& player, const VehicleState& vehicle,
                 std::size_t seat) {
  if (sitter(host, vehicle.id, seat) != 0) return Access::kTaken;
  const auto holder = host.reserved_for ? host.reserved_for(vehicle.id) : std::nullopt;
  if (holder ? holder == player.number : player.owns(vehicle.id)) return Access::kOpen;
  const Player* driver = keyholder(host, vehicle);
  if (holder && (driver == nullptr || host.seats_in(vehicle)[seat].role == SeatRole::kDriver))
    return Access::kReserved;
  return driver != nullptr && driver != &player && driver->locks_vehicle() ? Access::kLocked
                                                                           : Access::kOpen;
}

Access best_access(const Host& host, const Player& player, const VehicleState& vehicle) {
  Access best = Access::kTaken;
  for (std::size_t seat = 0; seat < host.seats_in(vehicle).size(); ++seat)
    best = std::max(best, access_to(host, player, vehicle, seat));
  return best;
}

std::vector<PlayerNumber> others_aboard(const Host& host, const Player& player) {
  std::vector<PlayerNumber> others;
  for (const PlayerNumber number : host.crews.at(player.vehicle)) {
    if (number != 0 && number != player.number) others.push_back(number);
  }
  return others;
}

void eject_riders(Host& host, const Player& driver) {
  for (const PlayerNumber number : others_aboard(host, driver)) {
    Player& rider = host.players.at(number);
    vacate_seat(host, rider);
    host.roster_changes.push_back(roster_entry(rider));
    if (rider.peer != kNoPeer) send(host, rider.peer, Refusal{kLockedReason});
  }
}

// The lock passes to an owner who joins guests, and it is open until that player locks it.
void unlock_for_owner(Host& host, Player& owner) {
  for (const PlayerNumber number : others_aboard(host, owner)) {
    Player& guest = host.players.at(number);
    owner.unlocked = guest.unlocked = owner.vehicle;
    host.roster_changes.push_back(roster_entry(guest));
  }
}

void take_seat(Host& host, Player& player, const VehicleState& vehicle, std::size_t seat) {
  vacate_seat(host, player);
  host.crews.emplace(vehicle.id)[seat] = player.number;
  player.vehicle = vehicle.id;
  player.seat = static_cast<std::uint8_t>(seat);
  player.camera = player.camera_goal = vehicle.body.position;
  ++player.stint;
  if (host.seats_in(vehicle)[seat].role != SeatRole::kDriver) {
    if (player.owns(vehicle.id)) unlock_for_owner(host, player);
    return;
  }
  host.driven_by_players.insert(vehicle.id);
  host.left_to_players.emplace(vehicle.id);
  player.last_driven = kNoVehicle;
  forget_last_driver(host, vehicle.id);
  player.last_driven = vehicle.id;
  // A guest who takes the wheel does not thereby put the others out.
  if (!player.owns(vehicle.id) && !others_aboard(host, player).empty())
    player.unlocked = vehicle.id;
  if (player.locks_vehicle()) eject_riders(host, player);
}

// It counts as a line of chat, so that it cannot fill the driver's screen.
void ask_driver(Host& host, Player& player, const VehicleState& vehicle) {
  const PeerId driver = keyholder(host, vehicle)->peer;
  if (driver == kNoPeer || !draw_chat_ration(host, player)) return;
  send(host, driver, Chat{"", fmt::format("Unlock your vehicle to let {} in.", player.name)});
}

Objection enter_nearest(Host& host, Player& player, const Vec3& camera) {
  const Vec3 from =
      camera + clamp_length(player.camera_goal - camera, kCameraSpeed * kCameraLeeway);
  const VehicleState* nearest = nullptr;
  std::pair best{Access::kTaken, -Box::kFar};
  for (const VehicleState& vehicle : host.world.state().vehicles) {
    const double gap =
        distance(from, vehicle.body.position) - host.world.outline(vehicle.model).radius;
    if (gap > kEnterRange || host.seats_in(vehicle).empty()) continue;
    const std::pair rank{best_access(host, player, vehicle), -gap};
    if (rank < best) continue;
    nearest = &vehicle;
    best = rank;
  }
  if (nearest == nullptr)
    return fmt::format("there is no vehicle with a seat within {} m", kEnterRange);
  if (take_best_seat(host, player, *nearest)) return std::nullopt;
  if (best.first == Access::kTaken)
    return fmt::format("every seat within {} m is taken", kEnterRange);
  if (best.first == Access::kReserved) return kReservedReason;
  ask_driver(host, player, *nearest);
  return kLockedReason;
}

Objection take_next_seat(Host& host, Player& player, const VehicleState& vehicle) {
  const std::size_t count = host.seats_in(vehicle).size();
  for (std::size_t step = 1; step < count; ++step) {
    const std::size_t seat = (player.seat + step) % count;
    if (access_to(host, player, vehicle, seat) != Access::kOpen) continue;
    take_seat(host, player, vehicle, seat);
    return std::nullopt;
  }
  if (best_access(host, player, vehicle) == Access::kReserved) return kReservedReason;
  return count > 1 ? "every other seat is taken" : "this vehicle has no other seat";
}

}  // namespace

Objection change_seat(Host& host, Player& player, SeatAction action) {
  if (!player.choice) return "a spectator cannot take a seat";
  if (!player.camera) return "you are not in the game yet";
  const VehicleState* vehicle = host.world.find(player.vehicle);
  if (action == SeatAction::kEnterNearest) {
    if (vehicle != nullptr) return "you are in a vehicle already";
    return enter_nearest(host, player, *player.camera);
  }
  if (vehicle == nullptr) return "you are not in a vehicle";
  if (action == SeatAction::kNext) return take_next_seat(host, player, *vehicle);
  vacate_seat(host, player);
  return std::nullopt;
}

Objection set_locked(Host& host, Player& player, bool locked) {
  const VehicleState* vehicle = host.world.find(player.vehicle);
  if (vehicle == nullptr || !player.has_key())
    return "only its driver can lock or unlock a vehicle";
  if (keyholder(host, *vehicle) != &player) return "only its owner can lock or unlock this vehicle";
  player.unlocked = locked ? kNoVehicle : player.vehicle;
  if (locked) eject_riders(host, player);
  return std::nullopt;
}

bool take_best_seat(Host& host, Player& player, const VehicleState& vehicle) {
  const std::vector<SeatParams>& seats = host.seats_in(vehicle);
  std::optional<std::size_t> best;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    if (access_to(host, player, vehicle, seat) != Access::kOpen) continue;
    if (!best || seats[seat].role < seats[*best].role) best = seat;
  }
  if (best) take_seat(host, player, vehicle, *best);
  return best.has_value();
}

void vacate_seat(Host& host, Player& player) {
  Crew* crew = host.crews.find(player.vehicle);
  if (crew == nullptr) return;
  (*crew)[player.seat] = 0;
  if (*crew == Crew{}) host.crews.erase(player.vehicle);
  player.vehicle = kNoVehicle;
  player.seat = 0;
}

void forget_last_driver(Host& host, VehicleId vehicle) {
  for (auto& [number, player] : host.players.entries()) {
    if (player.last_driven != vehicle) continue;
    const bool was_locked = player.locks_vehicle();
    player.last_driven = kNoVehicle;
    if (was_locked) host.roster_changes.push_back(roster_entry(player));
  }
}

void move_camera(Player& player, const Vec3& to) {
  if (player.vehicle != kNoVehicle) return;
  player.camera_goal = to;
  // A spectator can touch nothing, so it may be anywhere.
  if (!player.choice) player.camera = to;
}

Objection call_vehicle(const Host& host, Player& player) {
  if (!player.choice) return "a spectator has no vehicle to call";
  if (player.vehicle != kNoVehicle) return "you are in a vehicle already";
  if (host.world.find(player.last_driven) == nullptr) {
    return "the vehicle that you last drove is gone, or another player has taken it";
  }
  player.calling = true;
  return std::nullopt;
}

void follow_players(Host& host) {
  const double stride = kCameraSpeed * host.world.tick_seconds();
  for (auto& [number, player] : host.players.entries()) {
    const VehicleState* vehicle = host.world.find(player.vehicle);
    if (vehicle != nullptr && player.seat < host.seats_in(*vehicle).size()) {
      player.camera = player.camera_goal = vehicle->body.position;
    } else if (player.vehicle != kNoVehicle) {
      vacate_seat(host, player);
      host.roster_changes.push_back(roster_entry(player));
    } else if (player.camera) {
      *player.camera += clamp_length(player.camera_goal - *player.camera, stride);
    }
  }
}

std::optional<std::size_t> seat_of_role(const Host& host, const VehicleState& vehicle,
                                        SeatRole role) {
  const std::vector<SeatParams>& seats = host.seats_in(vehicle);
  const auto seat = std::ranges::find(seats, role, &SeatParams::role);
  if (seat == seats.end()) return std::nullopt;
  return seat - seats.begin();
}

const Player* on_duty(const Host& host, const VehicleState& vehicle, SeatRole role) {
  const auto seat = seat_of_role(host, vehicle, role);
  if (!seat) return nullptr;
  const Player* player = host.players.find(sitter(host, vehicle.id, *seat));
  return player != nullptr && player->peer != kNoPeer ? player : nullptr;
}

}  // namespace switchback
