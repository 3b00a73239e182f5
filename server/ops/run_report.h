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

class RunReport {
 public:
  // After each tick, with the seconds that it took and whether it began a whole tick late.
  void add_tick(const World& world, double seconds, bool late);
  // As each level ends.
  void add_match(const ModeReport& match) { modes_.add(match); }
  std::string to_json(const AuthorityStatistics& statistics, const Traffic& traffic,
                      const OverloadStatistics& overload) const;

  std::uint64_t non_finite() const { return non_finite_; }
  std::uint64_t under_ground() const { return under_ground_; }

 private:
  std::uint64_t ticks_ = 0;
  std::uint64_t late_ticks_ = 0;
  Histogram tick_ms_;
  std::map<EventType, std::uint64_t> events_;
  ModeReport modes_;
  // In ticks of one vehicle.
  std::uint64_t non_finite_ = 0;
  std::uint64_t under_ground_ = 0;
};

}  // namespace switchback
