// Where vehicles come from, for the level and for players, and when they go.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/clearance.h"
#include "common/sim/towing.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

constexpr int kRigPlacesTried = 16;
// An abandoned vehicle is kept while a player sits in one of this many that move with it.
constexpr std::size_t kLargestCompany = 32;

bool has_seat(const Host& host, const Offer& offer) {
  return !host.seats[number_of(offer.current)].empty();
}

// The first vehicle that a player can sit in, or null.
const Offer* default_tug(const Host& host) {
  const auto tug = std::ranges::find_if(host.offers, [&](const Offer& offer) {
    return offer.availability == Availability::kListed && has_seat(host, offer);
  });
  return tug != host.offers.end() ? &*tug : nullptr;
}

// Returns the tug and then the trailer. A spawn point has room for one, so the pair moves up until
// both are clear.
std::vector<VehicleId> spawn_rig(Host& host, ModelId tug_model, ModelId trailer_model,
                                 Placement front) {
  const Outline& tug = host.world.outline(tug_model);
  const Outline& trailer = host.world.outline(trailer_model);
  const trig::SinCos turn = trig::sin_cos(front.heading);
  const Vec2 ahead{turn.cos, turn.sin};
  const Vec3 link = tug.hitch.value_or(Vec3()) - trailer.coupler.value_or(Vec3());
  const Vec2 to_trailer = ahead * link.x + Vec2{-ahead.y, ahead.x} * link.y;
  for (int i = 0; i < kRigPlacesTried; ++i) {
    const Vec2 at = front.at + ahead * (i * tug.radius);
    if (!host.world.level().terrain.covers(at + ahead * tug.radius)) break;
    if (is_clear(host.world, at, tug.radius) &&
        is_clear(host.world, at + to_trailer, trailer.radius)) {
      front.at = front.at.moved_to(at);
      break;
    }
  }
  const VehicleId first = spawn_vehicle(host, tug_model, front);
  const VehicleId second =
      spawn_vehicle(host, trailer_model, {front.at.moved_to(front.at + to_trailer), front.heading});
  apply_change(host, Tow{second, {first, TowLink::kHitch}});
  return {first, second};
}

bool is_in_use(Host& host, const VehicleState& vehicle) {
  find_company(host, host.survey, vehicle, kLargestCompany, host.company);
  return std::ranges::any_of(host.company, [&](std::uint32_t index) {
    return host.crews.contains(host.world.state().vehicles[index].id);
  });
}

}  // namespace

ModelId add_model(Host& host, const VehicleParams& params, Bytes blob) {
  host.seats.push_back(seats_of(params));
  host.library.add(std::move(blob));
  const ModelId model = host.world.add_model(params);
  host.largest_radius = std::max(host.largest_radius, host.world.outline(model).radius);
  return model;
}

const Offer* level_offer(const Host& host, const std::string& name) {
  const auto last_first = host.offers | std::views::reverse;
  const auto offer = std::ranges::find(last_first, name, &Offer::name);
  return offer != last_first.end() ? &*offer : nullptr;
}

void park_level_vehicles(Host& host) {
  for (const ParkedVehicle& parked : host.world.level().parked) {
    const Offer* offer = level_offer(host, parked.vehicle);
    if (offer == nullptr) continue;
    const Placement place{parked.at, wrap_angle(radians(parked.heading_deg)), 0, parked.lift};
    const VehicleId id = spawn_vehicle(host, offer->current, place);
    if (has_seat(host, *offer)) host.left_to_players.emplace(id);
  }
  const SeparationOutcome separation = separate_placed_vehicles(host);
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

std::optional<std::string> objection_to_offer(const Host& host, std::size_t offer) {
  const Offer& wanted = host.offers[offer];
  if (has_seat(host, wanted)) return std::nullopt;
  const Offer* tug = default_tug(host);
  if (tug == nullptr) {
    return fmt::format("\"{}\" has no seat, and the server offers nothing to tow it", wanted.name);
  }
  if (can_tow(host.world.outline(tug->current), host.world.outline(wanted.current),
              TowLink::kHitch)) {
    return std::nullopt;
  }
  return fmt::format("\"{}\" has no seat, and cannot be hitched behind \"{}\"", wanted.name,
                     tug->name);
}

bool supply_vehicle(Host& host, Player& player) {
  const Offer& offer = host.offers[player.choice.value_or(0)];
  const Offer* const with_seat = has_seat(host, offer) ? &offer : default_tug(host);
  if (with_seat == nullptr) return false;
  const ModelId driven = with_seat->current;
  const std::optional<Placement> place = find_clear_spawn(host.world, driven);
  if (!place) return false;
  player.owned = has_seat(host, offer) ? std::vector{spawn_vehicle(host, driven, *place)}
                                       : spawn_rig(host, driven, offer.current, *place);
  take_best_seat(host, player, *host.world.find(player.owned.front()));
  return true;
}

void clear_abandoned(Host& host) {
  if (host.abandoned.empty()) return;
  host.survey.take(host.world.state());
  std::vector<VehicleId> unused;
  std::erase_if(host.abandoned, [&](VehicleId id) {
    const VehicleState* vehicle = host.world.find(id);
    if (vehicle == nullptr) return true;
    if (is_in_use(host, *vehicle)) return false;
    unused.push_back(id);
    return true;
  });
  for (const VehicleId id : unused) apply_change(host, Despawn{id});
}

}  // namespace switchback
