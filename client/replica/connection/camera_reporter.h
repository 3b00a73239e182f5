// Tells the server where the free camera is, no more often than it needs.
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "client/replica/connection/connection.h"

namespace switchback {

class CameraReporter {
 public:
  void move_to(const Vec3& position) {
    const Vec3 limit{kCameraRule.max, kCameraRule.max, kCameraRule.max};
    if (std::isfinite(length(position)))
      unsent_ = component_min(component_max(position, -limit), limit);
  }

  void report_if_due(Connection& connection, double now) {
    const bool moved = unsent_ && (!sent_ || distance(*unsent_, *sent_) > kMinMove);
    if (!moved || now < due_) return;
    due_ = now + kInterval;
    report(connection);
  }

  void report(Connection& connection) {
    if (unsent_) connection.send(MoveCamera{*unsent_});
    sent_ = unsent_;
    unsent_.reset();
  }

  // For when the server puts the camera somewhere itself.
  void forget() { sent_ = unsent_ = std::nullopt; }

 private:
  static constexpr double kInterval = 0.1;  // s
  static constexpr double kMinMove = 0.25;  // m

  std::optional<Vec3> unsent_;
  std::optional<Vec3> sent_;
  double due_ = std::numeric_limits<double>::lowest();
};

}  // namespace switchback
