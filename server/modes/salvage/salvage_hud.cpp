#include "server/modes/salvage/salvage_hud.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"
#include "common/gear/arms/tool_geometry.h"

namespace switchback {
namespace {

constexpr double kLiftingRange = 12;  // m
constexpr double kRescueRange = 80;   // m
constexpr std::size_t kMaxWreckMarkers = 64;
constexpr Vec3 kPatrolPaint{0.38, 0.06, 0.08};

std::uint8_t percent(double share) { return static_cast<std::uint8_t>(100 * saturate(share)); }

// To the meter, so that a marker changes seldom. Clients that see the vehicle follow it exactly.
Vec2 rounded(Vec2 at) { return {std::round(at.x), std::round(at.y)}; }

std::string marker_name(VehicleId vehicle) { return std::to_string(number_of(vehicle)); }

// What one of the crew is to do next.
struct Objective {
  std::string text;    // a key
  std::string marker;  // its name, if there is somewhere to go
};

struct RoundHud {
  const World& world;
  GameValues& values;
  const Rounds& rounds;
  const SalvagePlan& plan;
  const SalvageRound& round;
  const CrewRoster& roster;

  void show() {
    values.put(kOfWorld, card(std::nullopt));
    values.put(kOfWorld, hud::WreckHint{{"wrecked"}});
    show_markers();
    show_patrols();
    if (rounds.phase() == RoundPhase::kResults) {
      values.put(kOfWorld, hud::Banner{{round.cargo_tracker().is_all_home() ? "won" : "lost"}});
      return;
    }
    for (const VehicleId id : roster.crew) {
      if (const VehicleState* vehicle = world.find(id)) show_objective(*vehicle);
    }
  }

  void show_markers() {
    values.put(
        kOfWorld,
        hud::Marker{
            plan.home.center, kNoVehicle, {"mark.home"}, hud::Color::kGreen, plan.home.radius},
        "home");
    for (const Cargo& cargo : round.cargo_tracker().all()) {
      if (cargo.delivered) continue;
      values.put(kOfWorld,
                 hud::Marker{rounded(cargo.at), cargo.vehicle, {"mark.cargo"}, hud::Color::kBlue},
                 marker_name(cargo.vehicle));
    }
    std::size_t wrecks = 0;
    const auto mark_wreck = [&](VehicleId id, const hud::Text& text) {
      const VehicleState* wreck = find_wreck(world, id);
      if (wreck == nullptr || ++wrecks > kMaxWreckMarkers) return;
      const hud::Color color = round.squad().has_found(id) ? hud::Color::kRed : hud::Color::kAccent;
      values.put(kOfWorld, hud::Marker{rounded(place_of(*wreck)), id, text, color},
                 marker_name(id));
    };
    for (const VehicleId id : roster.crew)
      mark_wreck(id, {"mark.wreck", {std::to_string(percent(round.revival().progress(id)))}});
    for (const VehicleId id : round.squad().found_wrecks()) {
      if (std::ranges::count(roster.crew, id) == 0) mark_wreck(id, {"mark.found"});
    }
  }

  void show_patrols() {
    using enum hud::Color;
    for (const Patrol& patrol : round.squad().patrols()) {
      const VehicleId id = patrol.vehicle();
      values.put(of_vehicle(id), hud::Paint{kPatrolPaint});
      values.put(of_vehicle(id),
                 hud::DriverName{{"patrol", {std::to_string(round.patrol_number(id))}}});
      const Alertness alertness = patrol.suspicion().alertness();
      if (alertness == Alertness::kCalm || !rounds.is_under_way()) continue;
      values.put(
          kOfWorld,
          hud::Gauge{id, percent(patrol.suspicion().value()),
                     std::array{kPlain, kPlain, kYellow, kOrange}[number_of(alertness)],
                     alertness == Alertness::kAware ? hud::Alarm::kAlert : hud::Alarm::kTension},
          marker_name(id));
    }
  }

  void show_objective(const VehicleState& own) {
    const std::optional<Objective> objective = objective_of(own);
    hud::Card own_card = card(objective);
    const Vec2 here = place_of(own);
    if (world.level().grass_depth_at(here) > 0) {
      const bool hidden = is_hidden_by_grass(world.level(), own);
      own_card.lines.push_back({.label = {hidden ? "cover.hidden" : "cover.too_fast"},
                                .color = hidden ? hud::Color::kGreen : hud::Color::kFaint});
    }
    values.put(of_vehicle(own.id), own_card);
    if (!objective || objective->marker.empty()) return;
    auto goal = from_value<hud::Marker>(values.get(kOfWorld, "marker." + objective->marker));
    goal.is_goal = true;
    values.put(of_vehicle(own.id), goal, objective->marker);
  }

  hud::Card card(const std::optional<Objective>& objective) const {
    const std::span<const Cargo> cargo = round.cargo_tracker().all();
    hud::Card made{.title = rounds.title("number"),
                   .figure = std::to_string(std::ranges::count(cargo, true, &Cargo::delivered)),
                   .unit = {"home_of", {std::to_string(cargo.size())}}};
    if (objective) made.lines.push_back({.label = {objective->text}, .color = hud::Color::kAccent});
    if (round.squad().state().searching)
      made.lines.push_back({.label = {"searching"}, .color = hud::Color::kRed});
    return made;
  }

  // Nothing once all the cargo is home.
  std::optional<Objective> objective_of(const VehicleState& own) const {
    if (own.is_wrecked()) return Objective{"goal.wait"};
    const CargoTracker& tracker = round.cargo_tracker();
    const Vec2 here = place_of(own);
    const Cargo* held = tracker.held_by(own.id);
    if (const VehicleState* load = held != nullptr ? world.find(held->vehicle) : nullptr) {
      const bool is_home = plan.home.depth_at(place_of(*load)) > 0;
      return Objective{is_home ? "goal.set_down" : "goal.bring", "home"};
    }
    for (const VehicleId id : roster.crew) {
      const VehicleState* wreck = find_wreck(world, id);
      if (wreck != nullptr && length(place_of(*wreck) - here) < kRescueRange)
        return Objective{"goal.revive", marker_name(id)};
    }
    const Cargo* nearest = tracker.nearest_lying(here);
    const bool has_claw = first_claw(world.params(own.model)).has_value();
    const bool is_carried = std::ranges::any_of(
        tracker.all(), [](const Cargo& cargo) { return cargo.holder != kNoVehicle; });
    if (is_carried && (nearest == nullptr || !has_claw)) return Objective{"goal.escort", "home"};
    if (nearest == nullptr) return std::nullopt;
    const bool lifts = has_claw && length(nearest->at - here) < kLiftingRange;
    return Objective{lifts ? "goal.lift" : "goal.reach", marker_name(nearest->vehicle)};
  }
};

}  // namespace

void show_salvage(const ModeContext& context, const Rounds& rounds, const SalvagePlan& plan,
                  const SalvageRound* round, const CrewRoster& roster) {
  GameValues& values = context.values;
  values.erase(ValueScope::kVehicle);
  for (const char* widget : {"banner", "card", "gauge", "marker"}) values.erase(kOfWorld, widget);
  values.put(kOfWorld, hud::Zone{plan.home}, "home");
  if (round == nullptr) return values.put(kOfWorld, hud::Banner{{"waiting"}});
  RoundHud{context.world, values, rounds, plan, *round, roster}.show();
}

}  // namespace switchback
