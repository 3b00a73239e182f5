// Reads a recording, which may come from anyone, and may have been cut short.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/core/bytes.h"
#include "common/level/level.h"
#include "common/vehicle/vehicle_params.h"
#include "proto/archive/schema.h"
#include "proto/recording/format.h"

namespace switchback {

// What opening does about damage that comes after the first segment.
enum class OnDamage : std::uint8_t { kRefuse, kKeepWhatCameBefore };

// Both ends are in it.
struct TickSpan {
  Tick first = 0;
  Tick last = 0;

  bool operator==(const TickSpan&) const = default;
};

// Opening reads the content and an index; ticks stay on the disk until they are asked for. Anything
// here throws InputError, naming the file, when it meets damage.
class Recording {
 public:
  explicit Recording(const std::string& path, OnDamage on_damage = OnDamage::kRefuse);

  const std::string& path() const { return path_; }
  const RecordingHeader& header() const { return header_; }
  const std::shared_ptr<const Level>& level() const { return level_; }
  // In order of id, for `World::add_model`.
  std::span<const VehicleParams> models() const { return models_; }
  // False if its writer was killed, or is still at work.
  bool complete() const { return complete_; }
  // Whether opening stopped at damage.
  bool ends_in_damage() const { return ends_in_damage_; }
  Tick first_tick() const { return segments_.front().ticks.first; }
  Tick last_tick() const { return segments_.back().ticks.last; }

  // A segment is a run of ticks whose last has a state. The first is the starting state alone.
  std::size_t segment_count() const { return segments_.size(); }
  TickSpan ticks_of(std::size_t index) const { return segments_.at(index).ticks; }
  // The nearest, for a tick outside the recording.
  std::size_t segment_with(Tick tick) const;
  // Every value keeps its rule. Check a vehicle with `World::fits` before simulating or posing it.
  std::vector<RecordedTick> read_segment(std::size_t index) const;

 private:
  struct Extent {
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };
  struct Segment {
    Extent frame;
    TickSpan ticks;
  };

  void read_chunks(std::uint64_t file_size);
  void take_chunk(recording::Chunk kind, const Extent& body);
  void take_header(ByteView frame);
  void take_segment(const Extent& body);
  Bytes read(const Extent& extent, std::size_t max_size) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int version_ = 0;
  RecordingHeader header_;
  std::optional<Schema> tick_schema_;
  std::shared_ptr<const Level> level_;
  std::vector<VehicleParams> models_;
  std::vector<Segment> segments_;
  bool complete_ = false;
  bool ends_in_damage_ = false;
};

}  // namespace switchback
