#include "server/tools/lab/drive_log.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <string_view>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

// Writes either the names or the values of the columns, so that one list serves both.
class CsvLine {
 public:
  explicit CsvLine(bool is_header) : is_header_(is_header) {}

  void set_wheel(std::size_t index) {
    if (is_header_) prefix_ = fmt::format("wheel{}_", index);
  }
  void clear_wheel() { prefix_.clear(); }

  void real(std::string_view name, double value) {
    std::array<char, 400> digits;  // NOLINT(*-member-init): room for any double
    const char* end =
        std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, 6).ptr;
    const std::string_view text(digits.cbegin(), end);
    cell(name, text == "-0.000000" ? text.substr(1) : text);
  }
  void whole(std::string_view name, int value) { cell(name, std::to_string(value)); }
  void flag(std::string_view name, bool value) { cell(name, value ? "1" : "0"); }
  void vector(std::string_view name, std::string_view unit, const Vec3& value) {
    const auto named = [&](char axis) {
      return is_header_ ? fmt::format("{}_{}{}", name, axis, unit) : "";
    };
    real(named('x'), value.x);
    real(named('y'), value.y);
    real(named('z'), value.z);
  }

  std::string finished() {
    text_.back() = '\n';
    return text_;
  }

 private:
  void cell(std::string_view name, std::string_view value) {
    text_.append(prefix_).append(is_header_ ? name : value).push_back(',');
  }

  bool is_header_;
  std::string prefix_;
  std::string text_;
};

// These columns and their order are promised to scripts.
void add_fixed_columns(CsvLine& line, double time, const BodyState& body,
                       const Telemetry& telemetry) {
  const double heading_deg = degrees(heading(body.orientation));
  line.real("time_s", time);
  line.real("x_m", body.position.x);
  line.real("y_m", body.position.y);
  line.real("z_m", body.position.z);
  line.real("heading_deg", heading_deg <= -179.9999995 ? 180 : heading_deg);  // also once rounded
  line.real("speed_mps", body.forward_speed());
  for (std::size_t i = 0; i < telemetry.wheels.size(); ++i) {
    line.set_wheel(i);
    line.real("load_n", telemetry.wheels[i].load);
    line.real("compression_m", telemetry.wheels[i].compression);
  }
  line.clear_wheel();
}

void add_vehicle(CsvLine& line, const VehicleState& vehicle, const Telemetry& telemetry) {
  const Basis axes = basis_of(vehicle.body.orientation);
  line.real("roll_deg", degrees(trig::atan2(axes.left.z, axes.up.z)));
  line.real("pitch_deg", degrees(trig::atan2(-axes.forward.z, length(axes.forward.xy()))));
  line.vector("velocity", "_mps", vehicle.body.velocity);
  line.vector("angular_velocity", "_radps", vehicle.body.angular_velocity);
  line.real("throttle", vehicle.controls.throttle);
  line.real("brake", vehicle.controls.brake);
  line.real("steer", vehicle.controls.steer);
  line.real("rise", vehicle.controls.rise);
  line.real("clutch", vehicle.controls.clutch);
  line.flag("handbrake", vehicle.controls.handbrake);
  line.real("engine_rpm", telemetry.engine_rpm);
  line.whole("gear", telemetry.gear);
  line.flag("braking", telemetry.braking);
  line.flag("on_ground", telemetry.on_ground);
  line.real("time_off_ground_s", telemetry.time_off_ground);
  line.flag("on_water", telemetry.on_water);
  line.flag("inverted", telemetry.inverted);
  line.flag("chassis_touching", telemetry.chassis_touching);
  line.flag("chassis_was_touching", telemetry.chassis_was_touching);
  line.flag("asleep", vehicle.asleep);
  line.whole("respawns", vehicle.respawns);
  line.real("steering_torque_nm", telemetry.steering_torque);
}

void add_wheel(CsvLine& line, const WheelTelemetry& wheel) {
  line.flag("on_ground", wheel.on_ground);
  line.whole("contacts", wheel.contact_count);
  line.whole("surface", wheel.surface);
  line.real("travel_m", wheel.travel);
  line.real("steer_deg", degrees(wheel.steer_angle));
  line.real("spin_radps", wheel.spin);
  line.real("rotation_deg", degrees(wheel.rotation));
  line.real("slip_ratio", wheel.slip_ratio);
  line.real("slip_angle_deg", degrees(wheel.slip_angle));
  line.real("normal_impulse_ns", wheel.normal_impulse);
  line.real("along_impulse_ns", wheel.along_impulse);
  line.real("across_impulse_ns", wheel.across_impulse);
  line.real("motor_torque_nm", wheel.motor_torque);
  line.real("brake_torque_nm", wheel.brake_torque);
  line.real("chassis_torque_nm", wheel.chassis_torque);
  line.real("aligning_torque_nm", wheel.aligning_torque);
  line.real("lean_deg", degrees(wheel.lean));
  line.vector("hub", "_m", wheel.hub);
  line.vector("contact", "_m", wheel.contact_point);
  line.vector("normal", "", wheel.normal);
  line.vector("along", "", wheel.along);
  line.vector("across", "", wheel.across);
}

}  // namespace

std::string log_line(LogLine kind, const World& world, const VehicleState& vehicle,
                     std::optional<AiColumns> ai) {
  CsvLine line(kind == LogLine::kHeader);
  const Telemetry telemetry = world.inspect(vehicle);
  add_fixed_columns(line, static_cast<double>(world.tick()) / world.tick_rate(), vehicle.body,
                    telemetry);
  add_vehicle(line, vehicle, telemetry);
  for (std::size_t i = 0; i < telemetry.wheels.size(); ++i) {
    line.set_wheel(i);
    add_wheel(line, telemetry.wheels[i]);
  }
  line.clear_wheel();
  if (ai) {
    line.whole("laps", ai->laps);
    line.whole("resets", ai->resets);
  }
  return line.finished();
}

}  // namespace switchback
