// Gives a few voices to the loudest sounds, so that the cost has a bound however many there are.
#pragma once

#include <array>
#include <optional>

#include "client/desktop/audio/voice.h"

namespace switchback::desktop::audio {

inline constexpr std::size_t kVehicleVoices = 12;
inline constexpr std::size_t kImpactVoices = 8;
// The rest are for voices that are fading out.
inline constexpr std::size_t kVoiceSlots = 32;

// A voice keeps its slot until whoever plays it has played its end, and empties the slot.
using VoicePool = std::array<std::optional<Voice>, kVoiceSlots>;

// Updates the voices of vehicles, releases those that louder sounds displace, and starts new ones.
void assign_voices(VoicePool& voices, const AudibleSounds& heard, Random& seeds);

// What the mix is multiplied by so that its peaks fit: 1, unless much is loud at once.
double headroom(const VoicePool& voices, const Listener& listener);

}  // namespace switchback::desktop::audio
