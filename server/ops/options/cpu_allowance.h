// How many threads a server may keep busy, when its operator does not say.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

namespace switchback {

struct CpuAllowance {
  int cores = 1;                // of the affinity mask
  std::optional<double> quota;  // in cores

  // A quota is rounded down, since a process that overruns it is stopped for the rest of the
  // period, which is several ticks.
  int threads() const {
    return static_cast<int>(std::clamp<double>(quota.value_or(cores), 1, cores));
  }

  std::string describe() const {
    return fmt::format("threads: as the vehicles need, up to {} (cores: {}, CPU quota: {})",
                       threads(), cores, quota ? fmt::format("{:g}", *quota) : "none");
  }
};

}  // namespace switchback
