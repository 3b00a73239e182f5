// Streams voices to OpenAL, which pans them, shifts their pitch, fades them with distance and
// mixes.
#pragma once

#include <memory>
#include <vector>

#include "client/desktop/audio/casting.h"
#include "client/desktop/audio/device.h"

namespace switchback::desktop::audio {

class Speakers {
 public:
  // With no device it does nothing. `volume` multiplies the amplitude, from 0 to 1.
  Speakers(std::unique_ptr<Device> device, double volume);
  ~Speakers();

  // Call it every few milliseconds: a voice has only 64 ms queued.
  void play(const Heard& heard);

  void toggle_mute() { muted_ = !muted_; }
  bool muted() const { return muted_; }
  const Cast& cast() const { return cast_; }

 private:
  class Stream;

  void play_alarm(const Heard& heard);

  std::unique_ptr<Device> device_;
  std::vector<std::unique_ptr<Stream>> streams_;  // one for each slot, and then the alarm's
  Cast cast_;
  std::optional<Voice> alarm_;
  int stings_ = 0;  // that have been played
  Random seeds_{1};
  double volume_;
  bool muted_ = false;
};

}  // namespace switchback::desktop::audio
