// Makes the alarm of the HUD's gauges: a drone that rises with the tension, and a sting on an
// alert.
#pragma once

#include <array>

#include "client/desktop/audio/dsp.h"
#include "client/desktop/audio/sounds.h"

namespace switchback::desktop::audio {

class AlarmSynth {
 public:
  static constexpr double kLowestPitch = 110;  // Hz, from which it rises by an octave

  // `stings` is the count that has been played already.
  explicit AlarmSynth(int stings);

  void follow(const Alarm& alarm);
  double next();
  bool is_silent() const { return wanted_ == 0 && tension_ + sting_ < 1e-3; }

 private:
  std::array<Oscillator, 3> drone_;
  std::array<Oscillator, 4> chord_;
  int stings_;
  double wanted_ = 0;
  double tension_ = 0;
  double sting_ = 0;
  double attack_ = 0;     // rises to 1
  int until_tuning_ = 0;  // samples
};

}  // namespace switchback::desktop::audio
