#include "server/authority/sessions/seating.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/core/assert.h"
#include "common/sim/spawn_search.h"
#include "server/authority/simulation/placement.h"

namespace switchback {

// Seconds of flight by which a camera may trail its goal, as it does when messages come in a bunch.
constexpr double kCameraLeeway = 0.2;
// An abandoned vehicle is kept while a player sits in one of this many that move with it.
constexpr std::size_t kMaxLinkedInUse = 32;

std::optional<Reason> Seating::spawn(Player& player) {
  SB_ASSERT(player.offer != nullptr && !player.owns_any());
  // A file may have been reloaded since the player was admitted.
  if (auto reason = check_offer(simulation_, *player.offer)) return reason;
  player.owned_ = spawn_offer(simulation_, *player.offer);
  if (player.owned_.empty()) return ErrorCode::kNoSpawnRoom;
  take_best_seat(player, *world_.find(player.owned_.front()));
  return std::nullopt;
}

// The new one takes the old one's place, unless that is in a contest, or no place for its kind.
std::optional<Reason> Seating::change_vehicle(Player& player, const Offer& offer) {
  // The last one driven counts, so that stepping out first avoids neither the mode nor a hold.
  const VehicleId given_up = player.last_driven_;
  if (allows_change_ && !allows_change_(given_up)) return ErrorCode::kVehicleChangeForbidden;
  std::vector<VehicleId> spawned = spawn_offer(simulation_, offer);
  if (spawned.empty()) return ErrorCode::kNoSpawnRoom;
  VehicleState moved = *world_.find(spawned.front());
  const VehicleState* old = world_.find(player.view_.vehicle);
  const bool stays = old != nullptr && spawned.size() == 1 &&
                     !(reserved_for_ && reserved_for_(old->id)) &&
                     world_.spec(old->model).domain == world_.spec(moved.model).domain;
  if (const Tick until = simulation_.held_until(given_up); until > world_.tick())
    simulation_.hold(moved.id, until);
  if (stays) moved.body = old->body;
  release(player);
  despawn_abandoned();
  if (stays) simulation_.apply(Respawn{moved.id, find_safe_place(world_, moved)});
  player.offer = &offer;
  player.owned_ = std::move(spawned);
  take_best_seat(player, *world_.find(moved.id));
  return std::nullopt;
}

std::optional<Reason> Seating::change_seat(Player& player, SeatAction action, double now) {
  if (player.offer == nullptr) return ErrorCode::kSpectatorSeat;
  if (!player.view_.camera) return ErrorCode::kNotInGame;
  const VehicleState* vehicle = world_.find(player.view_.vehicle);
  if (action == SeatAction::kEnterNearest) {
    if (vehicle != nullptr) return ErrorCode::kAlreadySeated;
    return enter_nearest(player, *player.view_.camera, now);
  }
  if (vehicle == nullptr) return ErrorCode::kNotSeated;
  if (action == SeatAction::kNext) return take_next_seat(player, *vehicle);
  leave_seat(player);
  return std::nullopt;
}

std::optional<Reason> Seating::set_locked(Player& player, bool locked) {
  const VehicleId vehicle = player.view_.vehicle;
  if (world_.find(vehicle) == nullptr || !player.can_lock()) return ErrorCode::kNotDriver;
  if (lock_holder(vehicle) != &player) return ErrorCode::kNotOwner;
  player.unlocked_ = locked ? kNoVehicle : vehicle;
  if (locked) eject_others(player);
  return std::nullopt;
}

std::optional<Reason> Seating::call_vehicle(Player& player) {
  if (player.offer == nullptr) return ErrorCode::kSpectatorCall;
  if (player.view_.vehicle != kNoVehicle) return ErrorCode::kAlreadySeated;
  if (world_.find(player.last_driven_) == nullptr) return ErrorCode::kLastVehicleGone;
  player.calling_ = true;
  return std::nullopt;
}

bool Seating::move_camera(Player& player, const Vec3& to) {
  const bool moved = to != player.camera_goal_;
  if (player.view_.vehicle == kNoVehicle) player.camera_goal_ = to;
  // A spectator can touch nothing, so it may be anywhere.
  if (player.offer == nullptr) player.view_.camera = to;
  return moved;
}

bool Seating::watch(Player& player, VehicleId vehicle) {
  // For one who is seated, `Replication` heeds it only while the mode lets a wreck's crew watch.
  if (player.offer != nullptr && player.view_.vehicle == kNoVehicle) return false;
  if (player.offer == nullptr) player.view_.camera.reset();
  return std::exchange(player.view_.watched, vehicle) != vehicle;
}

void Seating::release(Player& player) {
  leave_seat(player);
  abandoned_.insert(abandoned_.end(), player.owned_.begin(), player.owned_.end());
}

void Seating::forget_last_driver(VehicleId vehicle) {
  for (Player& player : players_.all()) {
    if (player.last_driven_ != vehicle) continue;
    const bool was_locked = player.locks_vehicle();
    player.last_driven_ = kNoVehicle;
    if (was_locked) players_.mark_changed(player);
  }
}

void Seating::move_cameras() {
  const double stride = kCameraSpeed * world_.tick_seconds();
  for (Player& player : players_.all()) {
    std::optional<Vec3>& camera = player.view_.camera;
    const VehicleState* vehicle = world_.find(player.view_.vehicle);
    if (vehicle != nullptr && player.seat_ < seats(*vehicle).size()) {
      camera = player.camera_goal_ = vehicle->body.position;
    } else if (player.view_.vehicle != kNoVehicle) {
      leave_seat(player);
      players_.mark_changed(player);
    } else if (camera) {
      *camera += clamp_length(player.camera_goal_ - *camera, stride);
    }
  }
}

void Seating::despawn_abandoned() {
  if (abandoned_.empty()) return;
  grid_.rebuild(world_.state());
  const auto is_occupied = [&](std::uint32_t index) {
    return occupants_.contains(world_.state().vehicles[index].id);
  };
  std::vector<VehicleId> unused;
  std::erase_if(abandoned_, [&](VehicleId id) {
    const VehicleState* vehicle = world_.find(id);
    if (vehicle == nullptr) return true;
    simulation_.find_linked(grid_, *vehicle, kMaxLinkedInUse, linked_);
    if (std::ranges::any_of(linked_, is_occupied)) return false;
    unused.push_back(id);
    return true;
  });
  for (const VehicleId id : unused) simulation_.apply(Despawn{id});
}

const Player* Seating::occupant(const VehicleState& vehicle, SeatRole role) const {
  const auto all = seats(vehicle);
  const auto seat = std::ranges::find(all, role, &SeatParams::role);
  if (seat == all.end()) return nullptr;
  return occupants(vehicle.id)[static_cast<std::size_t>(seat - all.begin())];
}

SeatAssignment Seating::assignment(const Player& player) const {
  const VehicleState* vehicle = world_.find(player.view_.vehicle);
  if (vehicle == nullptr) return {};
  const Player* gunner = occupant(*vehicle, SeatRole::kGunner);
  const bool drives = occupant(*vehicle, SeatRole::kDriver) == &player;
  const bool aims = gunner != nullptr && gunner->peer != kNoPeer ? gunner == &player : drives;
  return {player.seat_, player.seats_taken_, drives, aims, simulation_.held_until(vehicle->id)};
}

std::set<VehicleId> Seating::bystanders(const std::function<bool(VehicleId)>& competes) const {
  std::set<VehicleId> found;
  const auto add = [&](VehicleId id) {
    return world_.find(id) != nullptr && !competes(id) && found.insert(id).second;
  };
  for (const Player& player : players_.all()) {
    add(player.view_.vehicle);
    for (const VehicleId id : player.owned_) add(id);
  }
  for (const VehicleId id : ever_driven_) {
    if (!players_.has_ai_driver(id)) add(id);
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (const VehicleState& vehicle : world_.state().vehicles) {
      if (found.contains(vehicle.tow.tug) && add(vehicle.id)) grew = true;
    }
  }
  return found;
}

std::vector<UnseatedPlayer> Seating::take_unseated_players() {
  std::vector<UnseatedPlayer> unseated;
  for (Player& player : players_.all()) {
    const bool calling = std::exchange(player.calling_, false);
    const Viewpoint& view = player.view_;
    if (player.peer == kNoPeer || view.vehicle != kNoVehicle || !view.camera) continue;
    if (world_.find(player.last_driven_) == nullptr) continue;
    unseated.push_back({player.number, *view.camera, player.last_driven_, calling,
                        occupants_.contains(player.last_driven_)});
  }
  return unseated;
}

Seating::Occupants Seating::occupants(VehicleId vehicle) const {
  const Occupants* found = occupants_.find(vehicle);
  return found != nullptr ? *found : Occupants{};
}

std::vector<Player*> Seating::others_aboard(const Player& player) const {
  std::vector<Player*> others;
  for (Player* other : occupants(player.view_.vehicle)) {
    if (other != nullptr && other != &player) others.push_back(other);
  }
  return others;
}

// Who controls a vehicle's lock: its owner, or else whoever last drove it, from any of its seats.
const Player* Seating::lock_holder(VehicleId vehicle) const {
  const Player* found = nullptr;
  for (const Player* player : occupants(vehicle)) {
    if (player == nullptr || !player->can_lock()) continue;
    if (player->owns(vehicle)) return player;
    found = player;
  }
  return found;
}

Seating::Access Seating::access(const Player& player, const VehicleState& vehicle,
                                std::size_t seat) const {
  if (occupants(vehicle.id)[seat] != nullptr) return Access::kTaken;
  const auto reserver = reserved_for_ ? reserved_for_(vehicle.id) : std::nullopt;
  if (reserver ? reserver == player.number : player.owns(vehicle.id)) return Access::kOpen;
  const Player* holder = lock_holder(vehicle.id);
  if (reserver && (holder == nullptr || seats(vehicle)[seat].role == SeatRole::kDriver))
    return Access::kReserved;
  return holder != nullptr && holder != &player && holder->locks_vehicle() ? Access::kLocked
                                                                           : Access::kOpen;
}

Seating::Access Seating::best_access(const Player& player, const VehicleState& vehicle) const {
  Access best = Access::kTaken;
  for (std::size_t seat = 0; seat < seats(vehicle).size(); ++seat)
    best = std::max(best, access(player, vehicle, seat));
  return best;
}

void Seating::take_seat(Player& player, const VehicleState& vehicle, std::size_t seat) {
  SB_ASSERT(occupants(vehicle.id)[seat] == nullptr);
  leave_seat(player);
  occupants_.emplace(vehicle.id)[seat] = &player;
  player.view_.vehicle = vehicle.id;
  player.view_.camera = player.camera_goal_ = vehicle.body.position;
  player.seat_ = static_cast<std::uint8_t>(seat);
  ++player.seats_taken_;
  if (seats(vehicle)[seat].role != SeatRole::kDriver) {
    if (!player.owns(vehicle.id)) return;
    // The lock passes to an owner who joins guests, and it is open until that player locks it.
    for (Player* guest : others_aboard(player)) {
      player.unlocked_ = guest->unlocked_ = vehicle.id;
      players_.mark_changed(*guest);
    }
    return;
  }
  ever_driven_.insert(vehicle.id);
  simulation_.park(vehicle.id);
  player.last_driven_ = kNoVehicle;
  forget_last_driver(vehicle.id);
  player.last_driven_ = vehicle.id;
  // A guest who takes the wheel does not thereby put the others out.
  if (!player.owns(vehicle.id) && !others_aboard(player).empty()) player.unlocked_ = vehicle.id;
  if (player.locks_vehicle()) eject_others(player);
}

// The driver's seat if it is free, else the gunner's, else any. Returns whether there was one.
bool Seating::take_best_seat(Player& player, const VehicleState& vehicle) {
  const auto all = seats(vehicle);
  std::optional<std::size_t> best;
  for (std::size_t seat = 0; seat < all.size(); ++seat) {
    if (access(player, vehicle, seat) != Access::kOpen) continue;
    if (!best || all[seat].role < all[*best].role) best = seat;
  }
  if (best) take_seat(player, vehicle, *best);
  return best.has_value();
}

std::optional<Reason> Seating::take_next_seat(Player& player, const VehicleState& vehicle) {
  const std::size_t count = seats(vehicle).size();
  for (std::size_t step = 1; step < count; ++step) {
    const std::size_t seat = (player.seat_ + step) % count;
    if (access(player, vehicle, seat) != Access::kOpen) continue;
    take_seat(player, vehicle, seat);
    return std::nullopt;
  }
  if (best_access(player, vehicle) == Access::kReserved) return ErrorCode::kVehicleReserved;
  return count > 1 ? ErrorCode::kOtherSeatsTaken : ErrorCode::kNoOtherSeat;
}

std::optional<Reason> Seating::enter_nearest(Player& player, const Vec3& camera, double now) {
  const Vec3 from =
      camera + clamp_length(player.camera_goal_ - camera, kCameraSpeed * kCameraLeeway);
  const VehicleState* nearest = nullptr;
  std::pair best{Access::kTaken, -Box::kFar};
  for (const VehicleState& vehicle : world_.state().vehicles) {
    const double gap = distance(from, vehicle.body.position) - world_.spec(vehicle.model).radius;
    if (gap > kEnterRange || seats(vehicle).empty()) continue;
    const std::pair rank{best_access(player, vehicle), -gap};
    if (rank < best) continue;
    nearest = &vehicle;
    best = rank;
  }
  const std::string range = fmt::to_string(kEnterRange);
  if (nearest == nullptr) return Reason(ErrorCode::kNoSeatNearby, {range});
  if (take_best_seat(player, *nearest)) return std::nullopt;
  if (best.first == Access::kTaken) return Reason(ErrorCode::kNearbySeatsTaken, {range});
  if (best.first == Access::kReserved) return ErrorCode::kVehicleReserved;
  // It counts as a line of chat, so that it cannot fill the driver's screen.
  const PeerId holder = lock_holder(nearest->id)->peer;
  if (holder != kNoPeer && player.limits.chat.take(kChatLimit, now))
    replication_.send(holder, ServerNotice{{ErrorCode::kUnlockRequested, {player.name}}});
  return ErrorCode::kVehicleLocked;
}

void Seating::leave_seat(Player& player) {
  Occupants* aboard = occupants_.find(player.view_.vehicle);
  if (aboard == nullptr) return;
  SB_ASSERT((*aboard)[player.seat_] == &player);
  (*aboard)[player.seat_] = nullptr;
  if (*aboard == Occupants{}) occupants_.erase(player.view_.vehicle);
  player.view_.vehicle = player.view_.watched = kNoVehicle;
  player.seat_ = 0;
}

void Seating::eject_others(const Player& driver) {
  for (Player* rider : others_aboard(driver)) {
    leave_seat(*rider);
    players_.mark_changed(*rider);
    replication_.send(rider->peer, Refusal{ErrorCode::kVehicleLocked});
  }
}

}  // namespace switchback
