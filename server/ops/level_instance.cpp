#include "server/ops/level_instance.h"

#include "common/content/load.h"
#include "common/core/assert.h"
#include "server/modes/default_course.h"
#include "server/modes/registry.h"
#include "server/ops/options.h"

namespace switchback {
namespace {

const ModeEntry& mode_entry(const ServerOptions& options, const std::string& mode) {
  return find_mode(mode, options.match.own_mode);
}

bool needs_course(const ServerOptions& options, const LevelSelection& selection) {
  return selection.keeps_course || mode_entry(options, selection.mode).needs_course;
}

std::shared_ptr<const Level> load_prepared(const ServerOptions& options,
                                           const LevelSelection& selection) {
  const bool is_own = options.own_level && selection.level == kOwnLevel;
  auto level = std::make_shared<Level>(is_own ? *options.own_level
                                              : load_level(selection.level, level_tables()));
  if (needs_course(options, selection)) provide_course(*level);
  return level;
}

// None for all that are shipped. The operator's choice comes before the mode's.
std::vector<std::string> offered_vehicles(const ServerOptions& options, const std::string& mode) {
  if (!options.vehicles.empty() || !options.own_vehicles.empty()) return options.vehicles;
  const ModeEntry& entry = mode_entry(options, mode);
  if (entry.vehicle.empty() || !entry.only_vehicles.empty()) return entry.only_vehicles;
  std::vector<std::string> names{entry.vehicle};
  for (const std::string& name : shipped_vehicles()) {
    if (name != short_name(entry.vehicle) && !seats_of(load_vehicle(name)).empty())
      names.push_back(name);
  }
  return names;
}

bool offer_the_same(const ServerOptions& options, const ModeEntry& a, const ModeEntry& b) {
  return !options.vehicles.empty() || !options.own_vehicles.empty() ||
         (a.vehicle == b.vehicle && a.only_vehicles == b.only_vehicles);
}

MatchSettings in_mode(MatchSettings settings, const std::string& mode, TrialLapStore* trial_laps) {
  settings.mode = mode;
  settings.trial_laps = trial_laps;
  return settings;
}

}  // namespace

LevelInstance::LevelInstance(Transport& transport, const ServerOptions& options,
                             const LevelSelection& selection, TrialLapStore* trial_laps)
    : options_(options),
      selection_(selection),
      level_(load_prepared(options, selection)),
      catalog_(offered_vehicles(options, selection.mode), *level_, options.own_vehicles),
      authority_(transport, level_, catalog_.offers(), options.authority),
      match_(authority_, in_mode(options.match, selection.mode, trial_laps)) {}

// Clients are given the course and the vehicles on offer as they join.
bool LevelInstance::can_change_in_place(const std::string& mode) const {
  return (!mode_entry(options_, mode).needs_course || level_->course) &&
         offer_the_same(options_, mode_entry(options_, mode),
                        mode_entry(options_, selection_.mode));
}

void LevelInstance::change_mode(const std::string& mode) {
  SB_ASSERT(can_change_in_place(mode));
  if (mode == selection_.mode) return;
  match_.change_mode(mode);
  selection_ = {selection_.level, mode, needs_course(options_, selection_)};
}

bool LevelInstance::has_same_level(const LevelInstance& other) const {
  return authority_.blobs().front() == other.authority_.blobs().front() &&
         level_->mode_tables == other.level_->mode_tables;
}

}  // namespace switchback
