#include "tests/scenario/random_vehicle.h"

#include <cmath>

#include "common/core/scalar.h"
#include "tests/support/rig/scenes.h"

namespace switchback {
namespace {

// Evenly on a logarithmic scale.
double spread(Random& random, double low, double high) {
  return low * std::pow(high / low, random.unit());
}

template <class Choice>
Choice pick(Random& random) {
  return static_cast<Choice>(random.below(enum_names(Choice{}).size()));
}

DifferentialParams random_differential(Random& random, double torque) {
  return {pick<DifferentialType>(random), random.between(1, 6), random.between(0, 0.1 * torque)};
}

TireParams random_tire(Random& random, double size, double mass) {
  TireParams tire{.radius_m = size * random.between(0.06, 0.12)};
  tire.width_m = tire.radius_m * random.between(0.3, 1);
  tire.inertia_kgm2 = mass * square(tire.radius_m) * spread(random, 0.001, 0.04);
  tire.rolling_resistance = random.chance(0.5) ? random.between(0, 0.05) : 0;
  tire.contact = pick<WheelShape>(random);
  tire.model = pick<TireModel>(random);
  tire.longitudinal = {random.between(0.05, 0.3), random.between(0.6, 1.8), random.between(0.4, 2),
                       random.between(0.4, 1.2)};
  tire.lateral = {random.between(3, 15), random.between(0.6, 1.8), random.between(20, 90),
                  random.between(0.4, 1.2)};
  tire.offroad = {random.between(0.5, 2), spread(random, 2, 30)};
  tire.load_sensitivity = random.chance(0.5) ? random.between(0, 0.4) : 0;
  tire.max_load_factor = spread(random, 1.2, 100);
  tire.low_speed_hold = random.chance(0.8);
  return tire;
}

AxleParams random_axle(Random& random, double size, double corner_mass, double radius) {
  const double pace = 2 * kPi * spread(random, 0.9, 5);  // rad/s
  const double critical = 2 * corner_mass * pace;
  const double locking = corner_mass * kGravity * radius;
  AxleParams axle{.track_m = size * random.between(0.3, 0.5),
                  .spring_n_per_m = corner_mass * pace * pace,
                  .damper_ns_per_m = critical * spread(random, 0.1, 1.5),
                  .travel_m = kGravity / (pace * pace) * random.between(1.5, 2.5) + 0.03};
  if (random.chance(0.5)) axle.rebound_damper_ns_per_m = critical * spread(random, 0.1, 1.5);
  if (random.chance(0.5)) axle.anti_roll_n_per_m = axle.spring_n_per_m * spread(random, 0.1, 10);
  if (random.chance(0.3)) axle.suspension_bias_m = axle.travel_m * random.between(-0.2, 0.2);
  if (random.chance(0.6)) axle.max_steer_deg = random.between(-20, 45);
  axle.brake_nm = locking * random.between(0, 4);
  axle.handbrake_nm = locking * random.between(0, 2);
  axle.handbrake_grip_loss = random.between(0, 0.8);
  axle.driven = random.chance(0.6);
  axle.torque_share = random.between(0.3, 3);
  axle.differential = random_differential(random, locking);
  if (random.chance(0.2)) {
    axle.left = {radius * random.between(0.9, 1.1),
                 Vec3{0.01, 0.01, 0} * size,
                 random.chance(0.5),
                 random.between(0, 1),
                 random.between(0.5, 2),
                 random.between(0.5, 2)};
  }
  return axle;
}

void add_power(Random& random, double wheel_torque, WheeledParams& own) {
  own.axles.back().driven = true;
  own.drivetrain = {random_differential(random, wheel_torque), 0, random.chance(0.5),
                    random.chance(0.5)};
  if (random.chance(0.25)) {
    own.motor = {.top_speed_mps = random.between(5, 60), .torque_nm = wheel_torque};
    return;
  }
  const double max_rpm = random.between(2500, 12000);
  const double final_drive = spread(random, 2, 15);
  const double peak = wheel_torque / (4 * final_drive);
  own.engine = {.idle_rpm = random.between(0, 1200),
                .max_rpm = max_rpm,
                .torque_rpm_nm = {{0, 0.6 * peak}, {max_rpm / 2, peak}, {max_rpm, 0.7 * peak}},
                .speed_feedback = pick<SpeedFeedback>(random)};
  own.gearbox = {.automatic = random.chance(0.7),
                 .ratios = {4, 2.3, 1.5, 1},
                 .final_drive = final_drive,
                 .shift_time_s = random.between(0, 0.6)};
}

VehicleParams draw_vehicle(Random& random) {
  const double mass = spread(random, 50, 30000);
  const double size = std::cbrt(mass) * random.between(0.35, 0.6);
  VehicleParams vehicle{.name = "random"};
  vehicle.body = {
      .mass_kg = mass,
      .inertia_multiplier = {spread(random, 0.4, 3), spread(random, 0.5, 3), 1},
      .size_m = {size, size * random.between(0.35, 0.55), size * random.between(0.3, 0.45)},
      .center_of_mass_height_m = size * random.between(0.1, 0.2),
      .center_of_mass_offset_m = Vec3{0.03, 0.02, 0} * (size * random.between(-1, 1)),
      .drag_area_m2 = random.chance(0.5) ? 0.04 * size * size : 0};
  WheeledParams& own = wheeled(vehicle);
  own.tire = random_tire(random, size, mass);
  const int axles = random.chance(0.6) ? 2 : 3 + static_cast<int>(random.below(4));
  for (int i = 0; i < axles; ++i) {
    own.axles.push_back(random_axle(random, size, mass / (2 * axles), own.tire.radius_m));
    own.axles.back().x_m =
        size * (mix(0.33, -0.33, i / (axles - 1.0)) + random.between(-0.03, 0.03));
  }
  own.steering = {random.unit(), random.between(0, 0.5)};
  add_power(random, mass * kGravity * own.tire.radius_m * spread(random, 0.3, 4), own);
  return vehicle;
}

}  // namespace

VehicleParams random_vehicle(Random& random, bool assisted) {
  VehicleParams vehicle = draw_vehicle(random);
  while (!find_problems(vehicle).empty()) vehicle = draw_vehicle(random);
  if (!assisted) return vehicle;
  vehicle.assists = {random.between(0, 10), Vec3{2, 3, 4} * random.unit(), {}, FlipParams{}};
  if (random.chance(0.5)) vehicle.assists.upright = {30, 40, spread(random, 1, 1e4), 10};
  vehicle.body.downforce_area_m2 = random.between(-1, 3);
  vehicle.body.max_speed_mps = spread(random, 10, 500);
  wheeled(vehicle).tire.suspension_axis_normals = random.chance(0.5);
  wheeled(vehicle).tire.max_slope_deg = random.between(30, 100);
  wheeled(vehicle).drivetrain.reaction_torque = random.between(0, 2);
  return vehicle;
}

Input random_input(Random& random) {
  const auto axis = [&](double low) {
    return static_cast<float>(std::clamp(random.between(2 * low - 0.3, 2), low, 1.0));
  };
  const auto presses = [&] { return static_cast<Presses>(random.chance(0.1) ? 1 : 0); };
  return {.throttle = axis(-1),
          .brake = random.chance(0.25) ? axis(0) : 0,
          .steer = axis(-1),
          .clutch = random.chance(0.1) ? axis(0) : 0,
          .handbrake = random.chance(0.15),
          .shift_up = presses(),
          .shift_down = presses(),
          .flip = presses()};
}

Level rolling_hills(std::uint64_t seed) {
  Random random(seed);
  const Vec2 phase{random.between(0, 6), random.between(0, 6)};
  Level level = cell_level(257, 2);
  HeightGrid& grid = level.terrain;
  for (int row = 0; row < grid.rows; ++row) {
    const double north = std::sin(row / 9.0 + phase.y);
    for (int column = 0; column < grid.columns; ++column) {
      grid.heights[grid.index(column, row)] =
          static_cast<float>(2 * north * std::sin(column / 7.0 + phase.x));
    }
  }
  return level;
}

}  // namespace switchback
