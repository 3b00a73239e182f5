#include "server/modes/match.h"

#include <cmath>
#include <utility>

#include "common/ai/intent.h"
#include "server/authority/authority.h"
#include "server/modes/derby/derby_mode.h"
#include "server/modes/free_mode.h"
#include "server/modes/race/course_choice.h"
#include "server/modes/race/race_mode.h"
#include "server/modes/salvage/salvage_mode.h"

namespace switchback {

void prepare_level(Level& level, const MatchSettings& settings) {
  if (settings.mode == ModeName::kRace) provide_course(level);
}

Match::Match(Authority& authority, const MatchSettings& settings)
    : authority_(authority),
      settings_(settings),
      chauffeurs_(authority, ~settings.seed, {.probe_angle_deg = settings.probe_angle_deg}),
      opponents_(authority, chauffeurs_, settings.ai, settings.seed),
      valet_(authority, chauffeurs_.atlas(), settings.valet),
      traffic_(authority, chauffeurs_),
      mode_(make_mode(settings.mode)) {
  authority_.set_intentions([this](VehicleId vehicle) { return intended_heading(vehicle); });
  authority_.set_fair_play(
      [this](VehicleId by, VehicleId victim) { return mode_->lets_harm(by, victim); });
  authority_.set_reservations([this](VehicleId vehicle) { return mode_->reserved_for(vehicle); });
}

Match::~Match() {
  authority_.set_intentions({});
  authority_.set_fair_play({});
  authority_.set_reservations({});
}

void Match::update() {
  repair_the_reset();
  untie_contestants();
  opponents_.update(*mode_);
  mode_->update();
  valet_.update(*mode_);
  traffic_.update();
  chauffeurs_.drive();
  authority_.answer_sketches([this](const Vec3& eye) { return sketch(eye); });
}

void Match::repair_the_reset() {
  const World& world = authority_.world();
  for (const Event& event : world.events()) {
    const VehicleState* vehicle =
        event.type == EventType::kResetRequested ? world.find(event.vehicle) : nullptr;
    if (vehicle != nullptr && vehicle->condition && mode_->repairs(vehicle->id)) {
      authority_.apply(Repair{vehicle->id});
    }
  }
}

void Match::untie_contestants() {
  for (const VehicleState& vehicle : authority_.world().state().vehicles) {
    if (vehicle.tow.tug != kNoVehicle && !vehicle.is_wrecked() && mode_->claims(vehicle.id))
      authority_.apply(Tow{vehicle.id});
  }
}

std::optional<double> Match::intended_heading(VehicleId vehicle) {
  const Driver* driver = mode_->spins_out() ? chauffeurs_.find(vehicle) : nullptr;
  if (driver == nullptr || driver->intent().reversing) return std::nullopt;
  const Vec2 way =
      driver->intent().look_ahead - authority_.world().find(vehicle)->body.position.xy();
  return length(way) > 1 ? std::optional(std::atan2(way.y, way.x)) : std::nullopt;
}

Sketch Match::sketch(const Vec3& eye) {
  if (!settings_.ai_debug) return {};
  std::vector<DriverAtWork> drivers;
  chauffeurs_.list(drivers);
  valet_.list(drivers);
  mode_->list(drivers);
  Sketch sketch = sketch_drivers(authority_.world(), *chauffeurs_.atlas(), std::move(drivers), eye);
  mode_->draw(eye, sketch);
  return sketch;
}

void Match::change_mode(ModeName mode) {
  std::unique_ptr<Mode> next = make_mode(mode);
  mode_->end();
  mode_ = std::move(next);
  opponents_.reseat(*mode_);
}

std::unique_ptr<Mode> Match::make_mode(ModeName mode) {
  const Venue venue{authority_, chauffeurs_, opponents_, record_};
  switch (mode) {
    case ModeName::kRace:
      return std::make_unique<RaceMode>(venue, settings_.race);
    case ModeName::kDerby:
      return std::make_unique<DerbyMode>(venue, settings_.derby);
    case ModeName::kSalvage:
      return std::make_unique<SalvageMode>(venue, settings_);
    case ModeName::kFree:
      break;
  }
  return std::make_unique<FreeMode>();
}

}  // namespace switchback
