// The settings that may change in the middle of a drive. Their users read them afresh each time.
#pragma once

#include <string>
#include <string_view>

#include "client/desktop/camera/chase_camera.h"
#include "common/core/field.h"
#include "common/platform/address.h"

namespace switchback::desktop {

struct Preferences {
  static constexpr Rule kFieldOfViewRule = within(40, 100);
  static constexpr Rule kCameraDistanceRule = within(0.6, 2);

  double field_of_view_deg = kDefaultFieldOfViewDeg;
  double camera_distance = 1;  // multiplies the chase camera's
  bool mph = false;
  double force_feedback = 0.5;
  bool invert_force_feedback = false;
  double rumble = 0.5;
  std::string telemetry;  // as `parse_telemetry_address` takes it, or empty for none

  CameraSettings camera() const { return {radians(field_of_view_deg), camera_distance}; }

  bool operator==(const Preferences&) const = default;
  void serialize(auto& ar) {
    ar(field("field_of_view_deg", field_of_view_deg, kFieldOfViewRule),
       field("camera_distance", camera_distance, kCameraDistanceRule), field("mph", mph),
       field("force_feedback", force_feedback, within(0, 1)),
       field("invert_force_feedback", invert_force_feedback), field("rumble", rumble, within(0, 1)),
       field("telemetry", telemetry, any().at_most(256)));
  }
};

// From a dotted address or "localhost", a colon and a port. It looks up no name, which could stall
// a drive. Throws InputError.
Address parse_telemetry_address(std::string_view text);

}  // namespace switchback::desktop
