// What a run writes. The report and the trace span its levels, and each level has a recording.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/report_file.h"
#include "server/ops/report.h"
#include "server/ops/run_recorder.h"

namespace switchback {

struct ServerOptions;

class RunFiles {
 public:
  // Before the first tick. The options outlive this. Throws InputError.
  RunFiles(const ServerOptions& options, const Authority& authority);

  // With the seconds that the tick took, and whether it began a whole tick late.
  void add_tick(const World& world, double seconds, bool late);
  // After a level's last tick, and before the next one's first.
  void end_level(const MatchRecord& match);
  void begin_level(const Authority& authority);
  // After `end_level`. Throws std::runtime_error unless every file is whole.
  void close(const AuthorityStatistics& statistics, const Traffic& traffic,
             const Overload& overload);

  const Report& report() const { return report_; }
  std::uint64_t recording_errors() const;

 private:
  const ServerOptions& options_;
  Report report_;
  std::optional<ReportFile> report_file_;
  std::optional<ReportFile> trace_file_;
  std::optional<RunRecorder> recorder_;
  int levels_ = 1;
  std::uint64_t lost_recordings_ = 0;
};

}  // namespace switchback
