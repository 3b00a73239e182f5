// Carries sounds to the ear at the speed of sound. Times are in seconds, on the caller's clock.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "client/desktop/audio/sounds.h"

namespace switchback::desktop::audio {

// Farther than these, in meters, nothing is heard.
inline constexpr double kVehicleAudibleRange = 500;
inline constexpr double kImpactAudibleRange = 1500;

class SoundPropagation {
 public:
  // Many times a second for each vehicle. One that is no longer emitted falls silent.
  void emit(const VehicleSound& sound, double time);
  // `time` may be past, or still to come.
  void emit(const Impact& impact, double time);

  // Each impact is in one result at most.
  AudibleSounds listen(const Listener& listener, double now);

 private:
  template <class Sound>
  struct Wavefront {
    Sound sound;
    double time = 0;  // when it set out

    // Negative while it is on its way.
    double since_arrival(const Listener& listener, double now) const {
      return now - time - distance(sound.position, listener.frame.origin) / kSpeedOfSound;
    }
  };

  std::map<VehicleId, std::deque<Wavefront<VehicleSound>>> vehicles_;  // oldest first
  std::vector<Wavefront<Impact>> impacts_;
};

}  // namespace switchback::desktop::audio
