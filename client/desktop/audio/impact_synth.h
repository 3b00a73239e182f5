// Makes the sound of one impact: a thud, panels that ring, and a crunch.
#pragma once

#include <array>

#include "client/desktop/audio/dsp.h"
#include "client/desktop/audio/sounds.h"

namespace switchback::desktop::audio {

class ImpactSynth {
 public:
  ImpactSynth(const Impact& impact, std::uint64_t seed);

  double next();
  // Falls from the impact's strength toward 0.
  double level() const { return strength_ * envelope_; }
  bool finished() const { return envelope_ < 1e-3; }

 private:
  struct Mode {
    Oscillator wave;
    double level = 0;
    double decay = 0;  // multiplies the level at each sample
  };

  double strength_;
  double fold_chance_;  // in each sample
  Random random_;
  NoiseBand crunch_;
  std::array<Mode, 7> modes_;
  double envelope_ = 1;  // of the slowest mode
  double decay_ = 0;     // of that envelope
  double burst_ = 1;     // the level of the noise
  double attack_ = 0;    // rises to 1
};

}  // namespace switchback::desktop::audio
