// What another driver most likely does in the ticks since the server last said.
#pragma once

#include "client/replica/settings.h"
#include "common/core/tick.h"
#include "proto/state/upcoming_controls.h"

namespace switchback {

class InputGuess {
 public:
  // Takes the controls of a sample. Returns whether that changes the guess by more than the
  // sample's own controls show, so that the ticks since then must be run again.
  bool observe(Tick tick, const Input& controls, const UpcomingControls& upcoming, int tick_rate);
  Input at(Tick tick, const PredictionSettings& settings, int tick_rate) const;

 private:
  Input controls_;
  UpcomingControls upcoming_;
  Tick tick_ = -1;
  double usual_steer_ = 0;  // the recent mean
};

}  // namespace switchback
