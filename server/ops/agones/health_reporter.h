// Tells Agones that the server still ticks. The caller supplies the time, and a thread and a
// connection that no other call uses: those wait while Kubernetes stalls, and /health does not.
#pragma once

#include <cstdint>

#include "server/ops/agones/sidecar_client.h"

namespace switchback {

class HealthReporter {
 public:
  explicit HealthReporter(SidecarClient& sidecar) : sidecar_(sidecar) {}

  // Makes the call if it is due and `ticks` has grown. A failure is logged, and tried again.
  void advance(double now, std::uint64_t ticks);

 private:
  SidecarClient& sidecar_;
  std::uint64_t reported_ticks_ = 0;
  double report_at_ = 0;
  double warn_at_ = 0;
};

}  // namespace switchback
