// The summary of a run that `--report` writes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "common/net/transport.h"
#include "server/authority/authority.h"

namespace switchback {

class Report {
 public:
  // After each tick, with the seconds that it took and whether it began a whole tick late.
  void add_tick(const World& world, double seconds, bool late);
  std::string to_json(const AuthorityStatistics& statistics, const Traffic& traffic) const;

 private:
  double tick_ms(double share) const;

  std::uint64_t ticks_ = 0;
  std::uint64_t late_ticks_ = 0;
  // Counts of ticks by duration, in steps of 2% from a microsecond, so memory stays the same.
  std::array<std::uint64_t, 1024> durations_{};
  double longest_ms_ = 0;
  std::map<EventType, std::uint64_t> events_;
  // In ticks of one vehicle.
  std::uint64_t non_finite_ = 0;
  std::uint64_t under_ground_ = 0;
};

}  // namespace switchback
