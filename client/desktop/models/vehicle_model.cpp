#include "client/desktop/models/vehicle_model.h"

#include "client/desktop/models/car_bodies.h"
#include "client/desktop/models/wheels.h"

namespace switchback::desktop {
namespace {

Envelope envelope_of(const Outline& outline, const Telemetry& telemetry) {
  Envelope envelope{.rear = outline.chassis.min.x,
                    .front = outline.chassis.max.x,
                    .half_width = outline.chassis.half_size().y,
                    .ground = -outline.rest_height,
                    .floor = outline.chassis.min.z,
                    .roof = outline.chassis.max.z};
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    if (!envelope.arches.empty() && envelope.arches.back().x == wheel.hub.x) continue;
    envelope.arches.push_back(
        {wheel.hub.x, wheel.radius, std::max(std::abs(wheel.hub.y) - wheel.width / 2, 0.0)});
  }
  return envelope;
}

}  // namespace

BodyStyle choose_style(const Outline& outline, const Telemetry& telemetry) {
  const double body_length = 2 * outline.chassis.half_size().x;
  const double height = outline.chassis.max.z + outline.rest_height;
  if (telemetry.wheels.size() > 4 || height > 2.5) return BodyStyle::kTruck;
  // Sedans are about 0.3 times as tall as they are long, and 4×4s over 0.38.
  return height > 0.36 * body_length && height > 1.55 ? BodyStyle::kOffroader : BodyStyle::kSedan;
}

VehicleModel make_model(const Outline& outline, const Telemetry& telemetry) {
  const Envelope envelope = envelope_of(outline, telemetry);
  switch (choose_style(outline, telemetry)) {
    case BodyStyle::kOffroader:
      return {offroader_body(envelope), lugged_wheel()};
    case BodyStyle::kTruck:
      return {truck_body(envelope), lugged_wheel()};
    case BodyStyle::kSedan:
      break;
  }
  return {sedan_body(envelope), road_wheel()};
}

void VehicleModel::add_pieces(const Pose& pose, const Telemetry& telemetry, Color paint,
                              std::vector<Piece>& pieces) const {
  pieces.push_back({.mesh = body, .pose = pose, .tint = paint, .brake_lights = telemetry.braking});
  const Frame frame = pose.frame();
  for (const WheelTelemetry& shown : telemetry.wheels) {
    const Quat turned = from_roll_pitch_yaw(0, shown.rotation, -shown.steer_angle);
    pieces.push_back({.mesh = wheel,
                      .pose = {frame.to_world(shown.hub), pose.orientation * turned},
                      .scale = {shown.radius, shown.width, shown.radius},
                      .tint = paint});
  }
}

}  // namespace switchback::desktop
