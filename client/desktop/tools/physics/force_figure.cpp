#include "client/desktop/tools/physics/force_figure.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/scalar.h"
#include "common/sim/actor.h"

namespace switchback::desktop::physics {
namespace {

constexpr double kFloatsUnderAHull = 8;
constexpr double kShortestLoad = 0.6;  // m of arrow, for a wheel of a small vehicle

// Among how many arrows its weight is divided. A rotor has one, which may be longer.
double bearers_of(const Model& model) {
  if (model.vehicle.outline().habitat == Habitat::kAir) return 3;
  const std::size_t wheels = model.rail_probes.size();
  return wheels > 0 ? static_cast<double>(wheels) : kFloatsUnderAHull;
}

}  // namespace

double force_scale(const Model& model, int zoom) {
  const double load = model.vehicle.body().mass * kGravity / bearers_of(model);
  const double wanted = load / std::max(model.vehicle.outline().radius / 3.5, kShortestLoad);
  // The series has three steps to a decade, which are nearly even in the logarithm.
  const double step = std::round(3 * std::log10(wanted)) - zoom;
  const double decade = std::floor(step / 3);
  return std::array{1, 2, 5}[static_cast<std::size_t>(step - 3 * decade)] * std::pow(10, decade);
}

void add_forces(const Reading& reading, double scale, Figure& figure) {
  const auto add = [&](Layer layer, const Vec3& at, const Vec3& force) {
    figure.arrows.push_back({layer, at, at + force / scale});
  };
  for (const WheelReading& wheel : reading.wheels) {
    const WheelTelemetry& ground = wheel.telemetry;
    if (!ground.on_ground) continue;
    add(Layer::kSuspension, ground.contact_point, ground.normal * ground.load);
    add(Layer::kSide, ground.contact_point, ground.across * wheel.force.y);
    add(Layer::kDrive, ground.contact_point, ground.along * wheel.force.x);
    if (!wheel.limit) continue;
    figure.add_ellipse(Layer::kCircles, ground.contact_point,
                       ground.along * (wheel.limit->x / scale),
                       ground.across * (wheel.limit->y / scale),
                       wheel.usage() < kAtTheLimit ? Stress::kPlain : Stress::kAlarm);
  }
  for (const Force& lift : reading.buoyancy) add(Layer::kBuoyancy, lift.at, lift.force);
  add(Layer::kThrust, reading.frame.origin, reading.thrust_and_drag);
  figure.dots.push_back({Layer::kThrust, reading.frame.origin});
  for (const Force& push : reading.contact_forces) add(Layer::kContacts, push.at, push.force);
}

void add_contact_points(const Reading& reading, Figure& figure) {
  for (const WheelReading& wheel : reading.wheels) {
    if (!wheel.telemetry.on_ground) continue;
    figure.dots.push_back({Layer::kContacts, wheel.telemetry.contact_point});
  }
  for (const Vec3& point : reading.contact_points) figure.dots.push_back({Layer::kContacts, point});
}

}  // namespace switchback::desktop::physics
