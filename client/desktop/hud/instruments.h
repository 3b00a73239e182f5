// What a driver sees over the world: instruments, keys and hints.
#pragma once

#include <span>
#include <string_view>

#include "client/desktop/camera/camera_rig.h"
#include "client/desktop/hud/hud.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/scene/view.h"

namespace switchback::desktop::ui {

inline constexpr float kDialRadius = 84;
inline constexpr double kMetersPerMile = 1609.344;

// What the dial reads, by what the vehicle can do.
struct Dial {
  std::string above;
  std::string figure;
  std::string unit;
  std::string below;
  double arc = 0;  // from 0 to 1, as is the redline
  double redline = 1;
};

// `floor` is the height of the ground or the water under the vehicle.
Dial read_dial(const Catalog& catalog, const VehicleSpec& spec, const PosedVehicle& vehicle,
               double floor, bool mph = false);

// The dial of the followed vehicle, if it is shown, and the bars of its gear.
void draw_vehicle_instruments(const HudFrame& frame, const CameraRig& rig, bool mph = false);
// Over the dial.
void draw_seat_line(std::string_view text);
// On the point of the world that a barrel points at.
void draw_sight(const View& view, const Vec3& point);
// A line at the bottom left.
void draw_key_hints(std::span<const KeyHint> hints);
// One line, high in the middle.
void draw_hint(std::string_view text);

}  // namespace switchback::desktop::ui
