// Who sits where. Requests are settled one at a time, in the order in which they arrived.
#include <fmt/core.h>

#include <algorithm>

#include "server/authority/host.h"

namespace switchback {
namespace {

using Objection = std::optional<std::string>;

// Seconds of flight by which a camera may trail its goal, as it does when messages come in a bunch.
constexpr double kCameraLeeway = 0.2;

PlayerNumber sitter(const Host& host, VehicleId vehicle, std::size_t seat) {
  const Crew* crew = host.crews.find(vehicle);
  return crew != nullptr ? (*crew)[seat] : 0;
}

std::optional<std::size_t> best_free_seat(const Host& host, const VehicleState& vehicle) {
  const std::vector<SeatParams>& seats = host.seats_in(vehicle);
  std::optional<std::size_t> best;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    if (sitter(host, vehicle.id, seat) != 0) continue;
    if (!best || seats[seat].role < seats[*best].role) best = seat;
  }
  return best;
}

void take_seat(Host& host, Player& player, const VehicleState& vehicle, std::size_t seat) {
  vacate_seat(host, player);
  host.crews.emplace(vehicle.id)[seat] = player.number;
  player.vehicle = vehicle.id;
  player.seat = static_cast<std::uint8_t>(seat);
  player.camera = player.camera_goal = vehicle.body.position;
  ++player.stint;
  if (host.seats_in(vehicle)[seat].role == SeatRole::kDriver) {
    host.left_to_players.emplace(vehicle.id);
    forget_last_driver(host, vehicle.id);
    player.last_driven = vehicle.id;
  }
}

Objection enter_nearest(Host& host, Player& player, const Vec3& camera) {
  const Vec3 from =
      camera + clamp_length(player.camera_goal - camera, kCameraSpeed * kCameraLeeway);
  const VehicleState* nearest = nullptr;
  double least = kEnterRange;
  bool any_full = false;
  for (const VehicleState& vehicle : host.world.state().vehicles) {
    const double gap =
        distance(from, vehicle.body.position) - host.world.outline(vehicle.model).radius;
    if (gap > least || host.seats_in(vehicle).empty()) continue;
    if (best_free_seat(host, vehicle)) {
      nearest = &vehicle;
      least = gap;
    } else {
      any_full = true;
    }
  }
  if (nearest != nullptr && take_best_seat(host, player, *nearest)) return std::nullopt;
  return any_full ? fmt::format("every seat within {} m is taken", kEnterRange)
                  : fmt::format("there is no vehicle with a seat within {} m", kEnterRange);
}

Objection take_next_seat(Host& host, Player& player, const VehicleState& vehicle) {
  const std::size_t count = host.seats_in(vehicle).size();
  for (std::size_t step = 1; step < count; ++step) {
    const std::size_t seat = (player.seat + step) % count;
    if (sitter(host, vehicle.id, seat) != 0) continue;
    take_seat(host, player, vehicle, seat);
    return std::nullopt;
  }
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

bool take_best_seat(Host& host, Player& player, const VehicleState& vehicle) {
  const auto seat = best_free_seat(host, vehicle);
  if (seat) take_seat(host, player, vehicle, *seat);
  return seat.has_value();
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
    if (player.last_driven == vehicle) player.last_driven = kNoVehicle;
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
