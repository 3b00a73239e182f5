#include "server/ops/run_recorder.h"

#include "common/core/version.h"

namespace switchback {

RunRecorder::RunRecorder(const std::string& path, const Authority& authority, bool paced)
    : authority_(authority),
      recorder_(path, {product_version(), kPhysicsVersion, authority.world().tick_rate()},
                authority.blobs().front(), paced) {
  add_new_models();
  recorder_.add_tick(authority.world().state());
}

void RunRecorder::add_tick() {
  add_new_models();
  const TickRecord& tick = authority_.last_tick();
  recorder_.add_tick(authority_.world().state(), tick.commands, tick.inputs);
}

void RunRecorder::add_new_models() {
  for (const Bytes& blob : authority_.blobs().subspan(blobs_recorded_)) recorder_.add_model(blob);
  blobs_recorded_ = authority_.blobs().size();
}

}  // namespace switchback
