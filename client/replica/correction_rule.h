// Moves a body toward where the server's state puts it: by nothing, by a blend or by a teleport.
#pragma once

#include "client/replica/settings.h"
#include "client/replica/view.h"
#include "common/vehicle/body_state.h"

namespace switchback {

// What one tick's correction passes to the next.
struct BlendState {
  bool active = false;    // a blend runs until it lands exactly on the target
  double stuck_time = 0;  // seconds for which the error has been over the stuck distance
};

struct Correction {
  BodyState body;
  CorrectionBand band = CorrectionBand::kIgnore;
  BlendState blend;
  // Meters in this tick: the larger of the error that is closed, and the shift of the body together
  // with what the change of velocity adds to its next step.
  double moved = 0;
};

// Meters of error beyond which a body at `speed` is teleported.
double teleport_gap(const CorrectionSettings& settings, double speed);
CorrectionBand classify(const BodyState& local, const BodyState& target,
                        const CorrectionSettings& settings);

// One tick's worth, which lasts `seconds`. It is in the band `min_band` or a worse one.
Correction correct(const BodyState& local, const BodyState& target, const BlendState& blend,
                   const CorrectionSettings& settings, double seconds,
                   CorrectionBand min_band = CorrectionBand::kIgnore);

}  // namespace switchback
