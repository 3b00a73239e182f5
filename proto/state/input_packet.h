// What a client sends on every tick: its latest inputs, and which snapshots it has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/core/assert.h"
#include "common/core/bytes.h"
#include "common/core/inline_vector.h"
#include "common/core/tick.h"
#include "common/vehicle/input.h"
#include "proto/archive/bit_stream.h"
#include "proto/state/counters.h"
#include "proto/state/prediction_hash.h"

namespace switchback {

inline constexpr std::size_t kMaxRepeatedInputs = 32;
// A packet sends this many of the low bits of its tick and of its acknowledgment.
inline constexpr int kInputCounterBits = 12;

// A gunner's buttons are levels in an `Input`, so a tap is lost if its ticks arrive late or never.
// Their presses are therefore counted beside the inputs, and the server makes up those it missed.
inline constexpr std::array kGunnerButtons{&Input::fire, &Input::grip, &Input::next_arm,
                                           &Input::turn_load};
using ButtonPresses = std::array<Presses, kGunnerButtons.size()>;

// With one more for each button that goes down between two inputs.
inline ButtonPresses count_presses(ButtonPresses presses, const Input& before, const Input& after) {
  for (std::size_t i = 0; i < presses.size(); ++i) {
    if (after.*kGunnerButtons[i] && !(before.*kGunnerButtons[i])) ++presses[i];
  }
  return presses;
}

struct CountedInput {
  Input input;
  ButtonPresses presses{};  // up to and with this input
};

struct SnapshotAcks {
  static constexpr int kSpan = 4;
  Sequence newest = 0;
  std::uint8_t mask = 0;  // bit n is set if the client has snapshot `newest` - n

  void add(Sequence sequence) {
    SB_ASSERT(mask == 0 || sequence > newest);
    const Sequence ahead = sequence - newest;
    mask = static_cast<std::uint8_t>(ahead < kSpan && mask != 0 ? low_bits(mask << ahead | 1, kSpan)
                                                                : 1);
    newest = sequence;
  }
  bool operator==(const SnapshotAcks&) const = default;
};

struct InputPacket {
  SnapshotAcks acks;
  Tick tick = 0;  // that the last input leads to
  // For consecutive ticks, each `quantized`.
  InlineVector<Input, kMaxRepeatedInputs> inputs;
  ButtonPresses presses{};                  // up to and with the first input
  std::optional<PredictionHash> predicted;  // of the client's own vehicle at `tick`

  bool operator==(const InputPacket&) const = default;
};

void write_input_packet(BitWriter& bits, const InputPacket& packet);

// `tick` and `sequence` are the server's own, near which the packet's counters lie. Nothing if the
// packet is malformed or any value is out of range; the format cannot express a NaN.
std::optional<InputPacket> read_input_packet(ByteView bytes, Tick tick, Sequence sequence);

}  // namespace switchback
