#include "proto/state/snapshot.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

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
static_assert(kMaxUpdateHeaderBits == 3 + kAgeBits + kIndexBits);
static_assert(kBaselineSpan == 1 << kAgeBits && kMaxUpdates == 1U << kIndexBits);

// Eight bytes from an index, with zeros past the end.
std::uint64_t word_at(ByteView bytes, std::size_t index) {
  std::uint64_t word = 0;
  if (index + sizeof word <= bytes.size()) {
    std::memcpy(&word, &bytes[index], sizeof word);
    return word;
  }
  for (std::size_t i = index; i < bytes.size(); ++i)
    word |= std::uint64_t{bytes[i]} << 8 * (i - index);
  return word;
}

// Whether any of eight bytes differs from the old one. If so, a bit for each, and those that do.
void write_changes(BitWriter& bits, std::uint64_t word, std::uint64_t old) {
  constexpr std::uint64_t kLowSevens = 0x7f7f'7f7f'7f7f'7f7f;
  const std::uint64_t apart = word ^ old;
  // The top bit of each byte that is not zero, and those gathered into one byte.
  std::uint64_t tops = (((apart & kLowSevens) + kLowSevens) | apart) & ~kLowSevens;
  bits.write_bits(tops != 0 ? (tops >> 7) * 0x0102'0408'1020'4080 >> 56 << 1 | 1 : 0,
                  tops != 0 ? 9 : 1);
  std::uint64_t changes = 0;
  int count = 0;
  for (; tops != 0; tops &= tops - 1, count += 8) {
    changes |= (word >> (std::countr_zero(tops) & 56) & 0xff) << count;
  }
  bits.write_bits(changes, count);
}

void read_changes(BitReader& bits, std::span<std::uint8_t> bytes) {
  const std::uint64_t changed = bits.read_bool() ? bits.read_bits(8) : 0;
  if (changed >> bytes.size() != 0) return bits.fail();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if ((changed >> i & 1) != 0) bytes[i] = static_cast<std::uint8_t>(bits.read_bits(8));
  }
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
  write_prediction_hash(bits_, header.confirmed);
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
  const ByteView shared = old.first(std::min(old.size(), encoded.size()));
  for (std::size_t i = 0; i < encoded.size(); i += 8) {
    write_changes(bits_, word_at(encoded, i), word_at(shared, i));
  }
}

void SnapshotWriter::write_removals(std::span<const VehicleId> vehicles) {
  bits_.write_unsigned(vehicles.size());
  for (const VehicleId vehicle : vehicles) bits_.write_wide(number_of(vehicle));
}

bool SnapshotWriter::try_update(const BitWriter& codes, BitRange delta,
                                const UpdateReference* reference, std::size_t max_size) {
  const Sequence age = reference != nullptr ? sequence_ - reference->sequence : 0;
  const std::size_t index = reference != nullptr ? reference->index : next_index_;
  // Mostly the baseline is the update after the last one's.
  std::uint64_t header = 1;
  int length = 1;
  if (age != last_age_ || index != next_index_) {
    header = 2;
    length = 3;
    if (age != last_age_) {
      header |= 4 | static_cast<std::uint64_t>(age) << length;
      length += kAgeBits;
    }
    if (reference != nullptr) {
      header |= index << length;
      length += kIndexBits;
    }
  }
  // Two more bits end the list.
  const std::size_t end = bits_.bit_count() + static_cast<std::size_t>(length) + delta.count + 2;
  full_ = full_ || update_count_ == kMaxUpdates || end > 8 * max_size;
  if (full_) return false;
  bits_.write_bits(header, length);
  bits_.append(codes, delta);
  last_age_ = age;
  if (reference != nullptr) next_index_ = index + 1;
  ++update_count_;
  return true;
}

void SnapshotWriter::withdraw(std::size_t bit_count) {
  bits_.rewind(bit_count);
  full_ = true;
}

ByteView SnapshotWriter::finish() {
  bits_.write_bits(0, 2);
  return bits_.bytes();
}

SnapshotReader::SnapshotReader(Tick first, int tick_rate, Depth depth)
    : tick_rate_(tick_rate), depth_(depth), newest_sequence_(first - 1), newest_tick_(first - 1) {}

