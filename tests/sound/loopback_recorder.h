// Records what OpenAL's loopback device mixes, in virtual time, and measures it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "client/desktop/audio/audio_output.h"

namespace switchback::desktop::audio {

using Samples = std::span<const float>;

class LoopbackRecorder {
 public:
  explicit LoopbackRecorder(double volume = 1)
      : LoopbackRecorder(AudioDevice::open_loopback(), volume) {}

  // Plays `heard` until the tape is `until` seconds long.
  void record(const AudibleSounds& heard, double until);
  // Asks what is heard every 2 ms, as the client does.
  void record(double seconds, const std::function<AudibleSounds(double now)>& listen);

  double now() const { return static_cast<double>(left.size()) / kSampleRate; }
  // Of the left channel.
  Samples between(double from, double to) const;

  AudioDevice& device;
  AudioOutput speakers;
  std::vector<float> left;
  std::vector<float> right;

 private:
  LoopbackRecorder(std::unique_ptr<AudioDevice> opened, double volume);
};

double rms(Samples samples);
double peak(Samples samples);
// The largest change from one sample to the next.
double steepest(Samples samples);
// The amplitude at one frequency, under a Hann window.
double amplitude_at(Samples samples, double frequency);
// The frequency with the most amplitude, in steps of 0.2%.
double strongest_between(Samples samples, double low, double high);
// The times at which the level rises over `threshold` after 0.1 s below it.
std::vector<double> onsets(Samples samples, double threshold);

}  // namespace switchback::desktop::audio
