// One wheel for one tick: its contact, its tire and its brake, as laws that are linear within a
// mode. The wheel solver finds the modes.
#pragma once

#include <cstdint>
#include <utility>

#include "common/vehicle/ground.h"
#include "common/vehicle/parts/body_system.h"
#include "common/vehicle/parts/suspension.h"
#include "common/vehicle/parts/tire.h"
#include "common/vehicle/parts/wheel.h"
#include "common/vehicle/telemetry.h"

namespace switchback {

// What the driver does to one wheel.
struct WheelDemand {
  double brake = 0;  // N·m
  double drive = 0;  // N·m, besides what couplings give
  bool anti_lock = false;
  Vec2 grip{1, 1};  // along and across
};

// Where a bounded impulse stands: between its bounds, and so holding, or at one of them.
enum class Bound : std::uint8_t { kHolding, kLeast, kMost };

// Modes that all switch at once can chase each other in a circle. With caution on, only one brake
// or coupling switches in a round, and a sliding tire is a plain damper, which cannot overshoot.
struct Caution {
  bool on = false;
  bool switched = false;

  bool may_switch() { return !on || !std::exchange(switched, true); }
};

// The tire's impulse is constant + [xx xy; xy yy] × slip.
struct TireLaw {
  Vec2 constant;
  double xx = 0;
  double xy = 0;
  double yy = 0;

  Vec2 at(Vec2 slip) const {
    return constant + Vec2{xx * slip.x + xy * slip.y, xy * slip.x + yy * slip.y};
  }
};

// The wheel's spin at the end of the tick is
//   base + per_impulse × the couplings' impulse + per_speed · the contact's velocity.
struct SpinLaw {
  double base = 0;
  double per_impulse = 0;
  Vec2 per_speed;
};

// Impulses are over the tick. Pairs are along (x) and across (y) the wheel.
struct Corner {
  Corner(const Wheel& model, const WheelState& state, const Probe& probe,
         const GroundSample& ground, const Six& body_velocity, double tick);

  // Call once the load is estimated, and before anything below.
  void take(const WheelDemand& demand);
  // Reads the result of a solve.
  void follow(const Six& body_velocity, double coupled_impulse);
  // Picks the tire's and the brake's mode for the next solve. Returns whether the last one stands.
  bool choose_modes(Caution& caution);
  // Brings the impulses within their bounds and writes the wheel's new state.
  void finish(bool solved, WheelState& state);

  // The most angular impulse that drives the wheel in `direction` without passing the peak of grip.
  double traction_limit(double direction) const;
  double load_impulse() const { return spring_impulse * leverage; }
  // In the body's frame.
  Vec3 contact_impulse() const;
  void describe(WheelTelemetry& telemetry) const;

  const Wheel* wheel;
  const GroundSample* sample;
  double dt;
  bool touching;  // or about to

  // The contact's speed is row · the body's velocity - the ground's.
  Six spring_row{};  // lengthens the spring
  Six along_row{};
  Six across_row{};
  double ground_rise = 0;
  Vec2 ground_speed;
  double leverage = 1;  // load over the force in the spring

  Stroke stroke;
  SpringLaw spring;
  double spring_impulse = 0;

  Grip grip;
  Vec2 speed;       // of the contact over the ground
  Vec2 tread;       // its stretch, in meters
  Vec2 tread_pull;  // that stretch as a slip velocity
  bool holds = false;
  bool slides = false;
  Vec2 slide_direction;
  TireLaw tire;
  Vec2 tire_impulse;

  double start_spin;
  double spin;
  SpinLaw spin_law;
  double own_drive = 0;
  double drive_impulse = 0;
  double most_brake = 0;
  Bound brake = Bound::kHolding;
  double brake_impulse = 0;

 private:
  Vec2 slip() const { return Vec2{spin * wheel->radius() - speed.x, -speed.y} + tread_pull; }
  double gripping_impulse() const;
  // How far `impulse` lies outside the ellipse of friction, squared: 1 is on it.
  double usage_squared(Vec2 impulse, double gripping) const;
  double brake_needed(double tire_along) const;
  void set_brake(const WheelDemand& demand);
  bool choose_tire_mode(bool cautious, bool first);
  void set_spin_law();
};

}  // namespace switchback
