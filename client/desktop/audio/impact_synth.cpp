#include "client/desktop/audio/impact_synth.h"

namespace switchback::desktop::audio {
namespace {

constexpr double kAttack = 0.001;  // s
constexpr double kFoldsPerSecond = 90;

// Of a level that falls by a factor of e in `seconds`, what a sample keeps.
double decay_per_sample(double seconds) { return std::exp(-1 / (seconds * kSampleRate)); }

}  // namespace

ImpactSynth::ImpactSynth(const Impact& impact, std::uint64_t seed)
    : strength_(impact.strength),
      fold_chance_(impact.cushioned ? 0 : strength_ * kFoldsPerSecond / kSampleRate),
      random_(seed),
      crunch_(impact.cushioned ? 180 : mix(700, 2200, strength_), 0.7) {
  // A harder hit is brighter and lasts longer, and a lighter body rings higher.
  double seconds = mix(0.05, 0.18, strength_);
  decay_ = decay_per_sample(seconds);
  double pitch = std::clamp(65 * std::pow(1000 / impact.mass, 0.25), 40.0, 300.0);
  double level = 0.8;
  for (Mode& mode : modes_) {
    mode.wave.tune(pitch * random_.between(0.9, 1.1));
    mode.level = level;
    mode.decay = decay_per_sample(seconds);
    pitch *= 1.75;
    level *= impact.cushioned ? 0.25 : mix(0.5, 0.7, strength_);
    seconds *= 0.85;
  }
}

double ImpactSynth::next() {
  static const double kBurstDecay = decay_per_sample(0.012);
  envelope_ *= decay_;
  burst_ *= kBurstDecay;
  // Metal folds in jerks.
  if (random_.chance(fold_chance_)) {
    burst_ = std::max(burst_, envelope_ * random_.unit());
  }
  double sum = 0.7 * burst_ * crunch_(white_noise_sample(random_));
  for (Mode& mode : modes_) sum += (mode.level *= mode.decay) * mode.wave.advance();
  attack_ = std::min(attack_ + 1 / (kAttack * kSampleRate), 1.0);
  return strength_ * attack_ * sum;
}

}  // namespace switchback::desktop::audio
