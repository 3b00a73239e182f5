#include "common/sim/crash/harming.h"

#include <algorithm>

#include "common/sim/sleep.h"

namespace switchback {

void apply_harm(const Harm& harm, const Outline& outline, VehicleState& vehicle) {
  Condition& condition = vehicle.edit_condition();
  condition.damage =
      static_cast<std::uint16_t>(std::min<int>(condition.damage + harm.damage, kFullDamage));
  add_dent(outline.chassis, harm.dent, condition.dents);
  wake(vehicle);
}

void apply_wreck(const Wreck& wreck, VehicleState& vehicle) {
  WreckState& state = vehicle.edit_condition().wreck.emplace(WreckState{wreck.cause});
  if (wreck.script != WreckScript::kNone) {
    const ShortVec velocity = narrow(vehicle.body.velocity);
    state.script = wreck.script;
    state.heading = static_cast<float>(heading(vehicle.body.orientation));
    state.velocity = {velocity[0], velocity[1]};
    state.rail = wreck.rail;
  }
  vehicle.rail.reset();
  wake(vehicle);
}

std::optional<Condition> lasting_part(const std::optional<Condition>& condition) {
  if (!condition) return std::nullopt;
  Condition lasting{condition->damage, condition->dents};
  if (condition->wreck) lasting.wreck = WreckState{condition->wreck->cause};
  return lasting != Condition{} ? std::optional(lasting) : std::nullopt;
}

}  // namespace switchback
