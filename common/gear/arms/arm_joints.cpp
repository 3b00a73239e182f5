// The joints of an arm: its tool's hold on a load, and its tether to the owner.
#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/gear/arms/active_arm.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr double kErrorReduction = 0.3;  // of a joint's error, in each tick
constexpr double kMaxSeatingSpeed = 6;   // m/s, at which a tool closes on its seat at most
constexpr double kMaxAlignRate = 12;     // rad/s
constexpr double kSeatedError = 0.02;    // m and rad
constexpr double kMaxSeatingTime = 1;    // s
constexpr double kPlayFriction = 0.05;   // of the load's weight; for turning, at one meter
constexpr double kOverreach = 0.5;       // m past its reach, to which an arm can be drawn
constexpr double kCableSlack = 0.02;     // m of extra stretch, past which a winch slips
constexpr double kStaggerTime = 1;       // s

// One way for two bodies to move apart, how far they have, and how far they may.
struct JointAxis {
  JointRow row;
  double offset = 0;
  double min = 0;
  double max = 0;
};

// The speed that brings a joint to a stop that is `gap` ahead, or back to one that it has passed.
double approach_speed(double gap, double max_speed, double dt) {
  return gap > 0 ? gap / dt : std::max(gap * kErrorReduction / dt, -max_speed);
}

void add_limit_rows(const JointAxis& axis, double max_speed, double friction, double dt,
                    Joint& joint) {
  const auto add = [&](double speed, double min, double max) {
    const JointRow& row = axis.row;
    joint.push_back({row.direction, row.first_lever, row.second_lever, speed, min, max});
  };
  constexpr double kAny = JointRow::kAnyImpulse;
  if (axis.min == axis.max) {
    return add(clamp_abs((axis.max - axis.offset) * kErrorReduction / dt, max_speed), -kAny, kAny);
  }
  add(0, -friction, friction);
  add(approach_speed(axis.max - axis.offset, max_speed, dt), -kAny, 0);
  add(-approach_speed(axis.offset - axis.min, max_speed, dt), 0, kAny);
}

JointRow linear_row(const Vec3& direction, const Vec3& point, const SimBody& first,
                    const SimBody& second) {
  return {direction, cross(point - first.frame.origin, direction),
          cross(point - second.frame.origin, direction)};
}

// Where a tool center point may be: in a box around `point`, along `axes`, in the load's frame.
struct GripLimits {
  Vec3 point;
  Basis axes;
  Box box{{}, {}};
  double angle = 0;
};

GripLimits grip_limits_of(const ActiveArm& arm, const Vec3& local) {
  const ArmHold& hold = *arm.state->hold;
  const std::vector<GripSpline>& grips = arm.load->model->gear->grips;
  if (hold.grip >= grips.size() || !hold.seated) return {widen(hold.at)};
  const GripSpline& grip = grips[hold.grip];
  const double from = std::max(hold.along - grip.play(), 0.0);
  const double to = std::min(hold.along + grip.play(), grip.length());
  const GripSpline::Sample place = grip.nearest(local, from, to);
  GripLimits limits{.point = place.point, .angle = grip.angular_play()};
  if (grip.length() == 0) {
    limits.box = limits.box.grown(grip.play());
    return limits;
  }
  const Vec3 left = normalized(cross(kUp, place.tangent), kLeft);
  limits.axes = {place.tangent, left, cross(place.tangent, left)};
  if (from < to) limits.box = {kForward * (from - place.along), kForward * (to - place.along)};
  return limits;
}

Vec3 misalignment(const ActiveArm& arm) {
  const Quat seat = arm.load->motion().orientation * widen(arm.state->hold->turn);
  return to_rotation_vector(arm.tool->motion().orientation * inverse(seat));
}

}  // namespace

void begin_hold(ActiveArm& arm, SimBody& load, const ArmHold& hold) {
  arm.state->hold = hold;
  arm.load = &load;
  wake(*arm.owner->state);
  wake(*load.state);
}

void release_hold(ActiveArm& arm) {
  // What has a driver staggers on the way that it was going, once the last claw is off.
  if (arm.load != nullptr && !arm.params->harpoon) {
    SimBody& load = *arm.load;
    load.gripping_attachments -= load.gripping_attachments > 0 ? 1 : 0;
    if (load.gripping_attachments == 0 && load.spec().top_speed > 0) {
      load.state->edit_condition().staggering = kStaggerTime;
    }
  }
  arm.state->hold.reset();
  arm.state->closing = false;
  arm.load = nullptr;
}

