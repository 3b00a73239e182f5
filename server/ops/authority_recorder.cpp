#include "server/ops/authority_recorder.h"

#include <utility>

#include "common/program/version.h"

namespace switchback {

AuthorityRecorder::AuthorityRecorder(const std::string& path, const Authority& authority,
                                     bool paced)
    : authority_(authority),
      recorder_(path, {product_version(), kPhysicsVersion, authority.world().tick_rate()},
                authority.blobs().front(), paced) {
  add_new_models();
  name_drivers();
  recorder_.add_tick(authority.world().state());
}

void AuthorityRecorder::add_tick() {
  add_new_models();
  // As often as the file stores a state.
  if (authority_.world().tick() % (authority_.world().tick_rate() / 10) == 0) name_drivers();
  const TickRecord& tick = authority_.last_tick();
  recorder_.add_tick(authority_.world().state(), tick.commands, tick.inputs,
                     authority_.value_changes());
}

void AuthorityRecorder::name_drivers() {
  std::vector<RecordedDriver> drivers;
  for (const RosterEntry& entry : authority_.roster()) {
    if (entry.vehicle != kNoVehicle) drivers.push_back({entry.vehicle, entry.name});
  }
  recorder_.set_drivers(std::move(drivers));
}

void AuthorityRecorder::add_new_models() {
  for (const Bytes& blob : authority_.blobs().subspan(blobs_recorded_)) recorder_.add_model(blob);
  blobs_recorded_ = authority_.blobs().size();
}

}  // namespace switchback
