// A step's trace as a figure: forces as arrows, and the shapes that collide as wire frames.
#pragma once

#include "client/desktop/tools/physics/figure.h"
#include "common/sim/step_trace.h"

namespace switchback::desktop::physics {

// From this share of its grip on, a tire is drawn as being at its limit.
inline constexpr double kFullGripUsage = 0.98;

// Along the wheel (x) and to its left, over a tick of `dt` seconds.
inline Vec2 tire_force(const WheelTelemetry& wheel, double dt) {
  return Vec2{wheel.along_impulse, wheel.across_impulse} * (1 / dt);
}
// The share of its grip in use: 1 on the friction ellipse.
double grip_usage(const WheelTelemetry& wheel, double dt);

// Newtons to a meter of arrow: 1, 2 or 5 times a power of ten, at which the forces that carry this
// model are about a third of its radius. Each step of `zoom` is the next smaller one.
double force_scale(const VehicleModel& model, int zoom = 0);

// Each arrow starts where its force acts on the vehicle. The friction ellipses are to the same
// scale, so that a sliding tire's side and drive arrows add up to a point of its rim.
void add_forces(const VehicleTrace& vehicle, double dt, double scale, Figure& figure);
// Of the wheels and the chassis.
void add_contact_points(const VehicleTrace& vehicle, Figure& figure);

// Its hulls, with the edges that face away from `eye` faint, and the cylinder or the ray of each
// wheel.
void add_shapes(const VehicleTrace& vehicle, const Vec3& eye, Figure& figure);

// Of more than kMaxTriangles, those nearest to `center`.
inline constexpr std::size_t kMaxTriangles = 300;
void add_solids(std::vector<Triangle> triangles, const Vec3& center, Figure& figure);

}  // namespace switchback::desktop::physics
