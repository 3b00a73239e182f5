// `/metrics`. docs/reference/http.md lists them.
#pragma once

#include <cstdint>
#include <string>

#include "server/ops/tick_monitor.h"

namespace switchback {

// Counts that other threads than the tick's keep.
struct ErrorCounters {
  std::uint64_t dropped_log_lines = 0;
  std::uint64_t storage_errors = 0;
  std::uint64_t admin_denials = 0;
};

// In Prometheus' text format, with those of this process.
std::string write_metrics(const ServerMetrics& metrics, const AuthoritySettings& settings,
                          const ErrorCounters& errors);

}  // namespace switchback
