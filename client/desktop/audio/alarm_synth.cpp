#include "client/desktop/audio/alarm_synth.h"

#include <utility>

namespace switchback::desktop::audio {
namespace {

constexpr double kDroneGain = 0.09;
constexpr double kStingGain = 0.16;
// Seconds.
constexpr double kTensionLag = 0.25;
constexpr double kStingDecay = 0.35;
constexpr double kStingAttack = 0.004;

constexpr int kTuningPeriod = 64;  // samples
// A fifth, and an octave that is a little sharp, so that it beats.
constexpr std::array kDroneRatios{1.0, 1.5, 2.03};
// Two tritones, a semitone apart.
constexpr std::array kStingPitches{587.0, 622.0, 831.0, 880.0};

}  // namespace

AlarmSynth::AlarmSynth(int stings) : stings_(stings) {
  for (std::size_t i = 0; i < chord_.size(); ++i) chord_[i].tune(kStingPitches[i]);
}

void AlarmSynth::follow(const Alarm& alarm) {
  wanted_ = alarm.tension;
  if (std::exchange(stings_, alarm.stings) >= alarm.stings) return;
  attack_ *= sting_;
  sting_ = 1;
}

double AlarmSynth::next() {
  tension_ += (wanted_ - tension_) / (kTensionLag * kSampleRate);
  sting_ -= sting_ / (kStingDecay * kSampleRate);
  attack_ = std::min(attack_ + 1 / (kStingAttack * kSampleRate), 1.0);
  if (--until_tuning_ < 0) {
    until_tuning_ = kTuningPeriod;
    for (std::size_t i = 0; i < drone_.size(); ++i)
      drone_[i].tune(kLowestPitch * (1 + tension_) * kDroneRatios[i]);
  }
  double sum = 0;
  double level = kDroneGain * tension_;
  for (Oscillator& wave : drone_) sum += std::exchange(level, level / 2) * wave.advance();
  for (Oscillator& wave : chord_) sum += kStingGain * attack_ * sting_ * wave.advance();
  return sum;
}

}  // namespace switchback::desktop::audio
