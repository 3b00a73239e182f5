// The inputs are written field by field, not tick by tick, so a field that holds still costs a few
// bits however many inputs the packet repeats, and those after the last one in use cost none.
#include "proto/state/input_packet.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <limits>
#include <span>

namespace switchback {
namespace {

constexpr int kRepeatsOrder = 3;
constexpr int kFieldCountOrder = 2;
constexpr std::size_t kMaxFields = 64;
constexpr int kFirstValueOrder = 7;
constexpr std::uint64_t kMaxChangeOrder = 15;
constexpr int kPressesBits = 8;
constexpr std::uint8_t kAllAcked = (1 << SnapshotAcks::kSpan) - 1;

// Calls `visit(index, field)` for each field of `input`, and returns their count.
template <class Visit>
constexpr std::size_t for_each_field(Input& input, Visit visit) {
  std::size_t index = 0;
  auto archive = [&](const auto&... fields) {
    static_assert(sizeof...(fields) <= kMaxFields);
    (visit(index++, fields), ...);
  };
  input.serialize(archive);
  return index;
}

// One field of each of a packet's inputs, in the steps of its rule.
using Column = std::array<std::int64_t, kMaxRepeatedInputs>;
using Columns = std::array<Column, kMaxFields>;

template <class T>
std::int64_t to_steps(const Field<T>& field) {
  if constexpr (std::floating_point<T>) return std::llround(field.value / field.rule.step);
  return static_cast<std::int64_t>(field.value);
}

// Returns whether the value is in range.
template <class T>
bool set_steps(const Field<T>& field, std::int64_t steps) {
  const double value = static_cast<double>(steps) * (std::floating_point<T> ? field.rule.step : 1);
  if (value < std::max<double>(field.rule.min, std::numeric_limits<T>::lowest())) return false;
  if (value > std::min<double>(field.rule.max, std::numeric_limits<T>::max())) return false;
  field.value = static_cast<T>(value);
  return true;
}

void write_column(BitWriter& bits, std::span<const std::int64_t> values) {
  bits.write_bool(values[0] != 0);
  if (values[0] != 0) bits.write_unsigned(zigzag(values[0]) - 1, kFirstValueOrder);
  std::uint64_t total = 0;
  for (std::size_t i = 1; i < values.size(); ++i) total += zigzag(values[i] - values[i - 1]);
  bits.write_bool(total != 0);
  if (total == 0) return;
  const auto order =
      std::min<std::uint64_t>(std::bit_width(total / values.size() / 2), kMaxChangeOrder);
  bits.write_unsigned(order, 0);
  for (std::size_t i = 1; i < values.size(); ++i) {
    bits.write_signed(values[i] - values[i - 1], static_cast<int>(order));
  }
}

// Returns whether the field changes. If not, only the first value is set.
bool read_column(BitReader& bits, std::span<std::int64_t> values) {
  // Far outside any field's range, and small enough that no sum overflows.
  constexpr std::uint64_t kLimit = std::uint64_t{1} << 40;
  const auto read = [&](int order) { return std::min(bits.read_unsigned(order), kLimit); };
  values[0] = bits.read_bool() ? unzigzag(read(kFirstValueOrder) + 1) : 0;
  if (!bits.read_bool()) return false;
  const std::uint64_t order = bits.read_unsigned();
  if (order > kMaxChangeOrder) {
    bits.fail();
    return false;
  }
  for (std::size_t i = 1; i < values.size(); ++i)
    values[i] = values[i - 1] + unzigzag(read(static_cast<int>(order)));
  return true;
}

// Most fields hold still, so each input starts as a copy of the first.
[[gnu::flatten]] void read_inputs(BitReader& bits, std::size_t count, InputPacket& packet) {
  Columns columns;
  std::uint64_t changing = 0;
  const std::uint64_t used = bits.read_unsigned(kFieldCountOrder);
  Input input;
  const std::size_t known = for_each_field(input, [&](std::size_t index, const auto& field) {
    if (index >= used) return;
    if (read_column(bits, {columns[index].data(), count})) changing |= std::uint64_t{1} << index;
    if (!set_steps(field, columns[index][0])) bits.fail();
  });
  if (used > known) bits.fail();
  packet.inputs.push_back(input);
  for (std::size_t row = 1; row < count; ++row) {
    for_each_field(packet.inputs.emplace_back(input), [&](std::size_t index, const auto& field) {
      if ((changing >> index & 1) != 0 && !set_steps(field, columns[index][row])) bits.fail();
    });
  }
}

}  // namespace

void write_input_packet(BitWriter& bits, const InputPacket& packet) {
  const std::size_t count = packet.inputs.size();
  SB_ASSERT(count > 0);
  bits.write_bits(static_cast<std::uint64_t>(packet.tick), kInputCounterBits);
  bits.write_bits(static_cast<std::uint64_t>(packet.acks.newest), kInputCounterBits);
  bits.write_bool(packet.acks.mask == kAllAcked);
  if (packet.acks.mask != kAllAcked) bits.write_bits(packet.acks.mask, SnapshotAcks::kSpan);
  write_prediction_hash(bits, packet.predicted);
  bits.write_unsigned(count - 1, kRepeatsOrder);

  Columns columns;
  std::size_t used = 0;
  for (std::size_t row = 0; row < count; ++row) {
    Input input = packet.inputs[row];
    for_each_field(input, [&](std::size_t index, const auto& field) {
      columns[index][row] = to_steps(field);
      if (columns[index][row] != 0) used = std::max(used, index + 1);
    });
  }
  bits.write_unsigned(used, kFieldCountOrder);
  for (std::size_t i = 0; i < used; ++i) write_column(bits, {columns[i].data(), count});
  const bool has_presses = packet.presses != ButtonPresses{};
  bits.write_bool(has_presses);
  if (!has_presses) return;
  for (const Presses presses : packet.presses) bits.write_bits(presses, kPressesBits);
}

std::optional<InputPacket> read_input_packet(ByteView bytes, Tick tick, Sequence sequence) {
  BitReader bits(bytes);
  std::optional<InputPacket> packet(std::in_place);
  packet->tick = unwrap(bits.read_bits(kInputCounterBits), kInputCounterBits, tick);
  packet->acks.newest = unwrap(bits.read_bits(kInputCounterBits), kInputCounterBits, sequence);
  packet->acks.mask =
      bits.read_bool() ? kAllAcked : static_cast<std::uint8_t>(bits.read_bits(SnapshotAcks::kSpan));
  packet->predicted = read_prediction_hash(bits);
  const std::uint64_t repeats = bits.read_unsigned(kRepeatsOrder);
  if (repeats >= kMaxRepeatedInputs) return std::nullopt;
  read_inputs(bits, repeats + 1, *packet);
  if (bits.read_bool()) {
    for (Presses& presses : packet->presses)
      presses = static_cast<Presses>(bits.read_bits(kPressesBits));
  }
  if (!bits.finished()) packet.reset();
  return packet;
}

}  // namespace switchback
