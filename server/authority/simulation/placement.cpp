#include "server/authority/simulation/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/gear/towing/tow_links.h"
#include "common/platform/log.h"
#include "common/sim/clearance.h"
#include "common/sim/spawn_search.h"

namespace switchback {
namespace {

constexpr int kTrailerPlacesTried = 16;

bool has_seat(const Simulation& simulation, const Offer& offer) {
  return !simulation.seats(offer.current).empty();
}

// The first vehicle that a player can sit in, or null.
const Offer* default_tug(const Simulation& simulation) {
  for (const Offer& offer : simulation.offers()) {
    if (offer.is_listed() && has_seat(simulation, offer)) return &offer;
  }
  return nullptr;
}

// A spawn point has room for one, so the pair moves up until both are clear.
std::vector<VehicleId> spawn_with_trailer(Simulation& simulation, ModelId tug_model,
                                          ModelId trailer_model, Placement front) {
  const World& world = simulation.world();
  const VehicleSpec& tug = world.spec(tug_model);
  const VehicleSpec& trailer = world.spec(trailer_model);
  const trig::SinCos turn = trig::sin_cos(front.heading);
  const Vec2 ahead{turn.cos, turn.sin};
  const Vec3 link = tug.hitch.value_or(Vec3()) - trailer.coupler.value_or(Vec3());
  const Vec2 to_trailer = ahead * link.x + Vec2{-ahead.y, ahead.x} * link.y;
  for (int i = 0; i < kTrailerPlacesTried; ++i) {
    const Vec2 at = front.at + ahead * (i * tug.radius);
    if (!world.level().terrain.covers(at + ahead * tug.radius)) break;
    if (is_clear(world, at, tug.radius) && is_clear(world, at + to_trailer, trailer.radius)) {
      front.at = front.at.moved_to(at);
      break;
    }
  }
  const VehicleId first = simulation.spawn(tug_model, front);
  const VehicleId second =
      simulation.spawn(trailer_model, {front.at.moved_to(front.at + to_trailer), front.heading});
  simulation.apply(Tow{second, {first, TowLink::kHitch}});
  return {first, second};
}

VehicleId placed_by(const Change& change) {
  if (const auto* spawn = std::get_if<Spawn>(&change)) return spawn->vehicle;
  const auto* respawn = std::get_if<Respawn>(&change);
  return respawn != nullptr ? respawn->vehicle : kNoVehicle;
}

}  // namespace

void park_level_vehicles(Simulation& simulation) {
  for (const ParkedVehicle& parked : simulation.world().level().parked) {
    const Offer* offer = simulation.level_offer(parked.vehicle);
    if (offer == nullptr) continue;
    const Placement place{parked.at, wrap_angle(radians(parked.heading_deg)), 0, parked.lift};
    const VehicleId id = simulation.spawn(offer->current, place);
    if (has_seat(simulation, *offer)) simulation.park(id);
  }
  const SeparationOutcome separation = separate_placed_vehicles(simulation);
  if (separation.without_room > 0) {
    throw InputError(fmt::format(
        "parked: the level's vehicles overlap, and it has no room to move {} of them to",
        separation.without_room));
  }
  if (separation.moved > 0) {
    log::warning("parked: moved {} of the level's vehicles aside, since they overlapped others",
                 separation.moved);
  }
}

std::optional<Reason> check_offer(const Simulation& simulation, const Offer& offer) {
  if (has_seat(simulation, offer)) return std::nullopt;
  const Offer* tug = default_tug(simulation);
  if (tug == nullptr) return Reason(ErrorCode::kNoTowVehicle, {offer.name});
  const World& world = simulation.world();
  if (can_tow(world.spec(tug->current), world.spec(offer.current), TowLink::kHitch))
    return std::nullopt;
  return Reason(ErrorCode::kCannotHitch, {offer.name, tug->name});
}

std::vector<VehicleId> spawn_offer(Simulation& simulation, const Offer& offer) {
  const Offer* driven = has_seat(simulation, offer) ? &offer : default_tug(simulation);
  SB_ASSERT(driven != nullptr && !check_offer(simulation, offer));
  const std::optional<Placement> place = find_clear_spawn(simulation.world(), driven->current);
  if (!place) return {};
  if (driven == &offer) return {simulation.spawn(offer.current, *place)};
  return spawn_with_trailer(simulation, driven->current, offer.current, *place);
}

SeparationOutcome separate_placed_vehicles(Simulation& simulation) {
  const World& world = simulation.world();
  const std::vector<Command>& commands = simulation.coming_tick().commands;
  std::map<VehicleId, std::size_t> waiting;  // with the last command that placed each
  const std::size_t count = commands.size();
  for (std::size_t i = 0; i < count; ++i) {
    const VehicleId id = placed_by(commands[i].change);
    if (world.find(id) != nullptr) waiting[id] = i;
  }
  const auto overlaps_another = [&](const VehicleState& vehicle) {
    return std::ranges::any_of(world.state().vehicles, [&](const VehicleState& other) {
      return other.id != vehicle.id && other.id != vehicle.tow.tug && !waiting.contains(other.id) &&
             interpenetrate(world, vehicle, other);
    });
  };
  SeparationOutcome outcome;
  for (std::size_t i = 0; i < count && !waiting.empty(); ++i) {
    const auto next = waiting.find(placed_by(commands[i].change));
    if (next == waiting.end() || next->second != i) continue;
    const VehicleState& vehicle = *world.find(waiting.extract(next).key());
    if (!overlaps_another(vehicle)) continue;
    simulation.apply(Respawn{vehicle.id, find_safe_place(world, vehicle)});
    ++(overlaps_another(vehicle) ? outcome.without_room : outcome.moved);
  }
  return outcome;
}

}  // namespace switchback
