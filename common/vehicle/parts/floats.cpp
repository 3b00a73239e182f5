#include "common/vehicle/parts/floats.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

// Floats stand at Gauss's points, ±1/√3 of a half width, where two have the same second moment of
// area as the whole. That gives a box its true stability in roll and pitch.
constexpr double kGauss = 0.5773502691896257;
// Slow motion sheds energy in waves, as drag would at this speed in m/s. It lets a hull settle.
constexpr double kWaveMakingSpeed = 0.6;
// Flow along the hull makes it a wing, which resists sideways and vertical motion in proportion.
constexpr double kHullLift = 0.25;
constexpr double kWheelDrag = 0.8;

// The float's axis that is nearest to vertical, as long as the float and pointing up.
Vec3 upright_axis(const Float& part, const Vec3& world_up) {
  const Vec3 rise = component_product(part.size, world_up);
  const Vec3 height = absolute(rise);
  if (height.z >= std::max(height.x, height.y)) return kUp * (part.size.z * sign(rise.z));
  return height.x > height.y ? kForward * (part.size.x * sign(rise.x))
                             : kLeft * (part.size.y * sign(rise.y));
}

}  // namespace

std::vector<Float> build_floats(const BodyParams& body, const Box& chassis,
                                const WheelProbes& wheels) {
  const Vec3 half = chassis.half_size();
  const Vec3 size{half.x / 2, half.y, 2 * half.z};
  const Vec3 faces{half.y * half.z / 2, half.x * half.z / 2, half.x * half.y / 2};
  std::vector<Float> floats;
  for (const double x : {-1 - kGauss, -1 + kGauss, 1 - kGauss, 1 + kGauss}) {
    for (const double y : {kGauss, -kGauss}) {
      floats.push_back({chassis.center() + Vec3{x * half.x / 2, y * half.y, 0}, size,
                        size.x * size.y * size.z * body.displacement_share,
                        component_product(faces, body.water_drag)});
    }
  }
  for (const WheelProbe& wheel : wheels) {
    if (wheel.rides_on_water) continue;
    const Vec3 box{2 * wheel.radius, 2 * wheel.half_width, 2 * wheel.radius};
    floats.push_back({wheel.hard_point - kUp * (wheel.travel / 2), box, 0,
                      Vec3{box.y * box.z, box.x * box.z, box.x * box.y} * kWheelDrag});
  }
  return floats;
}

double draft_of(const BodyParams& body, const Box& chassis) {
  const Vec3 half = chassis.half_size();
  return body.mass_kg /
         (kWaterDensity * 4 * half.x * half.y * std::max(body.displacement_share, 1e-9));
}

bool apply_water(const std::vector<Float>& floats, StepContext& step) {
  SB_ASSERT(step.surroundings.water_depths.size() == floats.size());
  const BodyModel& body = step.body;
  const auto count = static_cast<double>(floats.size());
  bool wet = false;
  // Buoyancy comes first, so that drag sees a floating body as it is: at rest.
  InlineVector<Vec3, kMaxFloats> centers;
  InlineVector<double, kMaxFloats> shares;
  for (std::size_t i = 0; i < floats.size(); ++i) {
    const Float& part = floats[i];
    const Vec3 axis = upright_axis(part, step.world_up);
    // At the middle of the tick, like a spring by the trapezoid rule.
    const double rising =
        dot(step.start.velocity + cross(step.start.spin, part.center), step.world_up);
    const double depth = step.surroundings.water_depths[i] - rising * step.dt / 2;
    const double share = saturate(0.5 + depth / dot(axis, step.world_up));
    centers.push_back(part.center - axis * ((1 - share) / 2));
    shares.push_back(share);
    wet = wet || share > 0;
    const double lift = kWaterDensity * step.surroundings.environment.gravity * part.volume * share;
    step.add_impulse(step.world_up * (lift * step.dt), centers[i]);
    if (step.telemetry != nullptr && lift > 0)
      step.telemetry->buoyancy.push_back({centers[i], step.world_up * lift});
  }

  const Twist moving = step.next;
  for (std::size_t i = 0; i < floats.size(); ++i) {
    if (shares[i] == 0) continue;
    const Vec3 flow = moving.velocity + cross(moving.spin, centers[i]);
    const double lift = kHullLift * std::abs(flow.x);
    const Vec3 speed = absolute(flow) + Vec3{0, lift, lift} + Vec3{1, 1, 1} * kWaveMakingSpeed;
    // The bottom is all wet as soon as any of the side is.
    const Vec3 wetted{shares[i], shares[i], saturate(10 * shares[i])};
    const Vec3 damper = component_product(component_product(floats[i].drag_area, wetted), speed) *
                        (kWaterDensity / 2 * step.dt);
    // Implicit against the float's share of the body, so that no drag can reverse a motion.
    const auto impulse = [&](double damping, double velocity, const Vec3& axis) {
      return axis *
             (-damping * velocity / (1 + damping * count * body.inverse_mass_at(centers[i], axis)));
    };
    // The water here is still, but a wave's rises with the hull. Resisting heave along the body's
    // axes would make a pitching hull a fin that swims, so heave is resisted straight up and down.
    const Vec3& up = step.world_up;
    const double heave = dot(flow, up);
    const Vec3 level = flow - up * heave;
    step.add_impulse(impulse(damper.x, level.x, kForward) + impulse(damper.y, level.y, kLeft) +
                         impulse(damper.z, level.z, kUp) +
                         impulse(dot(damper, component_product(up, up)), heave, up),
                     centers[i]);
  }
  return wet;
}

}  // namespace switchback
