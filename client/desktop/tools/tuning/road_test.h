// The lab's road test of one vehicle, on a thread of its own.
#pragma once

#include <future>
#include <optional>

#include "common/measure/measure.h"

namespace switchback::desktop {

// Its end waits for a test that is under way, which takes a fraction of a second.
class RoadTest {
 public:
  // In place of any that has yet to start.
  void request(VehicleParams params) { waiting_ = std::move(params); }
  // Takes a finished test's figures, and starts the next. It never waits.
  void poll();

  // The last that were measured, which are out of date while it is `busy`.
  const std::optional<Measurements>& figures() const { return figures_; }
  bool busy() const { return waiting_ || running_.valid(); }

 private:
  std::optional<VehicleParams> waiting_;
  std::future<Measurements> running_;
  std::optional<Measurements> figures_;
};

}  // namespace switchback::desktop
