#include "server/modes/opponents.h"

#include <algorithm>
#include <utility>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/random.h"
#include "common/platform/log.h"
#include "common/sim/clearance.h"
#include "server/authority/authority.h"
#include "server/authority/player_names.h"
#include "server/modes/ai_drivers.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode.h"

namespace switchback {
namespace {

constexpr double kSlowestPace = 0.92;
constexpr int kSecondsToReturn = 10;         // after a player has left the seat
constexpr int kSecondsBetweenSearches = 10;  // for room, on a level that is full

}  // namespace

Opponents::Opponents(Authority& authority, AiDrivers& ai_drivers, const MatchSettings& settings)
    : authority_(authority),
      ai_drivers_(ai_drivers),
      skill_(settings.ai_skill),
      vehicles_(settings.ai_vehicles) {
  for (const std::string& name : vehicles_) {
    const std::optional<ModelId> model = authority.offered_model(name);
    if (!model)
      throw InputError("--ai-vehicle: the server does not offer a vehicle " + in_quotes(name));
  }
  Random random(settings.seed);
  for (std::size_t i = 0; i < settings.ai; ++i)
    opponents_.push_back(
        {opponent_name(i), settings.ai_skill * random.between(kSlowestPace, 1), i});
}

// Of those that the mode admits: its turn of those that were asked for, or else the first on offer.
// Failing that, the default.
ModelId Opponents::choose_model(const Opponent& opponent, const Mode& mode) const {
  std::vector<ModelId> asked;
  for (const std::string& name : vehicles_) {
    const std::optional<ModelId> model = authority_.offered_model(name);
    if (model && mode.admits(*model)) asked.push_back(*model);
  }
  if (!asked.empty()) return asked[opponent.index % asked.size()];
  const std::vector<ModelId> models = authority_.listed_models();
  const auto model = std::ranges::find_if(models, [&](ModelId each) { return mode.admits(each); });
  if (model != models.end()) return *model;
  return models.empty() ? ModelId{} : models.front();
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
  for (Opponent& opponent : opponents_) {
    const VehicleState* vehicle = authority_.world().find(opponent.vehicle);
    const std::optional<ModelId> wanted = mode.model_for(opponent);
    if (vehicle != nullptr && opponent.at_wheel &&
        (wanted ? vehicle->model != *wanted
                : !mode.admits(vehicle->model) && mode.admits(choose_model(opponent, mode)))) {
      authority_.apply(Despawn{opponent.vehicle});
    }
    seat(opponent, mode);
  }
}

void Opponents::spawn_vehicle(Opponent& opponent, Mode& mode) {
  const World& world = authority_.world();
  opponent.at_wheel = false;
  if (full_until_ && world.tick() < *full_until_) return;
  const ModelId model = mode.model_for(opponent).value_or(choose_model(opponent, mode));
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
  Driver* driver = ai_drivers_.attach(opponent.vehicle, skill_);
  if (driver == nullptr) return;
  if (!std::exchange(opponent.at_wheel, true)) {
    authority_.list_driver(opponent.vehicle, opponent.name);
  }
  mode.instruct(*driver, opponent);
}

}  // namespace switchback
