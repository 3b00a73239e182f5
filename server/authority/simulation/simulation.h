// The server's world. Everything that changes it goes through here, so that the record of each tick
// is whole.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "common/core/sorted_table.h"
#include "common/gear/damage/damage_resolver.h"
#include "common/sim/world.h"
#include "server/authority/settings.h"
#include "server/authority/simulation/spatial_grid.h"
#include "server/authority/tick_record.h"

namespace switchback {

// A vehicle that the server has for its players or its level.
struct Offer {
  std::string name;
  ModelId current{};
  ModelId newest{};  // differs while a reload waits for its tick
  Availability availability = Availability::kListed;
  std::string path;

  bool is_listed() const { return availability == Availability::kListed; }
};

class Simulation {
 public:
  // `on_despawn` hears of each vehicle that is removed.
  Simulation(std::shared_ptr<const Level> level, std::span<const OfferedVehicle> vehicles,
             const AuthoritySettings& settings, std::function<void(VehicleId)> on_despawn);
  // Empties the world, and goes on from the tick and the ids of another.
  void continue_from(const Simulation& earlier);

  const World& world() const { return world_; }
  const TaskScheduler& workers() const { return *workers_; }
  Tick next_tick() const { return world_.tick() + 1; }
  const TickRecord& coming_tick() const { return next_record_; }
  const TickRecord& last_tick() const { return last_record_; }
  std::span<const Command> scheduled() const { return scheduled_; }
  // Each stays at its address.
  std::span<const Offer> offers() const { return offers_; }
  // The offer that a player asks for, or null. An empty name is the default.
  const Offer* player_offer(const std::string& name) const;
  // The offer that the level names, or null.
  const Offer* level_offer(const std::string& name) const;
  std::span<const SeatParams> seats(ModelId model) const { return seats_[number_of(model)]; }
  // Fills `linked` with the index of a vehicle and then, nearest link first, up to `max_count` in
  // all of those that are joined to it, carry it or ride on it. The grid is of the present state.
  void find_linked(const SpatialGrid& grid, const VehicleState& vehicle, std::size_t max_count,
                   std::vector<std::uint32_t>& linked) const;

  void apply(const Change& change);
  // For a tick far enough ahead that clients can predict it.
  Command schedule(const Change& change);
  VehicleId spawn(ModelId model, const Placement& placement);
  ModelId add_model(const VehicleParams& params);
  // Adds a model, and schedules the change of an offer's vehicles to it.
  Command reload(const Offer& offer, const VehicleParams& params);

  // See the functions of `Authority` with these names.
  void drive(VehicleId vehicle, const Input& input);
  void park(VehicleId vehicle);
  void hold(VehicleId vehicle, Tick until) { holds_[vehicle] = until; }
  bool is_parked(VehicleId vehicle) const { return parked_.contains(vehicle); }
  // 0 if it is not held.
  Tick held_until(VehicleId vehicle) const;
  bool is_held(VehicleId vehicle) const { return held_until(vehicle) >= next_tick(); }

  // The stages of a tick, in order.
  void apply_damage(const DriverQueries& drivers);
  void respawn_stray_vehicles();
  void apply_due_commands();
  // For each vehicle that players sit in, in order of id. Without a driver's input it stays parked,
  // or under whatever drives it.
  void set_seat_inputs(const VehicleState& vehicle, const std::optional<Input>& driver,
                       const std::optional<Input>& gunner);
  void brake_parked_and_held();
  // Lets a driver who is being towed untie the rope, with the control that ties one.
  void release_ropes();
  void step();

 private:
  Input unseated_input(const VehicleState& vehicle) const;
  void limit_resets();
  void scale_workers(int limit);

  World world_;
  std::shared_ptr<const TaskScheduler> workers_;
  std::optional<int> thread_limit_;  // if their number follows that of the vehicles
  DamageResolver damage_resolver_;
  std::function<void(VehicleId)> on_despawn_;
  std::vector<Offer> offers_;
  std::vector<std::vector<SeatParams>> seats_;  // of each model
  double largest_radius_ = 0;                   // of any model
  std::uint32_t last_vehicle_ = 0;

  SortedTable<VehicleId, std::monostate> parked_;  // braked whenever no player drives them
  std::vector<VehicleId> occupied_;                // in the coming tick, in order
  std::map<VehicleId, Tick> holds_;                // the last tick for which each is held
  std::map<VehicleId, Tick> last_resets_;          // of the past second
  std::map<VehicleId, Tick> untied_;               // when its driver untied each, if recently
  std::vector<Command> scheduled_;                 // in order of tick
  TickRecord next_record_;
  TickRecord last_record_;
};

}  // namespace switchback
