// Records a run. The caller's tick only copies; hashing, compressing and writing have a thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/core/bytes.h"
#include "proto/recording/format.h"
#include "proto/values/game_values.h"

namespace switchback {

// If the disk fills, or falls far behind a paced run, the recording stops with an error in the
// log and the run goes on. What was written until then still plays.
class Recorder {
 public:
  // An unpaced run waits for the disk. An earlier file at the path is kept, under a numbered name.
  // Throws std::system_error if the file cannot be made.
  Recorder(const std::string& path, const RecordingHeader& header, ByteView level_blob, bool paced);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  // In order of id, each before the first tick that uses it.
  void add_model(ByteView blob);
  // Who is in which vehicle, from the next `add_tick` on. A segment stores the latest list,
  // and the drivers of the vehicles that were removed during it.
  void set_drivers(std::vector<RecordedDriver> drivers);
  // First the state that the run starts from, with nothing else; then every tick, after its step.
  void add_tick(const WorldState& state, std::span<const Command> commands = {},
                std::span<const RecordedInput> inputs = {},
                std::span<const GameValues::Addressed> value_changes = {});
  // Whether the recording has had to stop.
  bool failed() const;
  // Writes the rest and closes the file. False if the recording had to stop early.
  bool finish();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace switchback
