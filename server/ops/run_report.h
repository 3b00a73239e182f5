// The summary of a run that `--report` writes.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "common/core/histogram.h"
#include "common/net/transport.h"
#include "server/authority/authority.h"
#include "server/authority/snapshot_rate_controller.h"
#include "server/modes/mode_report.h"

namespace switchback {

struct TickCounts {
  std::uint64_t ticks = 0;
  std::uint64_t late_ticks = 0;
  // In ticks of one vehicle.
  std::uint64_t non_finite = 0;
  std::uint64_t under_ground = 0;
};

class RunReport {
 public:
  // After each tick, with the seconds that it took and whether it began a whole tick late.
  void add_tick(const World& world, double seconds, bool late);
  // As each level ends.
  void add_match(const ModeReport& match) { modes_.add(match); }
  std::string to_json(const AuthorityStatistics& statistics, const Traffic& traffic,
                      const OverloadStatistics& overload) const;
  const TickCounts& counts() const { return counts_; }

 private:
  TickCounts counts_;
  Histogram tick_ms_;
  std::map<EventType, std::uint64_t> events_;
  ModeReport modes_;
};

}  // namespace switchback
