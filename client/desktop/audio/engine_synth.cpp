#include "client/desktop/audio/engine_synth.h"

#include <array>

namespace switchback::desktop::audio {
namespace {

constexpr double kLevelLag = 0.04;  // s
constexpr double kMaxPitch = 4000;
// No two cylinders are alike, which puts a growl between the harmonics of the firings.
constexpr std::array kCylinderBias{1.0, -0.6, 0.3, -0.9, 0.7, -0.2, -0.7, 0.4};

}  // namespace

struct EngineSynth::Timbre {
  // Hz over which the harmonics fall by a factor of e, with no load and with all.
  double dull = 0;
  double bright = 0;
  double tone = 0;
  double uneven = 0;  // how much pulses differ
  double pipe_pitch = 0;
  double pipe = 0;  // a resonance that keeps its pitch
  double air_pitch = 0;
  double puff = 0;  // noise with each pulse
  double rush = 0;  // and steady noise
  double whine_ratio = 0;
  double whine = 0;  // of gears or a turbine, at that multiple of the pitch
};

const EngineSynth::Timbre& EngineSynth::timbre_of(EngineType type) {
  // clang-format off
  static constexpr auto kTimbres = std::to_array<Timbre>({
      // dull bright tone uneven   pipe       air   puff  rush   whine
      {170,   480,  0.85, 0.25,  620, 0.8,  1500, 0.45, 0.03,  0,    0},     // combustion
      {110,   330,  0.85, 0.4,   340, 0.8,  600,  0.6,  0.1,   0,    0},     // marine
      {350,   800,  0.7,  0,     900, 0,    3000, 0,    0.04,  0.25, 0.5},   // electric
      {70,    170,  0.7,  0.08,  160, 0.6,  550,  1.6,  0.2,   190,  0.05},  // rotor
      {220,   450,  0.6,  0.06,  800, 0.3,  900,  0.3,  0.5,   7.3,  0.06},  // fans
  });
  // clang-format on
  return kTimbres[static_cast<std::size_t>(type)];
}

EngineSynth::EngineSynth(const EngineSound& sound, std::uint64_t seed)
    : sound_(sound),
      timbre_(&timbre_of(sound.type)),
      random_(seed),
      // Random phases, or identical cars on a starting grid would fire in step.
      pulse_(random_.between(0, 2 * kPi)),
      whine_(random_.between(0, 2 * kPi)),
      pipe_(timbre_->pipe_pitch, 2.5),
      air_(timbre_->air_pitch, 0.8) {}

void EngineSynth::follow(const EngineSound& sound, double seconds) {
  // Another type has another timbre, and takes over once this one has faded.
  const bool same_type = sound.type == sound_.type;
  if (!same_type && sound_.level < 1e-3) {
    *this = EngineSynth(sound, random_.bits());
    sound_.level = 0;
  }
  sound_.level = mix(sound_.level, same_type ? sound.level : 0, saturate(seconds / kLevelLag));
  if (same_type && sound.level > 0) {
    sound_.cylinders = sound.cylinders;
    sound_.pitch = mix(sound_.pitch, sound.pitch, saturate(seconds / sound.lag));
    sound_.load = mix(sound_.load, sound.load, saturate(seconds / sound.lag));
  }
  const double pitch = std::clamp(sound_.pitch, 2.0, kMaxPitch);
  pulse_.tune(pitch);
  whine_.tune(std::min(pitch * timbre_->whine_ratio, 2 * kMaxPitch));
  ratio_ = std::exp(-pitch / mix(timbre_->dull, timbre_->bright, sound_.load));
  scale_ = std::sqrt(2 * (1 - square(ratio_)));
}

double EngineSynth::next() {
  const Timbre& timbre = *timbre_;
  const double before = pulse_.sin();
  // Halfway between two pulses the wave is at 0, so its strength can change with no click.
  if (pulse_.advance() < 0 && before >= 0) {
    cylinder_ = (cylinder_ + 1) % sound_.cylinders;
    const double bias = kCylinderBias[static_cast<std::size_t>(cylinder_) % kCylinderBias.size()];
    pulse_strength_ = 1 + timbre.uneven * (bias + 0.3 * white_noise_sample(random_));
  }
  // The sum of r^(k-1) sin kθ over all k is sin θ / (1 - 2r cos θ + r²): every harmonic at once,
  // and too little above the sample rate's reach to alias.
  const double peak = 1 / (1 - 2 * ratio_ * pulse_.cos() + square(ratio_));
  const double pulses = pulse_strength_ * scale_ * pulse_.sin() * peak;
  const double gate = (1 - ratio_) * std::sqrt(peak);  // 1 at a pulse
  const double noise = timbre.puff * gate * mix(0.5, 1, sound_.load) + timbre.rush;
  return sound_.level *
         (timbre.tone * pulses + timbre.pipe * pipe_(pulses) +
          noise * air_(white_noise_sample(random_)) + timbre.whine * whine_.advance());
}

}  // namespace switchback::desktop::audio
