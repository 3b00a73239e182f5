#include "proto/state/snapshot.h"

#include <algorithm>
#include <cmath>

#include "proto/archive/bit_archive.h"

namespace switchback {
namespace {

constexpr int kSequenceBits = 16;
constexpr int kTickBits = 32;
constexpr int kAgeBits = 6;
constexpr int kIndexBits = 6;
constexpr int kTimingOrder = 6;
constexpr double kSlackSteps = 16;           // to a tick
constexpr std::int64_t kMaxLead = 1 << 20;   // bounds each number of the timing
constexpr std::size_t kMaxExactSize = 4096;  // bytes
constexpr std::size_t kExactMargin = 32;     // bytes
static_assert(kBaselineSpan == 1 << kAgeBits && kMaxUpdates == 1U << kIndexBits);

std::uint8_t byte_at(ByteView bytes, std::size_t index) {
  return index < bytes.size() ? bytes[index] : 0;
}

bool has_unit_orientation(const VehicleState& vehicle) {
  const Quat& q = vehicle.body.orientation;
  return std::abs(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z - 1) < 1e-3;
}

}  // namespace

void encode_exact_part(const ExactPart& part, BitWriter& bits, Bytes& into) {
  bits.clear();
  write_value(bits, part);
  // Its size varies by a few bytes from tick to tick.
  if (into.capacity() < bits.byte_count()) into.reserve(bits.byte_count() + kExactMargin);
  into.assign(bits.bytes().begin(), bits.bytes().end());
}

SnapshotWriter::SnapshotWriter(BitWriter& bits, const SnapshotHeader& header)
    : bits_(bits), sequence_(header.sequence) {
  bits_.clear();
  bits_.write_bits(static_cast<std::uint64_t>(header.sequence), kSequenceBits);
  bits_.write_bits(static_cast<std::uint64_t>(header.tick), kTickBits);
  bits_.write_bool(header.timing.has_value());
  if (!header.timing) return;
  bits_.write_signed(header.timing->newest - header.tick, kTimingOrder);
  bits_.write_signed(std::llround(header.timing->slack * kSlackSteps), kTimingOrder);
  bits_.write_signed(std::llround(header.timing->wanted_slack * kSlackSteps), kTimingOrder);
}

void SnapshotWriter::write_exact(ByteView encoded, ByteView old, Sequence old_sequence) {
  bits_.write_bits(old.empty() ? 0 : static_cast<std::uint64_t>(sequence_ - old_sequence),
                   kAgeBits);
  const bool changed = !std::ranges::equal(encoded, old);
  bits_.write_bool(changed);
  if (!changed) return;
  bits_.write_unsigned(encoded.size(), 8);
  BitBatch batch(bits_);
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    const int differs = encoded[i] != byte_at(old, i) ? 1 : 0;
    batch.write_bits((2 * std::uint64_t{encoded[i]} + 1) * static_cast<std::uint64_t>(differs),
                     1 + 8 * differs);
  }
}

void SnapshotWriter::write_removals(std::span<const VehicleId> vehicles) {
  bits_.write_unsigned(vehicles.size());
  for (const VehicleId vehicle : vehicles) bits_.write_wide(number_of(vehicle));
}

template <class... Content>
bool SnapshotWriter::try_write(Sequence age, std::size_t index, std::size_t max_size,
                               const Content&... content) {
  if (full_ || update_count_ == kMaxUpdates) return false;
  const std::size_t start = bits_.bit_count();
  {
    BitBatch batch(bits_);
    batch.write_bits(1, 1);
    batch.write_bits(age != last_age_ ? 1 : 0, 1);
    if (age != last_age_) batch.write_bits(static_cast<std::uint64_t>(age), kAgeBits);
    if (age != 0) batch.write_bits(index, kIndexBits);
  }
  coder_.write(bits_, content...);
  last_age_ = age;
  ++update_count_;
  // One more bit ends the list.
  full_ = bits_.bit_count() + 1 > 8 * max_size;
  if (full_) bits_.rewind(start);
  return !full_;
}

bool SnapshotWriter::try_update(const QuantizedState& state, const Baseline& baseline,
                                const UpdateReference& reference, std::size_t max_size) {
  const Sequence age = baseline.state != nullptr ? sequence_ - reference.sequence : 0;
  return try_write(age, reference.index, max_size, state, baseline);
}

bool SnapshotWriter::try_update(const SmallDelta& delta, const UpdateReference& reference,
                                std::size_t max_size) {
  return try_write(sequence_ - reference.sequence, reference.index, max_size, delta);
}

void SnapshotWriter::withdraw(std::size_t bit_count) {
  bits_.rewind(bit_count);
  full_ = true;
}

ByteView SnapshotWriter::finish() {
  bits_.write_bool(false);
  return bits_.bytes();
}

SnapshotReader::SnapshotReader(Tick first, int tick_rate, Depth depth)
    : tick_rate_(tick_rate), depth_(depth), newest_sequence_(first - 1), newest_tick_(first - 1) {}

