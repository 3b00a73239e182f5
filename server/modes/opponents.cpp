#include "server/modes/opponents.h"

#include <algorithm>
#include <utility>

#include "common/core/random.h"
#include "common/platform/log.h"
#include "common/sim/clearance.h"
#include "server/authority/authority.h"
#include "server/authority/player_names.h"
#include "server/modes/ai_drivers.h"
#include "server/modes/mode.h"

namespace switchback {
namespace {

constexpr double kSlowestPace = 0.92;
constexpr int kSecondsToReturn = 10;         // after a player has left the seat
constexpr int kSecondsBetweenSearches = 10;  // for room, on a level that is full

// The first that is offered and that the mode admits, or else the default.
ModelId choose_model(const Authority& authority, const Mode& mode) {
  const std::vector<ModelId> models = authority.listed_models();
  const auto model = std::ranges::find_if(models, [&](ModelId each) { return mode.admits(each); });
  if (model != models.end()) return *model;
  return models.empty() ? ModelId{} : models.front();
}

}  // namespace

Opponents::Opponents(Authority& authority, AiDrivers& ai_drivers, std::size_t count,
                     std::uint64_t seed)
    : authority_(authority), ai_drivers_(ai_drivers) {
  Random random(seed);
  for (std::size_t i = 0; i < count; ++i) {
    opponents_.push_back({opponent_name(i), random.between(kSlowestPace, 1), i});
  }
}

void Opponents::update(Mode& mode) {
  const World& world = authority_.world();
  for (Opponent& opponent : opponents_) {
    if (world.find(opponent.vehicle) == nullptr) {
      spawn_vehicle(opponent, mode);
    } else if (authority_.player_drives(opponent.vehicle) ||
               (!opponent.at_wheel && mode.reserved_for(opponent.vehicle).value_or(0) != 0)) {
      if (std::exchange(opponent.at_wheel, false)) authority_.list_driver(opponent.vehicle, "");
      opponent.back_at = world.tick() + Tick{kSecondsToReturn} * world.tick_rate();
    } else if (!opponent.at_wheel && world.tick() >= opponent.back_at) {
      const ModelId model = world.find(opponent.vehicle)->model;
      if (mode.model_for(opponent).value_or(model) != model)
        authority_.apply(Despawn{opponent.vehicle});
      seat(opponent, mode);
    }
  }
}

void Opponents::reseat(Mode& mode) {
  const ModelId fitting = choose_model(authority_, mode);
  for (Opponent& opponent : opponents_) {
    const VehicleState* vehicle = authority_.world().find(opponent.vehicle);
    const std::optional<ModelId> wanted = mode.model_for(opponent);
    if (vehicle != nullptr && opponent.at_wheel &&
        (wanted ? vehicle->model != *wanted
                : !mode.admits(vehicle->model) && mode.admits(fitting))) {
      authority_.apply(Despawn{opponent.vehicle});
    }
    seat(opponent, mode);
  }
}

void Opponents::spawn_vehicle(Opponent& opponent, Mode& mode) {
  const World& world = authority_.world();
  opponent.at_wheel = false;
  if (full_until_ && world.tick() < *full_until_) return;
  const ModelId model = mode.model_for(opponent).value_or(choose_model(authority_, mode));
  if (const std::optional<Placement> place = find_clear_spawn(world, model)) {
    opponent.vehicle = authority_.spawn(model, place);
    return seat(opponent, mode);
  }
  if (!full_until_) {
    log::warning("--ai: the level has room for only {} of {} drivers; the rest wait for room",
                 opponent.index, opponents_.size());
  }
  full_until_ = world.tick() + Tick{kSecondsBetweenSearches} * world.tick_rate();
}

void Opponents::seat(Opponent& opponent, Mode& mode) {
  Driver* driver = ai_drivers_.attach(opponent.vehicle);
  if (driver == nullptr) return;
  if (!std::exchange(opponent.at_wheel, true)) {
    authority_.list_driver(opponent.vehicle, opponent.name);
  }
  mode.instruct(*driver, opponent);
}

}  // namespace switchback
