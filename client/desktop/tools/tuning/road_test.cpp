#include "client/desktop/tools/tuning/road_test.h"

#include <chrono>

namespace switchback::desktop {

void RoadTest::poll() {
  if (running_.valid()) {
    if (running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    figures_ = running_.get();
  }
  if (!waiting_) return;
  running_ = std::async(std::launch::async, measure, std::move(*waiting_));
  waiting_.reset();
}

}  // namespace switchback::desktop