bool SnapshotReader::is_stale(ByteView bytes) const {
  BitReader bits(bytes);
  const Sequence sequence = unwrap(bits.read_bits(kSequenceBits), kSequenceBits, newest_sequence_);
  return bits.ok() && sequence <= newest_sequence_;
}

const Snapshot* SnapshotReader::read(ByteView bytes) {
  BitReader bits(bytes);
  read_header(bits);
  if (!bits.ok()) return nullptr;
  read_exact(bits);
  if (depth_ == Depth::kWhole) {
    read_removals(bits);
    read_updates(bits);
    if (!bits.finished()) bits.fail();
  }
  if (!bits.ok()) return nullptr;
  keep();
  return &snapshot_;
}

// Null if the snapshot that many before the one being read never came.
const SnapshotReader::Kept* SnapshotReader::find(Sequence age) const {
  const Sequence sequence = snapshot_.header.sequence - age;
  const Kept& kept = kept_[static_cast<std::size_t>(sequence) % kept_.size()];
  return sequence >= 0 && kept.sequence == sequence ? &kept : nullptr;
}

void SnapshotReader::read_header(BitReader& bits) {
  SnapshotHeader& header = snapshot_.header;
  header.sequence = unwrap(bits.read_bits(kSequenceBits), kSequenceBits, newest_sequence_);
  header.tick = unwrap(bits.read_bits(kTickBits), kTickBits, newest_tick_);
  if (header.sequence <= newest_sequence_ || header.tick <= newest_tick_) bits.fail();
  header.timing.reset();
  if (!bits.read_bool()) return;
  const auto read = [&] { return std::clamp(bits.read_signed(kTimingOrder), -kMaxLead, kMaxLead); };
  header.timing = {header.tick + read(), static_cast<double>(read()) / kSlackSteps,
                   static_cast<double>(read()) / kSlackSteps};
}

void SnapshotReader::read_exact(BitReader& bits) {
  exact_.clear();
  if (const auto age = static_cast<Sequence>(bits.read_bits(kAgeBits)); age != 0) {
    const Kept* old = find(age);
    if (old == nullptr) return bits.fail();
    exact_ = old->exact;
  }
  if (bits.read_bool()) {
    const std::uint64_t size = bits.read_unsigned(8);
    if (size > kMaxExactSize) return bits.fail();
    exact_.resize(size);
    for (std::uint8_t& byte : exact_) {
      if (bits.read_bool()) byte = static_cast<std::uint8_t>(bits.read_bits(8));
    }
  }
  BitReader exact_bits(exact_);
  read_value(exact_bits, snapshot_.exact);
  const bool sound = std::ranges::all_of(snapshot_.exact.vehicles, has_unit_orientation);
  if (!exact_bits.finished() || !sound) bits.fail();
}

void SnapshotReader::read_removals(BitReader& bits) {
  const std::uint64_t count = bits.read_unsigned();
  if (count > kMaxRemovals) return bits.fail();
  snapshot_.removals.resize(count);
  for (VehicleId& vehicle : snapshot_.removals) read_value(bits, vehicle);
}

void SnapshotReader::read_updates(BitReader& bits) {
  const std::size_t bits_before = bits.bits_left();
  DeltaCoder coder;
  Sequence age = 0;
  std::size_t count = 0;
  while (bits.read_bool()) {
    if (count == kMaxUpdates) return bits.fail();
    if (bits.read_bool()) age = static_cast<Sequence>(bits.read_bits(kAgeBits));
    Baseline baseline;
    if (age != 0) {
      const Kept* old = find(age);
      const std::size_t index = bits.read_bits(kIndexBits);
      if (old == nullptr || index >= old->updates.size()) return bits.fail();
      baseline = {&old->updates[index],
                  static_cast<double>(snapshot_.header.tick - old->tick) / tick_rate_};
    }
    if (count == snapshot_.updates.size()) snapshot_.updates.emplace_back();
    Update& update = snapshot_.updates[count++];
    coder.read(bits, update.numbers, baseline);
    update.state = {};
    if (!dequantize(update.numbers, update.state)) return bits.fail();
  }
  snapshot_.updates.resize(count);
  snapshot_.update_bits = bits_before - bits.bits_left();
}

void SnapshotReader::keep() {
  newest_sequence_ = snapshot_.header.sequence;
  newest_tick_ = snapshot_.header.tick;
  Kept& kept = kept_[static_cast<std::size_t>(newest_sequence_) % kept_.size()];
  kept.sequence = newest_sequence_;
  kept.tick = newest_tick_;
  kept.exact = exact_;
  kept.updates.resize(snapshot_.updates.size());
  for (std::size_t i = 0; i < kept.updates.size(); ++i) {
    kept.updates[i] = snapshot_.updates[i].numbers;
  }
}

}  // namespace switchback
