#include "client/desktop/characters/head_look_at.h"

namespace switchback::desktop {
namespace {

constexpr double kGestureRate = 4;  // of its travel, each second

}  // namespace

void HeadLookAt::advance(std::optional<double> speaker, bool is_speaking, double step) {
  pause_left_ -= step;
  const bool looks = speaker && pause_left_ <= 0 && looked_for_ < limits_.duration;
  if (!looks && looked_for_ > 0) pause_left_ = limits_.pause;
  looked_for_ = looks ? looked_for_ + step : 0;
  yaw_ = move_toward(yaw_, looks ? clamp_abs(*speaker, limits_.angle) : 0, limits_.speed * step);
  gesture_ = move_toward(gesture_, is_speaking ? 1 : 0, kGestureRate * step);
}

}  // namespace switchback::desktop
