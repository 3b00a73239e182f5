// Where the client showed each vehicle over the last seconds, beside where the server had it.
#pragma once

#include <cstddef>
#include <deque>
#include <map>

#include "client/desktop/scene/scene.h"
#include "client/replica/replica.h"

namespace switchback::desktop::network {

class CorrectionTrails {
 public:
  static constexpr double kSpan = 3;                    // s
  static constexpr std::size_t kMaxTrailVehicles = 12;  // that are drawn, nearest to the eye first

  // Both paths at the tick of one snapshot.
  struct Point {
    double time = 0;
    Vec3 shown;
    Vec3 truth;
    CorrectionBand band = CorrectionBand::kIgnore;
  };

  // After each tick. Only simulated vehicles have trails, since the rest are shown in the past.
  void on_tick(const Replica& replica);
  // The client's path in white, the server's in the color of each band, and errors between them.
  // From the newest snapshot, they run on to the vehicle and to its ghost.
  void add_to(Scene& scene, const Replica& replica) const;

  // Oldest first, and never empty.
  const std::map<VehicleId, std::deque<Point>>& paths() const { return paths_; }

 private:
  std::map<VehicleId, std::deque<Point>> paths_;
  double now_ = 0;
};

}  // namespace switchback::desktop::network
