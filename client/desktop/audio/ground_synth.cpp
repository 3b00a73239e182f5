#include "client/desktop/audio/ground_synth.h"

namespace switchback::desktop::audio {

void GroundSynth::follow(const GroundSound& sound, double seconds) {
  constexpr double kLag = 0.05;        // s
  constexpr double kWaverTime = 0.03;  // s
  for (const auto part : {&GroundSound::roll, &GroundSound::squeal, &GroundSound::rumble,
                          &GroundSound::wash, &GroundSound::scrape}) {
    sound_.*part = mix(sound_.*part, sound.*part, saturate(seconds / kLag));
  }
  const double share = saturate(seconds / kWaverTime);
  waver_ += std::sqrt(2 * share) * white_noise_sample(random_) - share * waver_;
  // Tread blocks stick and slip about a thousand times a second, and more slowly in a full slide.
  squeal_.tune(mix(1080, 900, sound_.squeal) * (1 + 0.025 * waver_));
}

double GroundSynth::next() {
  constexpr double kStonesPerSecond = 250;
  const double noise = white_noise_sample(random_);
  const double flutter = 1 + 0.2 * waver_;
  const double sine = squeal_.advance();
  // With its second and third harmonics.
  const double squeal = sine * (1 + 0.8 * squeal_.cos() + 0.15 * (3 - 4 * sine * sine));
  const bool stone = random_.chance(sound_.rumble * kStonesPerSecond / kSampleRate);
  return (0.2 * sound_.roll + 0.2 * sound_.squeal) * tread_(noise) +
         0.9 * sound_.squeal * flutter * squeal +
         sound_.rumble * (0.65 * ground_(noise) + stones_(stone ? 5 * noise : 0)) +
         0.3 * sound_.wash * flutter * water_(noise) +
         0.5 * sound_.scrape * flutter * metal_(noise);
}

}  // namespace switchback::desktop::audio
