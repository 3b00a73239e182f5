#include "proto/recording/file_writer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "proto/archive/compression.h"
#include "proto/archive/named_writer.h"
#include "proto/archive/state_hash.h"

namespace switchback::recording {

FileWriter::FileWriter(const std::string& path, RecordingHeader header)
    : header_(std::move(header)),
      file_(path, EarlierFile::kKeep),
      ticks_per_state_(header_.tick_rate / 10),
      ticks_per_segment_(5 * ticks_per_state_) {}

void FileWriter::start(ByteView level_blob) {
  BitWriter bits;
  write_described(bits, header_);
  write_schema(bits, schema_of<RecordedTick>());
  write(bytes_of(kMagic));
  write({&kVersion, 1});
  write_chunk(Chunk::kHeader, compress(bits.bytes(), 3));
  write_chunk(Chunk::kLevel, level_blob);
  file_.publish();
}

void FileWriter::add_tick(RecordedTick& tick) {
  if (holding_) encode_held(false);
  std::swap(held_, tick);
  holding_ = true;
  const bool is_start = !std::exchange(started_, true);
  if (is_start || segment_ticks_ + 1 == ticks_per_segment_ ||
      segment_.byte_count() > kMaxSegmentSize / 8) {
    encode_held(true);
  }
}

void FileWriter::finish() {
  if (holding_) encode_held(true);
  write_chunk(Chunk::kEnd, {});
  file_.finish();
}

void FileWriter::encode_held(bool ends_segment) {
  holding_ = false;
  if (!held_.state) return;
  const Tick tick = held_.state->tick;
  held_.hash = state_hash(*held_.state);
  ++segment_ticks_;
  std::optional<WorldState> left_out;
  if (!ends_segment && segment_ticks_ % ticks_per_state_ != 0) left_out.swap(held_.state);
  keep_drivers_of_despawned();
  if (held_.drivers) drivers_ = std::exchange(held_.drivers, std::nullopt);
  if (ends_segment) held_.drivers = take_segment_drivers();
  for (const ValueChange& change : held_.values) values_.apply(change);
  if (std::ranges::any_of(held_.values, is_of_catalog)) catalogs_tick_.reset();
  held_.catalogs_tick = segment_ticks_ == 1 ? catalogs_tick_ : std::nullopt;
  if (segment_ticks_ == 1) {
    held_.values = values_.as_changes();
    if (catalogs_tick_) std::erase_if(held_.values, is_of_catalog);
    catalogs_tick_ = catalogs_tick_.value_or(tick);
  }
  write_named(segment_, held_);
  if (left_out) left_out.swap(held_.state);
  if (!ends_segment) return;

  BitWriter body;
  body.write_bits(static_cast<std::uint64_t>(tick - segment_ticks_ + 1), 64);
  body.write_bits(static_cast<std::uint64_t>(segment_ticks_), 16);
  body.write_bytes(compress(segment_.bytes(), 3));
  write_chunk(Chunk::kSegment, body.bytes());
  segment_.clear();
  segment_ticks_ = 0;
}

void FileWriter::keep_drivers_of_despawned() {
  for (const Command& command : held_.commands) {
    const auto* despawn = std::get_if<Despawn>(&command.change);
    if (despawn == nullptr || !drivers_) continue;
    std::ranges::copy_if(*drivers_, std::back_inserter(former_drivers_),
                         [&](const auto& driver) { return driver.vehicle == despawn->vehicle; });
  }
}

std::optional<std::vector<RecordedDriver>> FileWriter::take_segment_drivers() {
  std::optional<std::vector<RecordedDriver>> all = drivers_;
  for (RecordedDriver& driver : std::exchange(former_drivers_, {})) {
    if (all && std::ranges::find(*all, driver) == all->end()) all->push_back(std::move(driver));
  }
  return all;
}

void FileWriter::write_chunk(Chunk kind, ByteView body) {
  BitWriter head;
  head.write_bits(static_cast<std::uint8_t>(kind), 8);
  head.write_bits(body.size(), 32);
  write(head.bytes());
  write(body);
}

void FileWriter::write(ByteView bytes) {
  file_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace switchback::recording