bool SnapshotReader::is_stale(ByteView bytes) const {
  BitReader bits(bytes);
  const Sequence sequence = unwrap(bits.read_bits(kSequenceBits), kSequenceBits, newest_sequence_);
  return bits.ok() && sequence <= newest_sequence_;
}

Snapshot* SnapshotReader::read(ByteView bytes) {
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
  store();
  return &snapshot_;
}

// Null if the snapshot that many before the one being read never came.
const SnapshotReader::StoredSnapshot* SnapshotReader::find(Sequence age) const {
  const Sequence sequence = snapshot_.header.sequence - age;
  const StoredSnapshot& kept = stored_[static_cast<std::size_t>(sequence) % stored_.size()];
  return sequence >= 0 && kept.sequence == sequence ? &kept : nullptr;
}

void SnapshotReader::read_header(BitReader& bits) {
  SnapshotHeader& header = snapshot_.header;
  header.sequence = unwrap(bits.read_bits(kSequenceBits), kSequenceBits, newest_sequence_);
  header.tick = unwrap(bits.read_bits(kTickBits), kTickBits, newest_tick_);
  if (header.sequence <= newest_sequence_ || header.tick <= newest_tick_) bits.fail();
  header.confirmed = read_prediction_hash(bits);
  header.timing.reset();
  if (!bits.read_bool()) return;
  const auto read = [&] { return std::clamp(bits.read_signed(kTimingOrder), -kMaxLead, kMaxLead); };
  header.timing = {header.tick + read(), static_cast<double>(read()) / kSlackSteps,
                   static_cast<double>(read()) / kSlackSteps};
}

void SnapshotReader::read_exact(BitReader& bits) {
  exact_.clear();
  if (const auto age = static_cast<Sequence>(bits.read_bits(kAgeBits)); age != 0) {
    const StoredSnapshot* old = find(age);
    if (old == nullptr) return bits.fail();
    exact_ = old->exact;
  }
  if (bits.read_bool()) {
    const std::uint64_t size = bits.read_unsigned(8);
    if (size > kMaxExactSize) return bits.fail();
    exact_.resize(size);
    for (std::size_t i = 0; i < size; i += 8) {
      read_changes(bits, std::span(exact_).subspan(i, std::min<std::size_t>(8, size - i)));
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
  Sequence age = 0;
  std::size_t index = 0;
  std::size_t count = 0;
  while (true) {
    if (!bits.read_bool()) {
      if (!bits.read_bool()) break;
      if (bits.read_bool()) age = static_cast<Sequence>(bits.read_bits(kAgeBits));
      if (age != 0) index = bits.read_bits(kIndexBits);
    }
    if (count == kMaxUpdates) return bits.fail();
    Baseline baseline;
    if (age != 0) {
      const StoredSnapshot* old = find(age);
      if (old == nullptr || index >= old->updates.size()) return bits.fail();
      const StoredUpdate& stored = old->updates[index++];
      baseline = {&stored.numbers,
                  static_cast<double>(snapshot_.header.tick - old->tick) / tick_rate_,
                  stored.precision};
    }
    if (count == snapshot_.updates.size()) snapshot_.updates.emplace_back();
    Update& update = snapshot_.updates[count++];
    update.precision = read_delta(bits, update.numbers, baseline);
    update.state = {};
    if (!dequantize(update.numbers, update.state, update.precision)) return bits.fail();
  }
  snapshot_.updates.resize(count);
  snapshot_.update_bits = bits_before - bits.bits_left();
}

void SnapshotReader::store() {
  newest_sequence_ = snapshot_.header.sequence;
  newest_tick_ = snapshot_.header.tick;
  StoredSnapshot& kept = stored_[static_cast<std::size_t>(newest_sequence_) % stored_.size()];
  kept.sequence = newest_sequence_;
  kept.tick = newest_tick_;
  kept.exact = exact_;
  kept.updates.resize(snapshot_.updates.size());
  for (std::size_t i = 0; i < kept.updates.size(); ++i) {
    kept.updates[i].numbers = snapshot_.updates[i].numbers;
    kept.updates[i].precision = snapshot_.updates[i].precision;
  }
}

}  // namespace switchback
