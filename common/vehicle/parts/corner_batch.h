// Four wheels for one tick: their contacts, tires and brakes, as laws that are linear within a
// mode. The wheel solver finds the modes.
#pragma once

#include <span>
#include <utility>

#include "common/vehicle/ground.h"
#include "common/vehicle/parts/body_system.h"
#include "common/vehicle/parts/wheel_set.h"
#include "common/vehicle/telemetry.h"

namespace switchback {

// What the driver does to one wheel.
struct WheelDemand {
  double brake = 0;  // N·m
  double drive = 0;  // N·m, besides what couplings give
  bool anti_lock = false;
  Vec2 grip{1, 1};  // along and across
};

// Modes that all switch at once can chase each other in a circle. With the limiter on, only one
// brake or coupling switches in a round, and a sliding tire is a plain damper, which cannot
// overshoot.
struct SwitchLimiter {
  bool on = false;
  bool switched = false;

  bool may_switch() { return !on || !std::exchange(switched, true); }
};

// The tire's impulse is constant + [xx xy; xy yy] × slip.
struct TireLaw {
  Quad2 constant;
  Quad xx;
  Quad xy;
  Quad yy;

  Quad2 at(const Quad2& slip) const {
    return constant + Quad2{xx * slip.x + xy * slip.y, xy * slip.x + yy * slip.y};
  }
};

// The wheel's spin at the end of the tick is
//   base + per_impulse × the couplings' impulse + per_speed · the contact's velocity.
struct SpinLaw {
  Quad base;
  Quad per_impulse;
  Quad2 per_speed;
};

// Impulses are over the tick. Pairs are along (x) and across (y) the wheel. A spare lane has a
// wheel that hangs still.
struct CornerBatch {  // NOLINT(clang-analyzer-optin.performance.Padding)
  CornerBatch(const WheelBatch& models, const WheelStates& states, const Surroundings& surroundings,
              const Vec6& body_velocity, double tick);

  // Call once the load is estimated, and before anything below.
  void set_demands(std::span<const WheelDemand> demands);
  // Reads the result of a solve.
  void read_solution(const Vec6& body_velocity, const Quad& coupled_impulse) {
    stroke.end_rate = ground_rise - dot(spring_row, body_velocity);
    speed = Quad2{dot(along_row, body_velocity), dot(across_row, body_velocity)} - ground_speed;
    drive_impulse = own_drive + coupled_impulse;
    spin = spin_law.base + spin_law.per_impulse * coupled_impulse + dot(spin_law.per_speed, speed);
    tire_impulse = tire.at(slip());
  }
  // Picks the tires' and the brakes' modes for the next solve. Returns whether none changed.
  bool choose_modes(SwitchLimiter& limiter);
  // Brings the impulses within their bounds and writes the wheels' new states.
  void finish(bool solved, WheelStates& states);

  // The most angular impulse that drives a wheel in `direction` without passing the peak of grip.
  void find_traction(const Quad& direction, Quad& limit) const;
  Quad load_impulse() const { return spring_impulse * leverage; }
  void write_telemetry(std::size_t lane, WheelTelemetry& telemetry) const;

  const WheelBatch* wheels;
  LaneItems<GroundSample> samples;
  double dt;

  QuadMask touching;  // or about to
  Quad2 heading;

  // The contact's speed is row · the body's velocity - the ground's. All are 0 with no contact.
  JacobianRows spring_row;  // lengthens the spring
  JacobianRows along_row;
  JacobianRows across_row;
  Quad ground_rise;
  Quad2 ground_speed;
  Quad leverage;  // load over the force in the spring

  Stroke stroke;
  SpringLaw spring;
  Quad spring_impulse;

  Grips grip;
  Quad2 speed;        // of the contact over the ground
  Quad2 tread;        // its stretch, in meters
  Quad2 slip_offset;  // that stretch, or the slip at the start, as a slip velocity
  QuadMask holds;
  QuadMask slides;
  Quad2 slide_direction;
  TireLaw tire;
  Quad2 tire_impulse;

  // Only for detailed tires.
  Quad lean;  // of each wheel's top to the left of the ground's normal, in radians
  QuadMask ignores_roll;
  Quad ignored_slip;  // the side slip from the body's roll, where the tire leaves that out
  Quad trail;         // m by which the side force acts behind the contact
  // The side slip that the carcass has taken up: at the start, and at the end for each unit of
  // `slip`.
  QuadMask relaxes;
  Quad relaxed_slip;
  Quad2 relaxed_slip_law;

  Quad start_spin;
  Quad spin;
  SpinLaw spin_law;
  Quad own_drive;
  Quad drive_impulse;
  Quad max_brake;
  Quad brake_sign;  // of its impulse while it slips; 0 while it holds
  Quad brake_impulse;

 private:
  Quad2 slip() const { return Quad2{spin * wheels->radius - speed.x, -speed.y} + slip_offset; }
  void build_contact_rows(const Vec6& body_velocity);
  Quad gripping_impulse() const;
  // How far `impulse` lies outside the ellipse of friction, squared: 1 is on it.
  Quad usage_squared(const Quad2& impulse, const Quad& gripping) const;
  Quad brake_needed() const;
  void average_side_slip();
  void find_detailed_grip(const Quad2& friction);
  void relax_side_slip();
  void set_brake(const LaneItems<WheelDemand>& demands);
  bool choose_tire_modes(bool limited);
  void set_spin_law();
};

}  // namespace switchback
