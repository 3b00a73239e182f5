// What a run writes. The report and the trace span its levels, and each level has a recording.
// Each path holds the newest file, and earlier ones move to numbered names.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "common/platform/work_queue.h"
#include "common/program/trace_file.h"
#include "server/ops/run_report.h"

namespace switchback {

class Recorder;
struct ServerOptions;

inline constexpr std::string_view kReadyFileHeading = "# switchback-server is ready\n";

class ServerOutputs {
 public:
  // Before the first tick, with every input read. The options outlive this. Throws InputError.
  ServerOutputs(const ServerOptions& options, const Authority& authority);
  ~ServerOutputs();

  // With the seconds that the tick took, and whether it began a whole tick late.
  void add_tick(const Authority& authority, double seconds, bool late);
  // After a level's last tick, and before the next one's first. Another thread closes the old
  // recording, so that a slow disk holds up no tick.
  void end_level(const ModeReport& match);
  void begin_level(const Authority& authority);
  // Throws std::runtime_error unless every file is whole. After a stop signal
  // it gives up on a recording that the disk does not take, for which the destructor still waits.
  void close(const AuthorityStatistics& statistics, const Traffic& traffic,
             const OverloadStatistics& overload);

  const RunReport& report() const { return report_; }
  std::uint64_t recording_errors() const;

 private:
  void start_recording(const Authority& authority);
  void record_new_models(const Authority& authority);
  void count_closed_recordings();
  void trace(const World& world);

  const ServerOptions& options_;
  RunReport report_;
  std::optional<TraceFile> trace_file_;
  WorkQueue trace_writer_;  // which alone uses that file until it is empty
  std::unique_ptr<Recorder> recorder_;
  std::size_t blobs_recorded_ = 0;
  std::vector<std::future<bool>> closing_;  // each tells whether it adds to the lost ones
  double level_ended_at_ = 0;
  std::uint64_t lost_recordings_ = 0;
};

}  // namespace switchback
