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

MatchSettings in_mode(MatchSettings settings, ModeName mode) {
  settings.mode = mode;
  return settings;
}

}  // namespace

Playfield::Playfield(Transport& transport, const ServerOptions& options, const PlayfieldPlan& plan)
    : plan_(plan),
      level_(load_prepared(plan)),
      garage_(options.vehicles, *level_),
      authority_(transport, level_, garage_.offers(), options.authority),
      match_(authority_, in_mode(options.match, plan.mode)) {}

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
