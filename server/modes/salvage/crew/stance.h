// Whether the player is in the open, on a climb or in cover. It changes only once the player has
// gone far enough, so one who wavers at a border does not send its teammates back and forth.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/vec.h"

namespace switchback {

enum class Stance : std::uint8_t { kOpen, kClimb, kCover };

class StanceTracker {
 public:
  static constexpr double kClimbCommitment = 15;  // m from where the player crossed the border
  static constexpr double kCoverCommitment = 4;   // m inside cover, or outside it

  // `cover_depth` is negative outside cover.
  void observe(Vec2 at, bool on_climb, double cover_depth) {
    if (on_climb == climbing_ || !crossed_at_) crossed_at_ = at;
    if (length(at - *crossed_at_) > kClimbCommitment) {
      climbing_ = on_climb;
      crossed_at_ = at;
    }
    covered_ = cover_depth > (covered_ ? -kCoverCommitment : kCoverCommitment);
  }

  Stance stance() const {
    return climbing_ ? Stance::kClimb : covered_ ? Stance::kCover : Stance::kOpen;
  }

 private:
  bool climbing_ = false;
  bool covered_ = false;
  std::optional<Vec2> crossed_at_;
};

}  // namespace switchback
