// Makes the sound of an engine, a motor, a rotor or fans: a train of pulses, and the air they move.
#pragma once

#include "client/desktop/audio/dsp.h"
#include "client/desktop/audio/sounds.h"

namespace switchback::desktop::audio {

class EngineSynth {
 public:
  EngineSynth(const EngineSound& sound, std::uint64_t seed);

  // Moves toward `sound`, as far as it gets in `seconds`.
  void follow(const EngineSound& sound, double seconds);
  double next();

 private:
  struct Timbre;
  static const Timbre& timbre_of(EngineType type);

  EngineSound sound_;
  const Timbre* timbre_;
  Random random_;
  Oscillator pulse_;
  Oscillator whine_;
  BandPass pipe_;
  NoiseBand air_;
  double ratio_ = 0;  // of each harmonic to the one below
  double scale_ = 0;  // that gives the pulses a power of 1
  int cylinder_ = 0;
  double pulse_strength_ = 1;
};

}  // namespace switchback::desktop::audio
