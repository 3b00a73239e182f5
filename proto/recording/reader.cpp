#include "proto/recording/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <functional>
#include <system_error>

#include "common/core/error.h"
#include "common/platform/input_file.h"
#include "proto/archive/compression.h"
#include "proto/archive/named_reader.h"
#include "proto/archive/rule_check.h"
#include "proto/content/blob.h"
#include "proto/recording/migration.h"

namespace switchback {
namespace {

using recording::Chunk;

constexpr std::size_t kPreambleSize = recording::kMagic.size() + 1;
constexpr std::size_t kMaxHeaderSize = std::size_t{1} << 20;
constexpr std::size_t kMaxModels = 65536;
constexpr Tick kLastTick = Tick{1} << 52;

bool is_state_of(const WorldState& state, Tick tick) {
  return state.tick == tick &&
         std::ranges::adjacent_find(state.vehicles, std::greater_equal{}, &VehicleState::id) ==
             state.vehicles.end();
}

}  // namespace

Recording::Recording(const std::string& path, OnDamage on_damage)
    : path_(path), file_(open_input(path)) {
  try {
    if (!file_) throw InputError(std::generic_category().message(errno));
    const std::optional<std::uint64_t> size = regular_file_size(file_);
    if (!size) throw InputError("is not a regular file");
    read_chunks(*size);
    if (segments_.empty()) throw InputError("ends before its first tick");
  } catch (const InputError& error) {
    ends_in_damage_ = on_damage == OnDamage::kKeepWhatCameBefore && !segments_.empty();
    if (!ends_in_damage_) throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

void Recording::read_chunks(std::uint64_t file_size) {
  const Bytes preamble =
      file_size < kPreambleSize ? Bytes(kPreambleSize) : read({0, kPreambleSize}, kPreambleSize);
  if (!std::ranges::equal(ByteView(preamble).first(4), bytes_of(recording::kMagic))) {
    throw InputError("is not a Switchback recording");
  }
  version_ = preamble[4];
  if (version_ == 0 || version_ > recording::kVersion) {
    throw InputError(fmt::format("has format version {}, and this program reads up to version {}",
                                 preamble[4], recording::kVersion));
  }
  std::uint64_t at = kPreambleSize;
  while (!complete_ && file_size - at >= recording::kChunkHeadSize) {
    const Bytes head = read({at, recording::kChunkHeadSize}, recording::kChunkHeadSize);
    BitReader bits(head);
    const std::uint64_t kind = bits.read_bits(8);
    const Extent body{at + head.size(), bits.read_bits(32)};
    // A killed writer leaves part of a chunk, and a loss of power may leave zeros.
    if (kind == 0 || body.size > file_size - body.offset) return;
    take_chunk(static_cast<Chunk>(kind), body);
    at = body.offset + body.size;
  }
}

// A kind of chunk that a later version added is passed over.
void Recording::take_chunk(Chunk kind, const Extent& body) {
  if (kind == Chunk::kHeader && !tick_schema_) {
    take_header(read(body, kMaxHeaderSize));
  } else if (kind == Chunk::kLevel && !level_) {
    level_ = std::make_shared<Level>(unpack_level(read(body, kMaxLevelBlobSize)));
  } else if (kind == Chunk::kModel && models_.size() < kMaxModels) {
    models_.push_back(unpack_vehicle(read(body, kMaxVehicleBlobSize)));
  } else if (kind == Chunk::kSegment && tick_schema_ && level_) {
    take_segment(body);
  } else if (kind == Chunk::kEnd && body.size == 0) {
    complete_ = true;
  } else if (kind <= Chunk::kEnd) {
    throw InputError(fmt::format("is damaged at byte {}", body.offset));
  }
}

void Recording::take_header(ByteView frame) {
  const Bytes bytes = decompress(frame, kMaxHeaderSize).value_or(Bytes{});
  BitReader bits(bytes);
  const Schema schema = read_schema(bits);
  const bool known = NamedReader(bits, kMaxHeaderSize).read(header_, schema);
  tick_schema_ = read_schema(bits);
  if (bits.ok()) migrate_tick_schema(*tick_schema_, version_);
  if (!known || !bits.finished() || find_broken_rule(header_)) {
    throw InputError("has a damaged header");
  }
}

void Recording::take_segment(const Extent& body) {
  constexpr std::size_t kHead = recording::kSegmentHeadSize;
  const Bytes head = read({body.offset, std::min(body.size, kHead)}, kHead);
  BitReader bits(head);
  const auto first = static_cast<Tick>(bits.read_bits(64));
  const auto count = static_cast<Tick>(bits.read_bits(16));
  const bool follows =
      segments_.empty() ? count == 1 && first >= 0 && first < kLastTick : first == last_tick() + 1;
  if (count == 0 || !follows) throw InputError(fmt::format("is damaged at byte {}", body.offset));
  segments_.push_back({{body.offset + kHead, body.size - kHead}, {first, first + count - 1}});
}

Bytes Recording::read(const Extent& extent, std::size_t max_size) const {
  Bytes bytes(std::min(extent.size, max_size));
  if (extent.size > max_size || !read_at(file_, extent.offset, bytes)) {
    throw InputError(fmt::format("is damaged or unreadable at byte {}", extent.offset));
  }
  return bytes;
}

std::size_t Recording::segment_with(Tick tick) const {
  const auto after = std::ranges::upper_bound(segments_, tick, {},
                                              [](const Segment& each) { return each.ticks.first; });
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - segments_.begin() - 1, 0));
}

std::vector<RecordedTick> Recording::read_segment(std::size_t index) const {
  constexpr std::size_t kLimit = recording::kMaxSegmentSize;
  const Segment& segment = segments_.at(index);
  const Bytes bytes = decompress(read(segment.frame, kLimit), kLimit).value_or(Bytes{});
  BitReader bits(bytes);
  NamedReader reader(bits, 2 * kLimit);
  std::vector<RecordedTick> ticks;
  bool sound = true;
  for (Tick at = segment.ticks.first; at <= segment.ticks.last && sound; ++at) {
    RecordedTick& tick = ticks.emplace_back();
    sound = tick_schema_ && reader.read(tick, *tick_schema_) && !find_broken_rule(tick) &&
            (tick.state ? is_state_of(*tick.state, at) : at < segment.ticks.last);
  }
  if (!sound || !bits.finished()) {
    throw InputError(fmt::format("{}: is damaged from tick {}", path_, segment.ticks.first));
  }
  return ticks;
}

}  // namespace switchback
