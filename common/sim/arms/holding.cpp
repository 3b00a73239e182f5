// The joints of an arm: its tool's hold on a load, and its tether to the owner.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/arms/limb.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr double kClosedInATick = 0.3;  // of what a joint is open by
constexpr double kLungeSpeed = 6;       // m/s, at which a tool closes on its seat at most
constexpr double kLineUpRate = 12;      // rad/s
constexpr double kSeated = 0.02;        // m and rad
constexpr double kLongestLunge = 1;     // s
constexpr double kPlayFriction = 0.05;  // of the load's weight; for turning, at one meter
constexpr double kOverreach = 0.5;      // m past its reach, to which an arm can be drawn
constexpr double kCableGive = 0.02;  // m beyond the stretch of reeling in, past which a winch slips
constexpr double kStaggerTime = 1;   // s

// One way for two bodies to move apart, how far they have, and how far they may.
struct Freedom {
  JointRow row;
  double offset = 0;
  double least = 0;
  double most = 0;
};

// The speed that brings a joint to a stop that is `gap` ahead, or back to one that it has passed.
double approach(double gap, double fastest, double dt) {
  return gap > 0 ? gap / dt : std::max(gap * kClosedInATick / dt, -fastest);
}

void confine(const Freedom& freedom, double fastest, double friction, double dt, Joint& joint) {
  const auto add = [&](double speed, double least, double most) {
    const JointRow& row = freedom.row;
    joint.push_back({row.direction, row.first_lever, row.second_lever, speed, least, most});
  };
  constexpr double kAny = JointRow::kAnyImpulse;
  if (freedom.least == freedom.most) {
    return add(clamp_abs((freedom.most - freedom.offset) * kClosedInATick / dt, fastest), -kAny,
               kAny);
  }
  add(0, -friction, friction);
  add(approach(freedom.most - freedom.offset, fastest, dt), -kAny, 0);
  add(-approach(freedom.offset - freedom.least, fastest, dt), 0, kAny);
}

JointRow along(const Vec3& direction, const Vec3& point, const Actor& first, const Actor& second) {
  return {direction, cross(point - first.frame.origin, direction),
          cross(point - second.frame.origin, direction)};
}

// Where a working point may be: in a box around `point`, along `axes`, in the load's frame.
struct Room {
  Vec3 point;
  Basis axes;
  Box box{{}, {}};
  double angle = 0;
};

Room room_of(const Limb& limb, const Vec3& local) {
  const Hold& hold = *limb.state->hold;
  const std::vector<GripLine>& grips = limb.load->model->grips;
  if (hold.grip >= grips.size() || !hold.seated) return {widen(hold.at)};
  const GripLine& grip = grips[hold.grip];
  const double from = std::max(hold.along - grip.play(), 0.0);
  const double to = std::min(hold.along + grip.play(), grip.length());
  const GripLine::Place place = grip.nearest(local, from, to);
  Room room{.point = place.point, .angle = grip.angular_play()};
  if (grip.length() == 0) {
    room.box = room.box.grown(grip.play());
    return room;
  }
  const Vec3 left = normalized(cross(kUp, place.tangent), kLeft);
  room.axes = {place.tangent, left, cross(place.tangent, left)};
  if (from < to) room.box = {kForward * (from - place.along), kForward * (to - place.along)};
  return room;
}

Vec3 misalignment(const Limb& limb) {
  const Quat seat = limb.load->state->body.orientation * widen(limb.state->hold->turn);
  return to_rotation_vector(limb.tool->state->body.orientation * inverse(seat));
}

}  // namespace

void begin_hold(Limb& limb, Actor& load, const Hold& hold) {
  limb.state->hold = hold;
  limb.load = &load;
  wake(*limb.owner->state);
  wake(*load.state);
}

void let_go(Limb& limb) {
  // What has a driver staggers on the way that it was going, once the last claw is off.
  if (limb.load != nullptr && !limb.params->harpoon) {
    Actor& load = *limb.load;
    load.grapplers -= load.grapplers > 0 ? 1 : 0;
    if (load.grapplers == 0 && load.model->vehicle.outline().top_speed > 0) {
      load.state->edit_condition().staggering = kStaggerTime;
    }
  }
  limb.state->hold.reset();
  limb.state->closing = false;
  limb.load = nullptr;
}

