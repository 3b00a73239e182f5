// One sound at one place, as a stream of samples that starts and ends without a click.
#pragma once

#include <span>
#include <variant>

#include "client/desktop/audio/alarm_synth.h"
#include "client/desktop/audio/engine_synth.h"
#include "client/desktop/audio/ground_synth.h"
#include "client/desktop/audio/impact_synth.h"

namespace switchback::desktop::audio {

// Before distance, in the unit of samples.
double source_level(const VehicleSound& sound);

class Voice {
 public:
  Voice(const VehicleSound& sound, std::uint64_t seed);
  Voice(const Impact& impact, std::uint64_t seed);
  explicit Voice(const AlarmSynth& alarm) : synth_(alarm), fade_(1) {}

  // None for an impact.
  VehicleId vehicle() const { return sound_.vehicle; }
  const Vec3& position() const { return sound_.position; }
  const Vec3& velocity() const { return sound_.velocity; }
  double level() const;

  void follow(const VehicleSound& sound) { sound_ = sound; }
  // An alarm is always at the ear.
  void follow(const Alarm& alarm, const Listener& listener);
  // After a gap in the stream.
  void fade_in() { fade_ = 0; }
  // Fades out, and then it is finished.
  void release() { released_ = true; }
  bool released() const { return released_; }
  bool finished() const { return released_ && fade_ == 0; }

  // The next samples, each in [-1, 1], dulled by `range` meters of air.
  void render(std::span<float> samples, double range);

 private:
  struct VehicleSynth {
    EngineSynth engine;
    GroundSynth ground;
  };

  VehicleSound sound_;
  std::variant<VehicleSynth, ImpactSynth, AlarmSynth> synth_;
  LowPass air_absorption_{kSampleRate};
  double fade_;
  bool released_ = false;
};

}  // namespace switchback::desktop::audio
