#include "common/vehicle/input.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace switchback {
namespace {

// Replaces each axis by `change(value, rule)`.
template <class Change>
void change_axes(Input& input, Change change) {
  const auto visit = [&]<class T>(const Field<T>& each) {
    if constexpr (std::is_same_v<T, float>) {
      each.value = static_cast<float>(change(each.value, each.rule));
    }
  };
  auto archive = [&](const auto&... fields) { (visit(fields), ...); };
  input.serialize(archive);
}

}  // namespace

void sanitize(Input& input) {
  change_axes(input, [](float value, const Rule& rule) {
    const auto min = static_cast<float>(rule.min);
    const auto max = static_cast<float>(rule.max);
    if (value >= min && value <= max) [[likely]]
      return value;
    return std::isnan(value) ? 0 : std::clamp(value, min, max);
  });
}

Input sanitized(Input input) {
  sanitize(input);
  return input;
}

Input quantized(Input input) {
  sanitize(input);
  // Adding 0 turns -0 into 0, which is how it comes off the wire.
  change_axes(input, [](double value, const Rule& rule) {
    return std::round(value / rule.step) * rule.step + 0.0;
  });
  return input;
}

// An arm's buttons stay as they are, like the counts, or one that is held would act again.
Input released(Input input) {
  input.handbrake = input.boost = false;
  input.mode_buttons = {};
  Input at_rest = input;
  change_axes(at_rest, [](double /*value*/, const Rule& /*rule*/) { return 0.0; });
  return with_gunner_controls(at_rest, {.aim_yaw = input.aim_yaw,
                                        .aim_pitch = input.aim_pitch,
                                        .grip = input.grip,
                                        .next_arm = input.next_arm,
                                        .turn_load = input.turn_load,
                                        .aids_off = input.aids_off});
}

Input without_aids(Input input, const Aids& aids) {
  for (const auto aid :
       {&Aids::steering, &Aids::abs, &Aids::traction_control, &Aids::stability_control}) {
    input.aids_off.*aid |= aids.*aid;
  }
  return input;
}

Input with_gunner_controls(Input input, const Input& gunner) {
  input.aim_yaw = gunner.aim_yaw;
  input.aim_pitch = gunner.aim_pitch;
  input.fire = gunner.fire;
  input.grip = gunner.grip;
  input.next_arm = gunner.next_arm;
  input.turn_load = gunner.turn_load;
  input.arm_forward = gunner.arm_forward;
  input.arm_right = gunner.arm_right;
  input.arm_up = gunner.arm_up;
  input.arm_twist = gunner.arm_twist;
  return input;
}

}  // namespace switchback
