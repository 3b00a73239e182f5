// The bounce test: a small push down, and a fit of the motion that follows.
#include <cmath>

#include "common/core/scalar.h"
#include "common/measure/test_drive.h"
#include "common/measure/trials.h"

namespace switchback {

// A damped spring has a = -ω² z - c v. Least squares over the bounce gives ω, the undamped
// frequency, even when the dampers are too firm to let the body swing back.
Measurement measure_ride_frequency(const VehicleParams& params) {
  constexpr double kSettlingTime = 10;  // s
  constexpr double kBounceTime = 1;     // s
  constexpr double kPush = 0.05;        // m/s
  TestDrive drive(params);
  while (drive.time() < kSettlingTime) drive.step({});
  const double rest = drive.body().position.z;
  drive.push(kUp * -kPush);

  Vec3 times_z;  // the sums of z, v and a, each times z
  Vec3 times_v;
  while (drive.time() < kSettlingTime + kBounceTime) {
    const BodyState before = drive.body();
    drive.step({});
    const BodyState& after = drive.body();
    const Vec3 motion{(before.position.z + after.position.z) / 2 - rest,
                      (before.velocity.z + after.velocity.z) / 2,
                      (after.velocity.z - before.velocity.z) / drive.dt()};
    times_z += motion * motion.x;
    times_v += motion * motion.y;
  }
  const double stiffness =
      (times_v.z * times_z.y - times_z.z * times_v.y) / (times_z.x * times_v.y - square(times_z.y));
  const Telemetry telemetry = drive.telemetry();
  if (telemetry.chassis_touching || !telemetry.on_ground || !std::isfinite(stiffness) ||
      stiffness <= 0) {
    return Measurement::none("it does not stand on its springs");
  }
  return {std::sqrt(stiffness) / (2 * kPi)};
}

}  // namespace switchback
