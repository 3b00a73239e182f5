#include "server/modes/salvage/cargo_tracker.h"

#include <algorithm>

#include "common/level/polyline.h"
#include "common/sim/spawn_search.h"
#include "server/authority/authority.h"

namespace switchback {
namespace {

constexpr double kSetDownSpeed = 0.5;     // m/s
constexpr double kSetDownTime = 0.5;      // s
constexpr double kUnloadedAfter = 30;     // s
constexpr double kLongestWithheld = 180;  // s
constexpr double kAtItsSite = 8;          // m
constexpr double kSunkDepth = 0.5;        // m of water over its middle
constexpr double kNearItsSite = 40;       // m, past which its route no longer leads to it

LeadRoute backward(LeadRoute route) {
  const double meters = Polyline(route.points).length();
  std::ranges::reverse(route.points);
  std::ranges::reverse(route.waits);
  for (double& wait : route.waits) wait = meters - wait;
  return route;
}

}  // namespace

CargoTracker::CargoTracker(Authority& authority, const SalvagePlan& plan)
    : authority_(authority), plan_(plan) {
  for (const LeadRoute& route : plan.routes) backward_.push_back(backward(route));
  for (const CargoSite& site : plan.cargo) put(cargo_.emplace_back(Cargo{&site}), site.at);
}

void CargoTracker::put(Cargo& cargo, Vec2 at) {
  if (cargo.vehicle != kNoVehicle) authority_.apply(Despawn{cargo.vehicle});
  cargo = {.site = cargo.site,
           .vehicle = authority_.spawn(*authority_.level_model(cargo.site->vehicle), Placement{at}),
           .at = at};
}

void CargoTracker::recall(const Cargo& cargo) {
  if (length(cargo.at - cargo.site->at) > kAtItsSite)
    put(cargo_[static_cast<std::size_t>(&cargo - cargo_.data())], cargo.site->at);
}

void CargoTracker::find_holders() {
  const World& world = authority_.world();
  for (Cargo& cargo : cargo_) cargo.holder = kNoVehicle;
  for (const VehicleState& vehicle : world.state().vehicles) {
    for (const ArmState& arm : vehicle.arms) {
      const auto held =
          std::ranges::find(cargo_, arm.hold ? arm.hold->load : kNoVehicle, &Cargo::vehicle);
      if (held != cargo_.end()) held->holder = vehicle.id;
    }
  }
}

void CargoTracker::follow_carried(Cargo& cargo, const VehicleState& vehicle,
                                  const CrewRoster& roster) {
  const World& world = authority_.world();
  if (length(vehicle.body.position.xy() - cargo.at) > kAtItsSite)
    cargo.at = vehicle.body.position.xy();
  cargo.still_for = 0;
  const bool is_driven = roster.teammates.contains(cargo.holder) ||
                         std::ranges::count(roster.active, cargo.holder) > 0;
  cargo.abandoned_for = is_driven ? 0 : cargo.abandoned_for + world.tick_seconds();
  if (cargo.abandoned_for > kUnloadedAfter) put(cargo, find_safe_place(world, vehicle).at);
}

bool CargoTracker::is_withheld(Cargo& cargo, const VehicleState& vehicle,
                               const CrewRoster& roster) const {
  const auto has_it = [&](VehicleId id) { return id == cargo.holder || id == vehicle.tow.tug; };
  if (std::ranges::none_of(roster.players, has_it)) return false;
  cargo.withheld_for += authority_.world().tick_seconds();
  const double distance_home = length(vehicle.body.position.xy() - plan_.home.center);
  if (distance_home < cargo.min_distance_home - kAtItsSite) {
    cargo.min_distance_home = distance_home;
    cargo.withheld_for = 0;
  }
  return cargo.withheld_for > kLongestWithheld;
}

int CargoTracker::update(const CrewRoster& roster) {
  const World& world = authority_.world();
  find_holders();
  int delivered = 0;
  for (Cargo& cargo : cargo_) {
    const VehicleState* vehicle = world.find(cargo.vehicle);
    if (vehicle == nullptr) continue;
    if (is_withheld(cargo, *vehicle, roster)) {
      put(cargo, cargo.site->at);
      continue;
    }
    if (cargo.holder != kNoVehicle) {
      follow_carried(cargo, *vehicle, roster);
      continue;
    }
    cargo.at = vehicle->body.position.xy();
    cargo.still_for =
        length(vehicle->body.velocity) < kSetDownSpeed ? cargo.still_for + world.tick_seconds() : 0;
    const double z = vehicle->body.position.z;
    if (world.level().water_height_at(cargo.at).value_or(z) > z + kSunkDepth) recall(cargo);
    if (plan_.home.depth_at(cargo.at) < 0 || cargo.still_for < kSetDownTime) continue;
    cargo.delivered = true;
    authority_.apply(Despawn{cargo.vehicle});
    ++delivered;
  }
  return delivered;
}

void CargoTracker::clear() {
  for (const Cargo& cargo : cargo_) {
    if (!cargo.delivered) authority_.apply(Despawn{cargo.vehicle});
  }
}

bool CargoTracker::is_all_home() const { return std::ranges::all_of(cargo_, &Cargo::delivered); }

const Cargo* CargoTracker::held_by(VehicleId vehicle) const {
  const auto found = std::ranges::find(cargo_, vehicle, &Cargo::holder);
  return found != cargo_.end() ? &*found : nullptr;
}

const Cargo* CargoTracker::nearest_lying(Vec2 to, std::span<const Cargo* const> excluded) const {
  const Cargo* nearest = nullptr;
  for (const Cargo& cargo : cargo_) {
    if (cargo.delivered || cargo.holder != kNoVehicle || std::ranges::count(excluded, &cargo) > 0)
      continue;
    if (nearest == nullptr || length(cargo.at - to) < length(nearest->at - to)) nearest = &cargo;
  }
  return nearest;
}

const LeadRoute* CargoTracker::route_for(const Cargo& cargo) const {
  const auto named = [](const std::vector<LeadRoute>& routes, const std::string& name) {
    const auto found = std::ranges::find(routes, name, &LeadRoute::name);
    return found != routes.end() && !name.empty() ? &*found : nullptr;
  };
  const CargoSite& site = *cargo.site;
  if (cargo.holder != kNoVehicle)
    return site.home_route.empty() ? named(backward_, site.route)
                                   : named(plan_.routes, site.home_route);
  return length(cargo.at - site.at) < kNearItsSite ? named(plan_.routes, site.route) : nullptr;
}

}  // namespace switchback
