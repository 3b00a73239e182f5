#include "client/desktop/audio/voice_pool.h"

namespace switchback::desktop::audio {
namespace {

// A vehicle takes another's voice only when it is this much louder, so two do not keep trading it.
constexpr double kHysteresis = 1.4;
constexpr double kInaudible = 5e-4;
constexpr double kCrestFactor = 3;  // a voice's peaks, over its level
constexpr double kCeiling = 0.9;

template <class Sound>
struct Candidate {
  double loudness = 0;
  Voice* voice = nullptr;  // if it has one
  const Sound* sound = nullptr;
};

double loudness(double level, const Vec3& position, const Listener& listener) {
  return level * kFullLevelRange /
         std::max(distance(position, listener.frame.origin), kFullLevelRange);
}

template <class Sound>
void keep_loudest(std::vector<Candidate<Sound>> candidates, std::size_t count, VoicePool& voices,
                  Random& seeds) {
  std::ranges::sort(candidates, std::greater{}, &Candidate<Sound>::loudness);
  for (std::size_t rank = 0; rank < candidates.size(); ++rank) {
    const Candidate<Sound>& each = candidates[rank];
    const bool chosen = rank < count && each.loudness > kInaudible;
    if (each.voice != nullptr && !chosen) each.voice->release();
    if (each.voice != nullptr || !chosen) continue;
    const auto slot = std::ranges::find_if(voices, [](const auto& voice) { return !voice; });
    if (slot != voices.end()) slot->emplace(*each.sound, seeds.bits());
  }
}

}  // namespace

void assign_voices(VoicePool& voices, const AudibleSounds& heard, Random& seeds) {
  std::vector<Candidate<VehicleSound>> vehicles;
  std::vector<Candidate<Impact>> impacts;
  vehicles.reserve(heard.vehicles.size());
  impacts.reserve(heard.impacts.size() + kImpactVoices);
  for (const VehicleSound& sound : heard.vehicles) {
    vehicles.push_back(
        {loudness(source_level(sound), sound.position, heard.listener), nullptr, &sound});
  }
  for (const Impact& impact : heard.impacts) {
    impacts.push_back(
        {loudness(impact.strength, impact.position, heard.listener), nullptr, &impact});
  }
  for (std::optional<Voice>& voice : voices) {
    if (!voice || voice->released()) continue;
    if (voice->vehicle() == kNoVehicle) {
      impacts.push_back({loudness(voice->level(), voice->position(), heard.listener), &*voice});
      continue;
    }
    const auto own = std::ranges::find(vehicles, voice->vehicle(),
                                       [](const auto& each) { return each.sound->vehicle; });
    if (own == vehicles.end()) {
      voice->release();
      continue;
    }
    voice->follow(*own->sound);
    own->voice = &*voice;
    own->loudness *= kHysteresis;
  }
  // An impact that finds no slot is lost, and a vehicle only waits.
  keep_loudest(std::move(impacts), kImpactVoices, voices, seeds);
  keep_loudest(std::move(vehicles), kVehicleVoices, voices, seeds);
}

double headroom(const VoicePool& voices, const Listener& listener) {
  // Thuds start in step, so their peaks add. Engines are unrelated, so their powers do.
  double impacts = 0;
  double power = 0;
  for (const std::optional<Voice>& voice : voices) {
    if (!voice) continue;
    const double peak = kCrestFactor * voice->level();
    if (voice->vehicle() == kNoVehicle) {
      impacts += loudness(soft_limit(peak), voice->position(), listener);
    } else {
      power += square(loudness(peak, voice->position(), listener));
    }
  }
  return 1 / std::max(1.0, (impacts + std::sqrt(power)) / kCeiling);
}

}  // namespace switchback::desktop::audio
