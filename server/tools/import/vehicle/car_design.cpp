#include "server/tools/import/vehicle/car_design.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "common/core/scalar.h"

namespace switchback::importer {
namespace {

constexpr double kRideFrequency = 2 * kPi * 1.6;  // rad/s
constexpr double kDampingRatio = 0.45;
constexpr double kMaxRpm = 6500;
constexpr double kPeakPowerRpm = 5800;
constexpr double kEfficiency = 0.9;

// To three digits, which is all that an estimate has.
double rounded(double value) {
  if (value == 0) return 0;
  const double unit = std::pow(10, std::floor(std::log10(std::abs(value))) - 2);
  return std::round(value / unit) * unit;
}

Vec3 rounded(const Vec3& v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

double widest_track(const CarMeasures& measures) {
  return std::ranges::max(measures.axles, {}, &AxleMeasures::track).track;
}

// A vehicle tips at track / (2 × height) g, so this is low enough for its tires to slide first.
double center_of_mass_height(const CarMeasures& measures) {
  double track = 0;
  for (const AxleMeasures& axle : measures.axles)
    track += axle.track / static_cast<double>(measures.axles.size());
  return std::min(0.36 * measures.size.z, 0.35 * track);
}

double drag_area(const CarMeasures& measures) {
  const Vec3& size = measures.size;
  const double boxiness = saturate((size.z / size.y - 0.75) / 0.4);
  return mix(0.27, 0.6, boxiness) * size.y * size.z;
}

void write_body(const CarDesign& car, TomlWriter& file) {
  const CarMeasures& measures = car.measures;
  file.table("body");
  file.number("mass_kg", car.mass);
  file.point("size_m", rounded(measures.size));
  // The mass is nearer the middle than in a solid box.
  file.point("inertia_multiplier", Vec3{0.8, 0.8, 0.85});
  file.number("center_of_mass_height_m", rounded(center_of_mass_height(measures)));
  // Enough for the springs to work, however low the model sits.
  file.number("ground_clearance_m",
              rounded(std::min(std::max(measures.clearance, 0.65 * measures.wheel_radius),
                               measures.size.z / 2)));
  file.number("drag_area_m2", rounded(drag_area(measures)));
}

void write_tire(const CarDesign& car, TomlWriter& file) {
  constexpr double kTurningShare = 0.04;  // of the mass, that the wheels' inertia acts as
  const CarMeasures& measures = car.measures;
  const auto wheels = static_cast<double>(2 * measures.axles.size());
  file.table("tire");
  file.number("radius_m", rounded(measures.wheel_radius));
  file.number("width_m", rounded(std::clamp(measures.wheel_width, 0.2 * measures.wheel_radius,
                                            widest_track(measures) / 2)));
  file.number("inertia_kgm2",
              rounded(kTurningShare * car.mass / wheels * square(measures.wheel_radius)));
  file.number("rolling_resistance", 0.012);
  file.table("tire.longitudinal");
  file.number("extremum_slip", 0.13);
  file.number("extremum_grip", 1.2);
  file.number("asymptote_slip", 1);
  file.number("asymptote_grip", 0.95);
  file.table("tire.lateral");
  file.number("extremum_slip_deg", 10.5);
  file.number("extremum_grip", 1.1);
  file.number("asymptote_slip_deg", 45);
  file.number("asymptote_grip", 1);
}

// Equal springs around the mean of the axles give each the same load.
void write_axles(const CarDesign& car, TomlWriter& file) {
  constexpr double kFullBraking = 1.4 * kGravity;
  constexpr double kFrontBrakeShare = 0.72;
  const std::vector<AxleMeasures>& axles = car.measures.axles;
  const double wheelbase = axles.front().x - axles.back().x;
  const auto is_front = [&](const AxleMeasures& axle) {
    return axles.front().x - axle.x < 0.35 * wheelbase;
  };
  const auto fronts = static_cast<double>(std::ranges::count_if(axles, is_front));
  const auto count = static_cast<double>(axles.size());
  for (const AxleMeasures& axle : axles) {
    const bool front = is_front(axle);
    const bool is_pair = axle.track > 0;
    const double wheels = is_pair ? 2 : 1;
    const double load = car.mass / count / wheels;
    const double spring = load * square(kRideFrequency);
    const double brake =
        kFullBraking * car.mass * car.measures.wheel_radius / wheels *
        (front ? kFrontBrakeShare / fronts : (1 - kFrontBrakeShare) / (count - fronts));
    file.next_table("axle");
    file.number("x_m", axle.x);
    file.number("track_m", axle.track);
    file.number("spring_n_per_m", rounded(spring));
    file.number("damper_ns_per_m", rounded(2 * kDampingRatio * load * kRideFrequency));
    if (is_pair) file.number("anti_roll_n_per_m", rounded(spring * (front ? 0.45 : 0.2)));
    file.number("travel_m", rounded(std::max(0.2, 0.7 * car.measures.wheel_radius)));
    file.number("brake_nm", rounded(brake));
    if (car.drive == DrivenAxles::kAll || front == (car.drive == DrivenAxles::kFront))
      file.flag("driven", true);
    if (front) {
      file.number("max_steer_deg", rounded(35 * (axle.x - axles.back().x) / wheelbase));
      file.number("caster_trail_m", 0.025);
      continue;
    }
    file.number("handbrake_nm", rounded(2 * brake));
    file.comment("Stiffer rear tires with more grip keep the tail in line.");
    file.table("axle.tire.lateral");
    file.number("extremum_slip_deg", 7);
    file.number("extremum_grip", 1.26);
  }
}

// First gear can just about spin the tires, and top gear meets the drag at peak power.
void write_powertrain(const CarDesign& car, TomlWriter& file) {
  constexpr int kGears = 6;
  constexpr double kAirDensity = 1.2;
  constexpr std::array<Vec2, 5> kTorqueShape{
      {{800, 0.64}, {2000, 0.92}, {4000, 1.09}, {kPeakPowerRpm, 1}, {kMaxRpm, 0.85}}};
  std::vector<Vec2> torque;
  torque.reserve(kTorqueShape.size());
  for (const auto [rpm, share] : kTorqueShape)
    torque.push_back({rpm, rounded(share * car.power / from_rpm(kPeakPowerRpm))});
  file.table("engine");
  file.number("max_rpm", kMaxRpm);
  file.points("torque_rpm_nm", torque);

  const double at_wheels = kEfficiency * car.power;
  const double top_speed =
      std::min(std::cbrt(2 * at_wheels / (kAirDensity * drag_area(car.measures))), 100.0);
  const double first_speed = std::min(at_wheels / (0.75 * kGravity * car.mass), top_speed / 3);
  std::vector<double> ratios;
  ratios.reserve(kGears);
  // The steps between gears narrow toward the top.
  for (int gear = 0; gear < kGears; ++gear)
    ratios.push_back(rounded(std::pow(std::min(top_speed / first_speed, 12.0),
                                      std::pow(1 - gear / (kGears - 1.0), 1.25))));
  file.table("gearbox");
  file.numbers("ratios", ratios);
  file.number("reverse_ratio", ratios.front());
  file.number("final_drive",
              rounded(from_rpm(kPeakPowerRpm) * car.measures.wheel_radius / top_speed));
  file.number("efficiency", kEfficiency);
  file.number("shift_time_s", 0.2);
}

void write_aids(TomlWriter& file) {
  constexpr std::array<Vec2, 5> kLockBySpeed{
      {{6, 1}, {12, 0.55}, {20, 0.28}, {30, 0.17}, {60, 0.1}}};
  file.table("steering");
  file.number("time_to_lock_s", 0.25);
  file.points("lock_by_speed_mps", kLockBySpeed);
  file.table("drivetrain");
  file.flag("abs", true);
  file.flag("traction_control", true);
  file.table("assists.flip");
  file.number("lift_mps2", 11);
  file.number("torque_radps2", 40);
  file.number("time_s", 1);
}

}  // namespace

double usual_mass(const CarMeasures& measures) {
  constexpr double kDensity = 120;  // kg/m³ of its box
  return rounded(kDensity * measures.size.x * measures.size.y * measures.size.z);
}

// 130 kW for a car of 1.4 t, and 270 for a truck of 9.
double usual_power(double mass) {
  const double share = mass / 1400;
  return rounded(130e3 * std::min(share, std::pow(share, 0.4)));
}

void write_car(const CarDesign& car, TomlWriter& file) {
  file.text("kind", "wheeled");
  write_body(car, file);
  write_tire(car, file);
  write_axles(car, file);
  write_powertrain(car, file);
  write_aids(file);
}

}  // namespace switchback::importer
