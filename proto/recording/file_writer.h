// Encodes, compresses and writes a recording, on the caller's thread. See `Recorder`.
#pragma once

#include <string>

#include "common/platform/output_file.h"
#include "proto/archive/bit_stream.h"
#include "proto/recording/format.h"
#include "proto/values/game_values.h"

namespace switchback::recording {

// Each chunk goes to the system as soon as it is whole. Failing to write throws std::system_error.
class FileWriter {
 public:
  FileWriter(const std::string& path, RecordingHeader header);

  // Comes first, and moves an earlier file at the path to a numbered name.
  void start(ByteView level_blob);
  void add_model(ByteView blob) { write_chunk(Chunk::kModel, blob); }
  // The tick comes with its state, and without its hash. Ticks are consecutive. The storage in
  // `tick` is swapped for that of an earlier one.
  void add_tick(RecordedTick& tick);
  void finish();

 private:
  void encode_held(bool ends_segment);
  void keep_drivers_of_despawned();
  std::optional<std::vector<RecordedDriver>> take_segment_drivers();
  void write_chunk(Chunk kind, ByteView body);
  void write(ByteView bytes);

  RecordingHeader header_;
  OutputFile file_;
  int ticks_per_state_;
  int ticks_per_segment_;
  // The newest tick is held back, since the last of all must be stored with its state.
  RecordedTick held_;
  bool holding_ = false;
  bool started_ = false;
  std::optional<std::vector<RecordedDriver>> drivers_;  // the latest that a tick came with
  std::vector<RecordedDriver> former_drivers_;          // of the vehicles removed in this segment
  GameValues values_;
  std::optional<Tick> catalogs_tick_;  // of the segment start that has the catalogs as they are
  BitWriter segment_;
  int segment_ticks_ = 0;
};

}  // namespace switchback::recording