void follow_seating(Limb& limb, double dt) {
  Hold& hold = *limb.state->hold;
  wake(*limb.load->state);
  if (hold.seated && limb.params->harpoon && hold.along <= 0) return let_go(limb);
  if (hold.seated) return;
  hold.closing_time = static_cast<float>(std::min(hold.closing_time + dt, 2 * kLongestLunge));
  const double gap = distance(limb.working_point(), limb.load->frame.to_world(widen(hold.at)));
  if (gap + length(misalignment(limb)) > kSeated) {
    if (hold.closing_time > kLongestLunge) let_go(limb);
    return;
  }
  // The tool is about to take on mass, so it must move as the load does, and be asked to stay.
  hold.seated = true;
  Actor& tool = *limb.tool;
  const BodyState& load = limb.load->state->body;
  tool.state->body.velocity = tool.start_velocity = load.velocity_at(tool.frame.origin);
  tool.state->body.angular_velocity = tool.start_spin = load.angular_velocity;
  const Vec3 place = widen(limb.state->place);
  limb.state->target =
      narrow(limb.pivot() + clamp_length(place - limb.pivot(), limb.params->reach_m));
}

void make_hold_rows(Limb& limb, double dt) {
  const Actor& load = *limb.load;
  const Vec3 point = limb.working_point();
  const Vec3 local = load.frame.to_local(point);
  const Room room = room_of(limb, local);
  const Vec3 offset = room.axes.to_local(local - room.point);
  const Vec3 allowed = lowest(highest(offset, room.box.min), room.box.max);
  limb.state->hold->at = narrow(room.point + room.axes.to_world(allowed));

  const double friction = kPlayFriction * (load.solver_mass + limb.shifted) * limb.gravity * dt;
  const Vec3 turned = misalignment(limb);
  for (const Vec3& axis : {kForward, kLeft, kUp}) {
    const Vec3 way = load.frame.axes.to_world(room.axes.to_world(axis));
    confine({along(way, point, *limb.tool, load), dot(offset, axis), dot(room.box.min, axis),
             dot(room.box.max, axis)},
            kLungeSpeed, friction, dt, limb.hold_rows);
    const Vec3 about = limb.tool->frame.axes.to_world(axis);
    confine({{{}, about, about}, dot(turned, about), -room.angle, room.angle}, kLineUpRate,
            friction, dt, limb.hold_rows);
  }
}

void make_tether_rows(Limb& limb, double dt) {
  ArmState& arm = *limb.state;
  const Vec3& place = limb.tool->frame.origin;
  const Vec3 span = place - limb.owner->frame.to_world(limb.pivot());
  const double out = std::min(length(span), kFarthestTool);
  double allowed = 0;
  double most = JointRow::kAnyImpulse;
  if (limb.is_winching()) {
    const HarpoonParams& harpoon = *limb.params->harpoon;
    const double give = kCableGive + harpoon.winch_mps * dt / kClosedInATick;
    allowed = std::min(std::max<double>(arm.cable, out - give), harpoon.cable_m);
    arm.cable = static_cast<float>(allowed);
    if (allowed < harpoon.cable_m) most = harpoon.winch_n * dt;
  } else {
    // A cable that is still out is taken in as it goes slack.
    arm.cable = out > limb.params->reach_m ? std::min(arm.cable, static_cast<float>(out)) : 0;
    allowed = std::max<double>(limb.params->reach_m + kOverreach, arm.cable);
  }
  JointRow row = along(normalized(span), place, *limb.tool, *limb.owner);
  const Vec3 parting = limb.tool->state->body.velocity - limb.owner->state->body.velocity_at(place);
  if (allowed - out > kOverreach / 2 + 2 * std::max(dot(parting, row.direction), 0.0) * dt) return;
  row.speed = approach(allowed - out, kLungeSpeed, dt);
  row.least_impulse = -most;
  row.most_impulse = 0;
  limb.tether_rows.push_back(row);
}

}  // namespace switchback
