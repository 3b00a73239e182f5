#include "client/desktop/hud/objective.h"

#include <algorithm>
#include <cmath>

#include "common/vehicle/gear/shapes.h"

namespace switchback::desktop {
namespace {

constexpr double kLiftingRange = 12;  // m
constexpr double kRescueRange = 80;
constexpr Color kHomePole{40, 255, 150};

}  // namespace

Vec2 whereabouts(const VehicleVisuals& visuals, VehicleId vehicle, const MapPoint& said) {
  const PosedVehicle* shown = visuals.find(vehicle);
  return shown != nullptr ? shown->state.body.position.xy() : Vec2{1.0 * said[0], 1.0 * said[1]};
}

std::optional<Objective> objective_of(const World& world, const VehicleVisuals& visuals,
                                      const SalvageStatus& status, const VehicleState& own) {
  const Vec2 here = own.body.position.xy();
  if (own.is_wrecked()) return Objective{"salvage.goal.wait", here};
  std::optional<Objective> best;
  for (const CargoStatus& cargo : status.cargo) {
    if (own.holds(cargo.vehicle)) {
      const bool is_home = status.home.depth_at(whereabouts(visuals, cargo.vehicle, cargo.at)) > 0;
      return Objective{is_home ? "salvage.goal.set_down" : "salvage.goal.bring",
                       status.home.center};
    }
    const Vec2 at = whereabouts(visuals, cargo.vehicle, cargo.at);
    if (cargo.state != CargoState::kLying || (best && length(best->at - here) < length(at - here)))
      continue;
    const bool lifts = length(at - here) < kLiftingRange && first_claw(world.params(own.model));
    best = {lifts ? "salvage.goal.lift" : "salvage.goal.reach", at};
  }
  for (const WreckStatus& wreck : status.wrecks) {
    const Vec2 at = whereabouts(visuals, wreck.vehicle, wreck.at);
    if (wreck.of_crew && length(at - here) < kRescueRange)
      return Objective{"salvage.goal.revive", at};
  }
  const bool is_carried =
      std::ranges::count(status.cargo, CargoState::kCarried, &CargoStatus::state) > 0;
  if (is_carried && (!best || !first_claw(world.params(own.model))))
    return Objective{"salvage.goal.escort", status.home.center};
  return best;
}

std::string_view radio_text(RadioLine line) {
  constexpr auto kTexts = std::to_array<std::string_view>(
      {"salvage.radio.i_will_check", "salvage.radio.covering_you", "salvage.radio.go_check",
       "salvage.radio.on_my_way", "salvage.radio.all_clear", "salvage.radio.wreck_found",
       "salvage.radio.contact", "salvage.radio.lost_them", "salvage.radio.follow_me",
       "salvage.radio.coming_back", "salvage.radio.making_room", "salvage.radio.coming_to_help",
       "salvage.radio.catch", "salvage.radio.cargo_aboard", "salvage.radio.lying_low"});
  static_assert(kTexts.size() == enum_names(RadioLine{}).size());
  return kTexts[number_of(line)];
}

void add_home(const World& world, const Area& home, Scene& scene) {
  constexpr int kPoles = 24;
  for (int i = 0; i < kPoles; ++i) {
    const Vec2 at =
        home.center +
        Vec2{std::cos(2 * kPi * i / kPoles), std::sin(2 * kPi * i / kPoles)} * home.radius;
    const Vec3 foot{at.x, at.y, world.ground_height(at).value_or(0)};
    scene.solids.push_back(stretched(unit_rod(), foot, foot + kUp * 2.5, {0.25, 0.25}, kHomePole));
  }
}

}  // namespace switchback::desktop
