// The filters and oscillators that sounds are made of. Frequencies are in Hz.
#pragma once

#include "common/core/assert.h"
#include "common/core/random.h"
#include "common/core/scalar.h"

namespace switchback::desktop::audio {

inline constexpr int kSampleRate = 48'000;

// In radians a sample.
constexpr double phase_step(double frequency) { return 2 * kPi * frequency / kSampleRate; }

// With a mean of 0 and a power of 1.
constexpr double white_noise_sample(Random& random) {
  return random.between(-1, 1) * std::numbers::sqrt3;
}

// Bends a signal into [-1, 1], and leaves a small one as it is.
inline double soft_limit(double x) { return x / std::sqrt(1 + x * x); }

class LowPass {
 public:
  explicit LowPass(double corner) { tune(corner); }
  void tune(double corner) { share_ = 1 - std::exp(-phase_step(corner)); }
  double operator()(double x) { return value_ += share_ * (x - value_); }

 private:
  double share_ = 1;
  double value_ = 0;
};

// A state-variable filter with a gain of 1 at its center. It is unstable at high frequencies.
class BandPass {
 public:
  BandPass(double center, double quality)
      : rate_(2 * std::sin(phase_step(center) / 2)), damping_(1 / quality) {
    SB_ASSERT(center < 5000);
  }

  double operator()(double x) {
    low_ += rate_ * band_;
    band_ += rate_ * (x - low_ - damping_ * band_);
    return damping_ * band_;
  }
  // The root mean square that it makes of `white_noise_sample`.
  double noise_level() const { return std::sqrt(rate_ * damping_ / 2); }

 private:
  double rate_;
  double damping_;
  double low_ = 0;
  double band_ = 0;
};

// Noise about one frequency, with a power near 1. It falls by 12 dB an octave above that.
class NoiseBand {
 public:
  NoiseBand(double center, double quality)
      : band_(center, quality), top_(2 * center), gain_(1.2 / band_.noise_level()) {}
  double operator()(double white_noise) { return gain_ * top_(band_(white_noise)); }

 private:
  BandPass band_;
  LowPass top_;
  double gain_;
};

// A point that circles, so that a sample takes no trigonometry and a new pitch makes no jump.
class Oscillator {
 public:
  Oscillator() = default;
  explicit Oscillator(double phase) : cos_(std::cos(phase)), sin_(std::sin(phase)) {}

  void tune(double frequency) {
    step_cos_ = std::cos(phase_step(frequency));
    step_sin_ = std::sin(phase_step(frequency));
  }
  // Returns the sine.
  double advance() {
    const double next_cos = cos_ * step_cos_ - sin_ * step_sin_;
    sin_ = sin_ * step_cos_ + cos_ * step_sin_;
    cos_ = next_cos;
    return sin_;
  }
  double sin() const { return sin_; }
  double cos() const { return cos_; }

 private:
  double cos_ = 1;
  double sin_ = 0;
  double step_cos_ = 1;
  double step_sin_ = 0;
};

}  // namespace switchback::desktop::audio
