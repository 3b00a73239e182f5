#include "client/desktop/audio/sound_propagation.h"

namespace switchback::desktop::audio {
namespace {

// Seconds after its arrival for which a sound still counts.
constexpr double kVehicleHold = 0.25;
constexpr double kImpactHold = 0.6;
constexpr double kTeleportDistance = 30;   // m
constexpr std::size_t kMaxImpacts = 1024;  // on their way

}  // namespace

void SoundPropagation::emit(const VehicleSound& sound, double time) {
  auto& waves = vehicles_[sound.vehicle];
  // Waves are taken in turn, and those from before a respawn would hold up the rest.
  if (!waves.empty() && distance(waves.back().sound.position, sound.position) > kTeleportDistance)
    waves.clear();
  waves.push_back({sound, time});
}

void SoundPropagation::emit(const Impact& impact, double time) {
  if (impacts_.size() < kMaxImpacts) impacts_.push_back({impact, time});
}

AudibleSounds SoundPropagation::listen(const Listener& listener, double now) {
  AudibleSounds heard{listener};
  for (auto& [id, waves] : vehicles_) {
    const auto is_expired = [&] {
      const double late = waves[0].since_arrival(listener, now);
      return late > kVehicleHold || now - waves[0].time > kVehicleAudibleRange / kSpeedOfSound ||
             (waves.size() > 1 && waves[1].since_arrival(listener, now) >= 0);
    };
    while (!waves.empty() && is_expired()) waves.pop_front();
    if (waves.empty()) continue;
    const double late = waves[0].since_arrival(listener, now);
    if (late < 0) continue;
    VehicleSound& sound = heard.vehicles.emplace_back(waves[0].sound);
    sound.position += sound.velocity * late;
  }
  std::erase_if(vehicles_, [](const auto& each) { return each.second.empty(); });

  std::erase_if(impacts_, [&](const Wavefront<Impact>& wave) {
    const double late = wave.since_arrival(listener, now);
    if (late >= 0 && late <= kImpactHold) heard.impacts.push_back(wave.sound);
    return late >= 0 || now - wave.time > kImpactAudibleRange / kSpeedOfSound;
  });
  return heard;
}

}  // namespace switchback::desktop::audio
