#include "client/replica/prediction/input_guess.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

// A sudden turn of the wheel seldom lasts. In the records of drivers who dodge and chase, about
// half of a departure from the mean of the first of these times is left after the second. In
// seconds.
constexpr double kUsualSteerTime = 0.7;
constexpr double kSteerReturnTime = 0.3;

}  // namespace

bool InputGuess::observe(Tick tick, const Input& controls, const UpcomingControls& upcoming,
                         int tick_rate) {
  const bool had_change = upcoming_.is_change();
  const double elapsed = static_cast<double>(tick - tick_) / tick_rate;
  const bool is_first = tick_ < 0 || elapsed < 0;
  usual_steer_ =
      mix(usual_steer_, double{controls.steer}, is_first ? 1 : saturate(elapsed / kUsualSteerTime));
  controls_ = controls;
  upcoming_ = upcoming;
  tick_ = tick;
  return had_change || upcoming.is_change();
}

Input InputGuess::at(Tick tick, const PredictionSettings& settings, int tick_rate) const {
  const Tick steps = tick - tick_;
  Input input = controls_;
  if (steps > upcoming_.delay) {
    if (upcoming_.is_change()) input = with_change(input, upcoming_);
    const double unknown = static_cast<double>(steps - upcoming_.delay - 1) / tick_rate;
    input.steer = static_cast<float>(
        mix(double{input.steer}, usual_steer_, unknown / (unknown + kSteerReturnTime)));
  }
  const double age = static_cast<double>(steps) / tick_rate;
  if (age <= settings.hold_controls_time) return input;
  const auto share =
      static_cast<float>(1 - saturate((age - settings.hold_controls_time) /
                                      std::max(settings.release_controls_time, 1e-9)));
  // The brakes stay on: they are what keeps a parked vehicle where it is.
  input.throttle *= share;
  input.steer *= share;
  input.rise *= share;
  input.strafe *= share;
  return input;
}

}  // namespace switchback
