#include "common/ai/driving/recovery.h"

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kRoamingProgress = 15;  // m
constexpr double kLineProgress = 2;      // m
constexpr int kMostFlips = 2;
// Seconds.
constexpr double kFlipPatience = 1.5;
constexpr double kWreckPatience = 4;
constexpr double kBlockedPatience = 12;
constexpr double kResetPatience = 20;
constexpr double kSlowKindsFactor = 3;  // a barge is slow to turn about, and a rotor to start

}  // namespace

bool Recovery::progressed(const Situation& now, std::optional<double> along) {
  const Vec3& place = now.own.body.position;
  if (!along || !best_along_) best_along_ = along;
  if (anchor_ && respawns_ == now.own.respawns &&
      (along ? *along < *best_along_ + kLineProgress
             : distance(place, *anchor_) < kRoamingProgress)) {
    return false;
  }
  anchor_ = place;
  best_along_ = along;
  respawns_ = now.own.respawns;
  return true;
}

void Recovery::update(const Situation& now, std::optional<double> along, bool may_reset,
                      Input& presses) {
  const bool slow_kind =
      now.outline.habitat == Habitat::kWater || now.outline.habitat == Habitat::kAir;
  idle_time_ =
      progressed(now, along) ? 0 : idle_time_ + now.step / (slow_kind ? kSlowKindsFactor : 1);
  bool hopeless = idle_time_ > (along ? kResetPatience : kBlockedPatience) ||
                  (now.own.is_wrecked() && idle_time_ > kWreckPatience);

  const double up = rotate(now.own.body.orientation, kUp).z;
  if (up > 0.9) flips_ = 0;
  const bool lying = up < 0.55 && length(now.velocity) < 3;
  overturned_time_ = lying ? overturned_time_ + now.step : 0;
  if (overturned_time_ > kFlipPatience) {
    overturned_time_ = -kFlipPatience;
    if (now.world.params(now.own.model).assists.flip && (flips_ < kMostFlips || !may_reset)) {
      ++flips_;
      ++presses.flip;
    } else {
      hopeless = true;
    }
  }
  blocked_ = idle_time_ > kBlockedPatience;
  if (hopeless && may_reset) {
    ++presses.reset;
    idle_time_ = 0;
  }
}

}  // namespace switchback
