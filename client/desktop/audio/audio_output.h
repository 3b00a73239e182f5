// Streams voices to OpenAL, which pans them, shifts their pitch, fades them with distance and
// mixes.
#pragma once

#include <memory>
#include <vector>

#include "client/desktop/audio/audio_device.h"
#include "client/desktop/audio/voice_pool.h"

namespace switchback::desktop::audio {

class AudioOutput {
 public:
  // With no device it does nothing. `volume` multiplies the amplitude, from 0 to 1.
  AudioOutput(std::unique_ptr<AudioDevice> device, double volume);
  ~AudioOutput();

  // Call it every few milliseconds: a voice has only 64 ms queued.
  void play(const AudibleSounds& heard);

  void toggle_mute() { muted_ = !muted_; }
  bool muted() const { return muted_; }
  const VoicePool& voices() const { return voices_; }

 private:
  class Stream;

  void play_alarm(const AudibleSounds& heard);

  std::unique_ptr<AudioDevice> device_;
  std::vector<std::unique_ptr<Stream>> streams_;  // one for each slot, and then the alarm's
  VoicePool voices_;
  std::optional<Voice> alarm_;
  int stings_ = 0;  // that have been played
  Random seeds_{1};
  double volume_;
  bool muted_ = false;
};

}  // namespace switchback::desktop::audio