void update_seating(ActiveArm& arm, double dt) {
  ArmHold& hold = *arm.state->hold;
  wake(*arm.load->state);
  if (hold.seated && arm.params->harpoon && hold.along <= 0) return release_hold(arm);
  if (hold.seated) return;
  hold.closing_time = static_cast<float>(std::min(hold.closing_time + dt, 2 * kMaxSeatingTime));
  const double gap = distance(arm.tool_center_point(), arm.load->frame.to_world(widen(hold.at)));
  if (gap + length(misalignment(arm)) > kSeatedError) {
    if (hold.closing_time > kMaxSeatingTime) release_hold(arm);
    return;
  }
  // The tool is about to take on mass, so it must move as the load does, and be asked to stay.
  hold.seated = true;
  SimBody& tool = *arm.tool;
  const BodyState& load = arm.load->motion();
  tool.motion().velocity = tool.start_velocity = load.velocity_at(tool.frame.origin);
  tool.motion().angular_velocity = tool.start_spin = load.angular_velocity;
  const Vec3 place = widen(arm.state->place);
  arm.state->target = narrow(arm.pivot() + clamp_length(place - arm.pivot(), arm.params->reach_m));
}

void make_hold_rows(ActiveArm& arm, double dt) {
  SB_ASSERT(arm.load != nullptr && arm.state->hold);
  const SimBody& load = *arm.load;
  const Vec3 point = arm.tool_center_point();
  const Vec3 local = load.frame.to_local(point);
  const GripLimits limits = grip_limits_of(arm, local);
  const Vec3 offset = limits.axes.to_local(local - limits.point);
  const Vec3 allowed = component_min(component_max(offset, limits.box.min), limits.box.max);
  arm.state->hold->at = narrow(limits.point + limits.axes.to_world(allowed));

  const double friction = kPlayFriction * (load.solver_mass + arm.shifted_mass) * arm.gravity * dt;
  const Vec3 turned = misalignment(arm);
  for (const Vec3& axis : {kForward, kLeft, kUp}) {
    const Vec3 way = load.frame.axes.to_world(limits.axes.to_world(axis));
    add_limit_rows({linear_row(way, point, *arm.tool, load), dot(offset, axis),
                    dot(limits.box.min, axis), dot(limits.box.max, axis)},
                   kMaxSeatingSpeed, friction, dt, arm.hold_rows);
    const Vec3 about = arm.tool->frame.axes.to_world(axis);
    add_limit_rows({{{}, about, about}, dot(turned, about), -limits.angle, limits.angle},
                   kMaxAlignRate, friction, dt, arm.hold_rows);
  }
}

void make_tether_rows(ActiveArm& arm, double dt) {
  ArmState& state = *arm.state;
  const Vec3& place = arm.tool->frame.origin;
  const Vec3 span = place - arm.owner->frame.to_world(arm.pivot());
  const double out = std::min(length(span), kMaxToolDistance);
  double allowed = 0;
  double max = JointRow::kAnyImpulse;
  if (arm.is_winching()) {
    const HarpoonParams& harpoon = *arm.params->harpoon;
    const double give = kCableSlack + harpoon.winch_mps * dt / kErrorReduction;
    allowed = std::min(std::max<double>(state.cable, out - give), harpoon.cable_m);
    state.cable = static_cast<float>(allowed);
    if (allowed < harpoon.cable_m) max = harpoon.winch_n * dt;
  } else {
    // A cable that is still out is taken in as it goes slack.
    state.cable = out > arm.params->reach_m ? std::min(state.cable, static_cast<float>(out)) : 0;
    allowed = std::max<double>(arm.params->reach_m + kOverreach, state.cable);
  }
  JointRow row = linear_row(normalized(span), place, *arm.tool, *arm.owner);
  const Vec3 parting = arm.tool->motion().velocity - arm.owner->motion().velocity_at(place);
  if (allowed - out > kOverreach / 2 + 2 * std::max(dot(parting, row.direction), 0.0) * dt) return;
  row.speed = approach_speed(allowed - out, kMaxSeatingSpeed, dt);
  row.min_impulse = -max;
  row.max_impulse = 0;
  arm.tether_rows.push_back(row);
}

}  // namespace switchback
