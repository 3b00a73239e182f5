// Who sits where, whose vehicle is whose, and where the cameras of the rest are. Requests are
// settled one at a time, in the order in which they arrived.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "server/authority/player_details.h"
#include "server/authority/sessions/player_table.h"

namespace switchback {

class Seating {
 public:
  using Reservations = std::function<std::optional<PlayerNumber>(VehicleId)>;

  Seating(Simulation& simulation, Replication& replication, PlayerTable& players)
      : simulation_(simulation),
        world_(simulation.world()),
        replication_(replication),
        players_(players) {}
  void set_reservations(Reservations reserved_for) { reserved_for_ = std::move(reserved_for); }
  void set_vehicle_change_filter(std::function<bool(VehicleId)> allows) {
    allows_change_ = std::move(allows);
  }

  // A player's requests. Each returns the reason if it refuses.
  std::optional<Reason> spawn(Player& player);
  std::optional<Reason> change_vehicle(Player& player, const Offer& offer);
  std::optional<Reason> change_seat(Player& player, SeatAction action, double now);
  std::optional<Reason> set_locked(Player& player, bool locked);
  std::optional<Reason> call_vehicle(Player& player);
  // Both return whether anything has changed.
  static bool move_camera(Player& player, const Vec3& to);
  static bool watch(Player& player, VehicleId vehicle);

  // Of a player who is leaving. Its vehicles go once nobody uses them.
  void release(Player& player);
  // Whoever drove it before can call it no longer.
  void forget_last_driver(VehicleId vehicle);
  void on_despawn(VehicleId vehicle) { ever_driven_.erase(vehicle); }

  // Once a tick. The first also ejects any player whose seat no longer exists.
  void move_cameras();
  void despawn_abandoned();

  // In order of id.
  std::span<const VehicleId> occupied_vehicles() const { return occupants_.keys(); }
  // The player in the seat of this role, even one who is away, or null.
  const Player* occupant(const VehicleState& vehicle, SeatRole role) const;
  SeatAssignment assignment(const Player& player) const;
  // See the functions of `Authority` with these names.
  std::set<VehicleId> bystanders(const std::function<bool(VehicleId)>& competes) const;
  std::vector<UnseatedPlayer> take_unseated_players();

 private:
  using Occupants = std::array<Player*, kMaxSeats>;  // of each seat; null for nobody
  // In rising order of what a player would most want to be told.
  enum class Access : std::uint8_t { kTaken, kReserved, kLocked, kOpen };

  std::span<const SeatParams> seats(const VehicleState& vehicle) const {
    return simulation_.seats(vehicle.model);
  }
  Occupants occupants(VehicleId vehicle) const;
  std::vector<Player*> others_aboard(const Player& player) const;
  const Player* lock_holder(VehicleId vehicle) const;
  Access access(const Player& player, const VehicleState& vehicle, std::size_t seat) const;
  Access best_access(const Player& player, const VehicleState& vehicle) const;
  void take_seat(Player& player, const VehicleState& vehicle, std::size_t seat);
  bool take_best_seat(Player& player, const VehicleState& vehicle);
  std::optional<Reason> take_next_seat(Player& player, const VehicleState& vehicle);
  std::optional<Reason> enter_nearest(Player& player, const Vec3& camera, double now);
  void leave_seat(Player& player);
  void eject_others(const Player& driver);

  Simulation& simulation_;
  const World& world_;
  Replication& replication_;
  PlayerTable& players_;
  Reservations reserved_for_;
  std::function<bool(VehicleId)> allows_change_;
  SortedTable<VehicleId, Occupants> occupants_;  // none is empty
  std::set<VehicleId> ever_driven_;              // by a player
  std::vector<VehicleId> abandoned_;             // by their owners

  // Kept so that a steady tick allocates nothing.
  SpatialGrid grid_;
  std::vector<std::uint32_t> linked_;
};

}  // namespace switchback
