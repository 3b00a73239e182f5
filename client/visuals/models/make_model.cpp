#include "client/visuals/models/make_model.h"

#include <variant>

#include "client/visuals/models/baked_model.h"
#include "client/visuals/models/generated_models.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr double kBargeShare = 0.75;       // of its box that a hull fills, from which it is flat
constexpr double kStoneDensity = 1500;     // kg/m³
constexpr double kMaxOpenCarHeight = 2.2;  // m

Envelope envelope_of(const VehicleSpec& spec, const Telemetry& telemetry) {
  Envelope envelope{.rear = spec.chassis.min.x,
                    .front = spec.chassis.max.x,
                    .half_width = spec.chassis.half_size().y,
                    .ground = -spec.rest_height,
                    .floor = spec.chassis.min.z,
                    .roof = spec.chassis.max.z};
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    if (!envelope.arches.empty() && envelope.arches.back().x == wheel.hub.x) continue;
    envelope.arches.push_back(
        {wheel.hub.x, wheel.radius, std::max(std::abs(wheel.hub.y) - wheel.width / 2, 0.0)});
  }
  return envelope;
}

// One call for each kind, so that a new kind does not compile until it has a model.
struct ModelOfKind {
  const VehicleParams& params;
  const VehicleSpec& spec;
  const Telemetry& telemetry;
  const Envelope& envelope;

  RenderModel operator()(const WheeledParams& /*kind*/) const {
    if (shows_its_driver(params))
      return {stripped_body(envelope, !params.hard_parts.empty()), road_wheel()};
    const BodyStyle style = choose_style(spec, telemetry);
    if (style == BodyStyle::kOffroader) return {offroader_body(envelope), lugged_wheel()};
    if (style == BodyStyle::kTruck)
      return {truck_body(envelope, !params.arms.empty()), lugged_wheel()};
    return {sedan_body(envelope), road_wheel()};
  }
  RenderModel operator()(const TankParams& /*kind*/) const { return tank_model(envelope); }
  RenderModel operator()(const MotorcycleParams& /*kind*/) const {
    return motorcycle_model(envelope);
  }
  RenderModel operator()(const TrailerParams& /*kind*/) const {
    return trailer_model(envelope, spec.coupler.value_or(spec.front_eye()), telemetry);
  }
  RenderModel operator()(const HovercraftParams& /*kind*/) const {
    return hovercraft_model(envelope);
  }
  RenderModel operator()(const HelicopterParams& kind) const {
    return helicopter_model(envelope, kind.rotor.radius_m, kind.supports.spread_m);
  }
  RenderModel operator()(const BoatParams& /*kind*/) const {
    if (params.body.displacement_share < kBargeShare) return motorboat_model(envelope);
    const std::vector<SeatParams> seats = seats_of(params);
    return barge_model(envelope,
                       to_body_frame(params.body, seats.empty() ? Vec3{} : seats.front().at_m));
  }
  RenderModel operator()(const FixedTurretParams& /*kind*/) const {
    return {plinth_body(envelope)};
  }
  RenderModel operator()(const LooseParams& kind) const {
    if (params.pad) return pad_model(envelope, *params.pad, kind.shape != BodyShape::kBox);
    if (kind.shape == BodyShape::kSphere) return {ball_body(envelope)};
    if (kind.shape == BodyShape::kCylinder) return {barrel_body(envelope)};
    if (kind.shape == BodyShape::kCone) return {cone_body(envelope)};
    const Vec3& size = params.body.size_m;
    if (size.x > 5 * std::max(size.y, size.z))
      return {beam_body(envelope, !params.hard_parts.empty())};
    if (params.body.mass_kg > kStoneDensity * size.x * size.y * size.z)
      return {block_body(envelope)};
    return {params.soft_parts.empty() ? crate_body(envelope) : bale_body(envelope)};
  }
};

}  // namespace

BodyStyle choose_style(const VehicleSpec& spec, const Telemetry& telemetry) {
  const double body_length = 2 * spec.chassis.half_size().x;
  const double height = spec.chassis.max.z + spec.rest_height;
  if (telemetry.wheels.size() > 4 || height > 2.5) return BodyStyle::kTruck;
  // Sedans are about 0.3 times as tall as they are long, and 4×4s over 0.38.
  return height > 0.36 * body_length && height > 1.55 ? BodyStyle::kOffroader : BodyStyle::kSedan;
}

bool shows_its_driver(const VehicleParams& params) {
  if (params.look) return false;
  return std::holds_alternative<MotorcycleParams>(params.kind) ||
         (std::holds_alternative<WheeledParams>(params.kind) && params.damage &&
          !params.damage->armored_cab && params.body.size_m.z < kMaxOpenCarHeight);
}

RenderModel make_model(const VehicleParams& params, const VehicleSpec& spec,
                       const Telemetry& telemetry) {
  const Envelope envelope = envelope_of(spec, telemetry);
  const LiveryOptions livery{.player_color = !spec.is_prop,
                             .brake_lights = spec.wheels && !spec.wheels->tracked};
  RenderModel model = params.look
                          ? baked_model(params, telemetry, livery)
                          : std::visit(ModelOfKind{params, spec, telemetry, envelope}, params.kind);
  if (params.turret) model.gun = make_turret_model(params);
  if (params.boost) model.glow = boost_flames(envelope);
  if (spec.hitch) model.tow_bar = tow_bar(envelope, *spec.hitch);
  return model;
}

}  // namespace switchback
