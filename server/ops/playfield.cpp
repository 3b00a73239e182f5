#include "server/ops/playfield.h"

#include "common/content/load.h"
#include "server/ops/options.h"

namespace switchback {
namespace {

bool needs_course(const PlayfieldPlan& plan) {
  return plan.keeps_course || plan.mode == ModeName::kRace;
}

std::shared_ptr<const Level> load_prepared(const PlayfieldPlan& plan) {
  auto level = std::make_shared<Level>(load_level(plan.level));
  prepare_level(*level, {.mode = needs_course(plan) ? ModeName::kRace : plan.mode});
  return level;
}

// Of a mode that has a default vehicle of its own, unless the operator has chosen the vehicles.
std::string mode_vehicle(const ServerOptions& options, ModeName mode) {
  if (!options.vehicles.empty()) return "";
  if (mode == ModeName::kDerby) return "banger";
  return mode == ModeName::kSalvage ? "crane" : "";
}

std::vector<std::string> offered_vehicles(const ServerOptions& options, ModeName mode) {
  std::vector<std::string> names{mode_vehicle(options, mode)};
  if (names.front().empty()) return options.vehicles;
  for (const std::string& name : shipped_vehicles()) {
    if (name != names.front() && !seats_of(load_vehicle(name)).empty()) names.push_back(name);
  }
  return names;
}

MatchSettings in_mode(MatchSettings settings, ModeName mode) {
  settings.mode = mode;
  return settings;
}

}  // namespace

Playfield::Playfield(Transport& transport, const ServerOptions& options, const PlayfieldPlan& plan)
    : options_(options),
      plan_(plan),
      level_(load_prepared(plan)),
      garage_(offered_vehicles(options, plan.mode), *level_),
      authority_(transport, level_, garage_.offers(), options.authority),
      match_(authority_, in_mode(options.match, plan.mode)) {}

// Clients are given the course and the vehicles on offer as they join.
bool Playfield::can_change_in_place(ModeName mode) const {
  return (mode != ModeName::kRace || level_->race) &&
         mode_vehicle(options_, mode) == mode_vehicle(options_, plan_.mode);
}

void Playfield::change_mode(ModeName mode) {
  if (mode == plan_.mode) return;
  match_.change_mode(mode);
  plan_ = {plan_.level, mode, needs_course(plan_)};
}

bool Playfield::has_same_level(const Playfield& other) const {
  return authority_.blobs().front() == other.authority_.blobs().front() &&
         level_->salvage == other.level_->salvage;
}

}  // namespace switchback
