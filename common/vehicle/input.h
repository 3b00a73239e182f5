// What a driver does in one tick. It is the same for every kind of vehicle.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/core/field.h"

namespace switchback {

// A one-shot action, as a count of presses that wraps. The action fires when the count changes, so
// an input that is repeated fires nothing twice.
using Presses = std::uint8_t;

inline constexpr std::size_t kModeButtons = 4;

// A choice among the driving aids that a vehicle's file gives it.
struct Aids {
  bool steering = false;  // less lock at speed, and time to reach it
  bool abs = false;
  bool traction_control = false;
  bool stability_control = false;

  bool operator==(const Aids&) const = default;
  void serialize(auto& ar) {
    ar(field("steering", steering), field("abs", abs), field("traction_control", traction_control),
       field("stability_control", stability_control));
  }
};

struct Input {
  float throttle = 0;   // -1 to 1; negative brakes, then reverses
  float brake = 0;      // 0 to 1; never reverses
  float steer = 0;      // -1 to 1; positive is right
  float rise = 0;       // -1 to 1
  float strafe = 0;     // -1 to 1; positive is right
  float aim_yaw = 0;    // where a turret should point, in half turns right of the nose
  float aim_pitch = 0;  // and in quarter turns above it
  float clutch = 0;     // 0 to 1; 1 is the pedal down
  bool handbrake = false;
  Presses shift_up = 0;
  Presses shift_down = 0;
  Presses flip = 0;   // roll back onto the wheels
  Presses reset = 0;  // ask to be put in a safe place
  Presses hitch = 0;  // hitch a trailer that is in reach, or else drop the last one
  Presses rope = 0;   // tie the tow rope to a vehicle behind, or let it go
  // The gunner's, with the aim. The last three act when they go down.
  bool fire = false;
  bool grip = false;  // close or open a claw; thrust a harpoon, or work its winch
  bool next_arm = false;
  bool turn_load = false;  // end for end
  // How fast the selected arm's target moves and turns, each from -1 to 1.
  float arm_forward = 0;  // also pays out a winch
  float arm_right = 0;
  float arm_up = 0;
  float arm_twist = 0;  // positive is right
  Aids aids_off;
  bool boost = false;
  Presses jump = 0;
  // The step ignores these: they are for a mode to name and read.
  std::array<bool, kModeButtons> mode_buttons{};
  float mode_x = 0;  // -1 to 1
  float mode_y = 0;

  bool works_arm() const {
    return arm_forward != 0 || arm_right != 0 || arm_up != 0 || arm_twist != 0;
  }

  bool operator==(const Input&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kAxis = within(1).in_steps(1.0 / 64);
    constexpr Rule kPedal = within(0, 1).in_steps(1.0 / 64);
    ar(field("throttle", throttle, kAxis), field("brake", brake, kPedal),
       field("steer", steer, kAxis.in_steps(1.0 / 512)), field("rise", rise, kAxis),
       field("clutch", clutch, kPedal), field("handbrake", handbrake), field("shift_up", shift_up),
       field("shift_down", shift_down), field("flip", flip), field("reset", reset),
       field("boost", boost), field("jump", jump), field("strafe", strafe, kAxis),
       field("aim_yaw", aim_yaw, kAxis.in_steps(1.0 / 2048)),
       field("aim_pitch", aim_pitch, kAxis.in_steps(1.0 / 1024)), field("hitch", hitch),
       field("rope", rope),
       // Others learn what came of these from the state.
       field("fire", fire, any().local()), field("grip", grip, any().local()),
       field("next_arm", next_arm, any().local()), field("turn_load", turn_load, any().local()),
       field("arm_forward", arm_forward, kAxis.local()),
       field("arm_right", arm_right, kAxis.local()), field("arm_up", arm_up, kAxis.local()),
       field("arm_twist", arm_twist, kAxis.local()), field("steering_aid_off", aids_off.steering),
       field("abs_off", aids_off.abs), field("traction_control_off", aids_off.traction_control),
       field("stability_control_off", aids_off.stability_control),
       field("button_1", mode_buttons[0], any().local()),
       field("button_2", mode_buttons[1], any().local()),
       field("button_3", mode_buttons[2], any().local()),
       field("button_4", mode_buttons[3], any().local()), field("mode_x", mode_x, kAxis.local()),
       field("mode_y", mode_y, kAxis.local()));
  }
};

inline constexpr std::array kPressedButtons{&Input::shift_up, &Input::shift_down, &Input::flip,
                                            &Input::reset,    &Input::hitch,      &Input::rope,
                                            &Input::jump};

// Every axis within its range, and 0 in place of NaN.
Input sanitized(Input input);
void sanitize(Input& input);
// Sanitized and rounded to the steps of the wire, so that a client predicts with what it sends.
Input quantized(Input input);
// Hands off: every axis at rest, with the aim and the counts of presses kept so that nothing moves
// or fires.
Input released(Input input);
// With these aids off as well.
Input without_aids(Input input, const Aids& aids);
// A driver's input with a gunner's aim, trigger and arms.
Input with_gunner_controls(Input input, const Input& gunner);

}  // namespace switchback
