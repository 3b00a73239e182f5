#include "client/desktop/rig/forza_dash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "client/desktop/rig/tire_slip.h"
#include "common/core/assert.h"
#include "common/vehicle/readout.h"

namespace switchback::desktop {
namespace {

// Forza's description gives neither. Its readers expect these.
constexpr int kReverseGear = 0;
constexpr int kNeutralGear = 11;
constexpr int kLowestPerformanceIndex = 100;

// Front left, front right, rear left and rear right.
using Corners = std::array<TireSlip, 4>;

// Little-endian, with no padding.
struct DashWriter {
  void integer(std::int64_t value, int size = 4) {
    for (int i = 0; i < size; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
  }
  void reals(std::initializer_list<double> values) {
    for (const double value : values)
      integer(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
  }
  void each(const Corners& corners, double (*value_of)(const TireSlip&)) {
    for (const TireSlip& corner : corners) reals({corner.wheel != nullptr ? value_of(corner) : 0});
  }
  void zeros(std::size_t words) { bytes.resize(bytes.size() + 4 * words); }
  // From the body's forward, left and up to Forza's right, up and forward.
  void local(const Vec3& vector) { reals({-vector.y, vector.z, vector.x}); }
  void pedal(double share) { integer(std::lround(255 * saturate(share)), 1); }

  Bytes bytes;
};

// Of the first and the last axle. A single wheel stands for both of its sides.
Corners corners_of(const std::vector<TireSlip>& slips) {
  if (slips.empty()) return {};
  const auto second = [](const TireSlip& slip) { return slip.axle->track_m > 0 ? 1U : 0U; };
  return {slips.front(), slips[second(slips.front())],
          slips[slips.size() - 1 - second(slips.back())], slips.back()};
}

// 0 drives the front wheels, 1 the rear, and 2 all.
int drivetrain_type(const VehicleSpec& spec, const Corners& corners) {
  if (corners.front().axle == nullptr || spec.wheels->tracked) return 2;
  if (!corners.front().axle->driven) return 1;
  return corners.back().axle->driven ? 2 : 0;
}

void write_motion(DashWriter& out, const ShownVehicle& vehicle, double dt) {
  const BodyState& body = vehicle.state.body;
  const Basis axes = basis_of(body.orientation);
  // The jump of a correction is no motion for a rig to follow.
  const Vec3 change = vehicle.teleported ? Vec3{} : body.velocity - vehicle.before.body.velocity;
  out.local(axes.to_local(change / dt));
  out.local(axes.to_local(body.velocity));
  // Forza's axes are left-handed, which reverses every rotation.
  out.local(-axes.to_local(body.angular_velocity));
  out.reals({std::atan2(axes.forward.x, axes.forward.y), -std::asin(clamp_abs(axes.forward.z, 1)),
             std::atan2(-axes.left.z, axes.up.z)});
}

void write_wheels(DashWriter& out, const Corners& corners) {
  out.each(corners, [](const TireSlip& at) {
    return at.wheel->travel > 0 ? saturate(at.wheel->compression / at.wheel->travel) : 0;
  });
  out.each(corners, [](const TireSlip& at) { return at.ratio; });
  out.each(corners, [](const TireSlip& at) { return at.wheel->spin; });
  out.zeros(12);  // rumble strips, puddles and surface rumble
  out.each(corners, [](const TireSlip& at) { return at.angle; });
  out.each(corners, [](const TireSlip& at) { return at.combined(); });
  out.each(corners, [](const TireSlip& at) { return at.wheel->compression; });
}

void write_controls(DashWriter& out, const Input& controls, const Telemetry& telemetry, int gear) {
  // The key that brakes a vehicle then drives it backward.
  const double pedal = std::abs(controls.throttle);
  const bool throttle_brakes = telemetry.braking && controls.throttle * telemetry.speed < 0;
  out.pedal(throttle_brakes ? 0 : pedal);
  out.pedal(std::max<double>(controls.brake, throttle_brakes ? pedal : 0));
  out.pedal(controls.clutch);
  out.pedal(controls.handbrake ? 1 : 0);
  out.integer(gear < 0 ? kReverseGear : gear == 0 ? kNeutralGear : gear, 1);
  out.integer(std::lround(127 * controls.steer), 1);
  out.integer(0, 2);  // the driving line, and the difference from an AI's braking
}

}  // namespace

Bytes dash_packet(const World& world, const ShownVehicle& vehicle, Tick tick,
                  const RaceProgress& progress) {
  const VehicleState& state = vehicle.state;
  const VehicleSpec& spec = world.spec(state.model);
  const Telemetry telemetry = world.inspect(state);
  const std::optional<EngineParams>& engine = spec.powertrain.engine;
  DashWriter out;
  out.integer(1);  // a race is on
  out.integer(tick * 1000 / world.tick_rate());
  out.reals({spec.max_engine_rpm, engine ? engine->idle_rpm : 0, telemetry.engine_rpm});
  write_motion(out, vehicle, world.tick_seconds());
  const Corners corners = corners_of(tire_slips(spec, telemetry));
  write_wheels(out, corners);
  out.integer(static_cast<std::int64_t>(state.model) + 1);
  out.integer(0);  // the class
  out.integer(kLowestPerformanceIndex);
  out.integer(drivetrain_type(spec, corners));
  out.integer(engine ? readout_of(world.params(state.model), state, telemetry).engine.cylinders
                     : 0);

  // What "Dash" adds to "Sled".
  double power = 0;
  for (const WheelTelemetry& wheel : telemetry.wheels) power += wheel.motor_torque * wheel.spin;
  const double engine_speed = telemetry.engine_rpm * kPi / 30;
  const Vec3& at = state.body.position;
  out.reals({at.x, at.z, at.y, length(state.body.velocity), power,
             engine_speed > 1 ? power / engine_speed : 0});
  out.zeros(5);    // tire temperatures and boost
  out.reals({1});  // a full tank
  out.reals({progress.distance, progress.best_lap, progress.last_lap, progress.current_lap,
             progress.race_time});
  out.integer(progress.laps, 2);
  out.integer(std::clamp(progress.position, 0, 255), 1);
  const int direction = telemetry.speed < -0.5 ? -1 : 1;
  write_controls(out, state.controls, telemetry,
                 spec.powertrain.gearbox ? telemetry.gear : direction);
  SB_ASSERT(out.bytes.size() == kDashPacketSize);
  return std::move(out.bytes);
}

}  // namespace switchback::desktop
