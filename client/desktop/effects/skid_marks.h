// The tracks that sliding tires leave.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

#include "client/desktop/scene/scene.h"

namespace switchback::desktop {

class SkidMarks {
 public:
  static constexpr std::size_t kCapacity = 6000;    // segments; the oldest fade out to make room
  static constexpr double kLifetime = 40;           // s
  static constexpr double kMinSegmentLength = 0.4;  // m

  // Where one tire's track has got to. Empty it to break the track.
  using End = std::optional<SkidEdge>;

  // Carries a track on to `edge`, once that is far enough. An edge with no opacity finishes it.
  void extend(End& end, SkidEdge edge, Color color, double now);
  void drop_expired(double now);
  std::size_t size() const { return segments_.size(); }
  // Those that are in view, faded by age.
  std::vector<Skid> skids(const View& view, double now) const;

 private:
  struct Segment {
    Skid skid;
    double time = 0;
  };

  std::deque<Segment> segments_;  // the oldest first
};

}  // namespace switchback::desktop
