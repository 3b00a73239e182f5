// Makes the sound of tires, tracks, water and scraping metal.
#pragma once

#include "client/desktop/audio/dsp.h"
#include "client/desktop/audio/sounds.h"

namespace switchback::desktop::audio {

class GroundSynth {
 public:
  GroundSynth(const GroundSound& sound, std::uint64_t seed) : sound_(sound), random_(seed) {}

  // Moves toward `sound`, as far as it gets in `seconds`.
  void follow(const GroundSound& sound, double seconds);
  double next();

 private:
  GroundSound sound_;
  Random random_;
  NoiseBand tread_{750, 1};
  NoiseBand ground_{90, 0.8};
  NoiseBand water_{1600, 0.7};
  NoiseBand metal_{2700, 3};
  BandPass stones_{1900, 1.5};
  Oscillator squeal_;
  double waver_ = 0;  // wanders about 0, by about 1
};

}  // namespace switchback::desktop::audio
