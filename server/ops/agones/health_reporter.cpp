#include "server/ops/agones/health_reporter.h"

#include "common/platform/log.h"

namespace switchback {
namespace {

constexpr double kHealthInterval = 0.5;  // seconds

}  // namespace

void HealthReporter::advance(double now, std::uint64_t ticks) {
  if (now < report_at_ || ticks == reported_ticks_) return;
  try {
    sidecar_.health();
    reported_ticks_ = ticks;
    report_at_ = now + kHealthInterval;
  } catch (const std::runtime_error& error) {
    if (now < warn_at_) return;
    log::warning("Agones was not told that this server is healthy ({})", error.what());
    warn_at_ = now + kSidecarWarningInterval;
  }
}

}  // namespace switchback
