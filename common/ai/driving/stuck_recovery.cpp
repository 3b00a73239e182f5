#include "common/ai/driving/stuck_recovery.h"

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kRoamingProgress = 15;  // m
constexpr double kLineProgress = 2;      // m
constexpr int kMaxFlips = 2;
// Seconds.
constexpr double kFlipDelay = 1.5;
constexpr double kWreckResetDelay = 4;
constexpr double kBlockedDelay = 12;
constexpr double kResetDelay = 20;
constexpr double kSlowVehicleFactor = 3;  // a barge is slow to turn about, and a rotor to start

}  // namespace

bool StuckRecovery::progressed(const Situation& now, std::optional<double> along) {
  const Vec3& place = now.own.body.position;
  if (!along || !best_along_) best_along_ = along;
  if (progress_position_ && respawns_ == now.own.respawns &&
      (along ? *along < *best_along_ + kLineProgress
             : distance(place, *progress_position_) < kRoamingProgress)) {
    return false;
  }
  progress_position_ = place;
  best_along_ = along;
  respawns_ = now.own.respawns;
  return true;
}

void StuckRecovery::update(const Situation& now, std::optional<double> along, bool may_reset,
                           Input& presses) {
  const bool slow_kind =
      now.spec.domain == MovementDomain::kWater || now.spec.domain == MovementDomain::kAir;
  idle_time_ =
      progressed(now, along) ? 0 : idle_time_ + now.dt / (slow_kind ? kSlowVehicleFactor : 1);
  bool needs_reset = idle_time_ > (along ? kResetDelay : kBlockedDelay) ||
                     (now.own.is_wrecked() && idle_time_ > kWreckResetDelay);

  const double up = rotate(now.own.body.orientation, kUp).z;
  if (up > 0.9) flips_ = 0;
  const bool lying = up < 0.55 && length(now.velocity) < 3;
  overturned_time_ = lying ? overturned_time_ + now.dt : 0;
  if (overturned_time_ > kFlipDelay) {
    overturned_time_ = -kFlipDelay;
    if (now.world.params(now.own.model).assists.flip && (flips_ < kMaxFlips || !may_reset)) {
      ++flips_;
      ++presses.flip;
    } else {
      needs_reset = true;
    }
  }
  blocked_ = idle_time_ > kBlockedDelay;
  if (needs_reset && may_reset) {
    ++presses.reset;
    idle_time_ = 0;
  }
}

}  // namespace switchback
