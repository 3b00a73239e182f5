#include "client/desktop/audio/voice.h"

namespace switchback::desktop::audio {
namespace {

constexpr double kVehicleGain = 0.15;  // leaves room for a crash to stand out
constexpr double kFadeSeconds = 0.05;
constexpr std::size_t kControlPeriod = 32;  // samples between two moves of pitch and level
// Air takes about 3 dB off 4 kHz in 100 m, and its loss grows as the frequency squared.
constexpr double kAirCorner = 40'000;  // Hz at 1 m

}  // namespace

double source_level(const VehicleSound& sound) {
  const GroundSound& ground = sound.ground;
  return kVehicleGain *
         (sound.engine.level + 0.7 * (ground.squeal + ground.rumble + ground.scrape) +
          0.3 * (ground.roll + ground.wash));
}

Voice::Voice(const VehicleSound& sound, std::uint64_t seed)
    : sound_(sound), synth_(VehicleSynth{{sound.engine, seed}, {sound.ground, ~seed}}), fade_(0) {}

Voice::Voice(const Impact& impact, std::uint64_t seed)
    : sound_{.position = impact.position}, synth_(ImpactSynth(impact, seed)), fade_(1) {}

double Voice::level() const {
  const auto* impact = std::get_if<ImpactSynth>(&synth_);
  return impact != nullptr ? impact->level() : source_level(sound_);
}

void Voice::follow(const Alarm& alarm, const Listener& listener) {
  sound_ = {.position = listener.frame.origin, .velocity = listener.velocity};
  std::get<AlarmSynth>(synth_).follow(alarm);
}

void Voice::render(std::span<float> samples, double range) {
  air_absorption_.tune(kAirCorner / std::sqrt(std::max(range, 1.0)));
  auto* vehicle = std::get_if<VehicleSynth>(&synth_);
  auto* impact = std::get_if<ImpactSynth>(&synth_);
  auto* alarm = std::get_if<AlarmSynth>(&synth_);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (vehicle != nullptr && i % kControlPeriod == 0) {
      constexpr double kSeconds = static_cast<double>(kControlPeriod) / kSampleRate;
      vehicle->engine.follow(sound_.engine, kSeconds);
      vehicle->ground.follow(sound_.ground, kSeconds);
    }
    const double sample = vehicle != nullptr
                              ? kVehicleGain * (vehicle->engine.next() + vehicle->ground.next())
                          : impact != nullptr ? impact->next()
                                              : alarm->next();
    fade_ = move_toward(fade_, released_ ? 0 : 1, 1 / (kFadeSeconds * kSampleRate));
    samples[i] = static_cast<float>(smoothstep(fade_) * air_absorption_(soft_limit(sample)));
  }
  if ((impact != nullptr && impact->finished()) || (alarm != nullptr && alarm->is_silent()))
    release();
}

}  // namespace switchback::desktop::audio
