#include "common/vehicle/parts/spring_law.h"

#include "common/core/vectorized.h"

namespace switchback {
namespace {

// The stop is a damper so stiff that it takes all but 2% of the speed in one tick.
constexpr double kStopStiffness = 50;
// A wheel that is past the stop leaves at up to this speed, in m/s, which makes up for that 2%. Any
// more would be energy from nowhere, so the wheel solver moves the body out instead.
constexpr double kMaxReturnSpeed = 0.02;

void unload(const QuadMask& lanes, SpringLaw& law) {
  law.constant = choose(lanes, 0, law.constant);
  law.slope = choose(lanes, 0, law.slope);
  law.bar_slope = choose(lanes, 0, law.bar_slope);
  law.mode = choose(lanes, kUnloaded, law.mode);
}

class Springs {
 public:
  Springs(const SuspensionBatch& suspension, const Stroke& own, const Stroke& other, double dt)
      : suspension_(suspension), own_(own), other_(other), dt_(dt) {}

  SpringLaw law(const QuadMask& touching, const Quad& last_mode) const {
    const Quad spring = suspension_.spring;
    const Quad bar = suspension_.anti_roll;
    const Quad& lifted_to = suspension_.lifted_to;
    const QuadMask lifts_other = mean_compression(other_) < lifted_to * mean_compression(own_);
    SpringLaw law = free_stroke(spring + choose(lifts_other, lifted_to * spring, bar));
    add_anti_roll(choose(~lifts_other & (law.mode > kUnloaded), bar, 0), law);
    // The ground cannot pull.
    const QuadMask pushes =
        touching & (law.constant + law.slope * own_.end_rate - law.bar_slope * other_.end_rate > 0);
    unload(~pushes, law);
    law.lifts_other = lifts_other & pushes;
    add_stop(touching, last_mode, law);
    return law;
  }

 private:
  Quad within_travel(const Quad& x) const { return clamp(x, 0, suspension_.travel); }
  Quad mean_compression(const Stroke& stroke) const {
    return (within_travel(stroke.start) + within_travel(stroke.end(dt_))) * 0.5;
  }

  // Spring and damper by the trapezoid rule: k (x0 + x1) dt / 2 + c (x1 - x0). The spring then
  // stores exactly the energy that it takes from the body, at any tick rate.
  SpringLaw free_stroke(const Quad& rate) const {
    const Quad& start = own_.start;
    const Quad stiffness = rate * dt_;
    const Quad end = own_.end(dt_);
    const Quad bump = suspension_.bump_damper;
    const Quad damper = choose(end < start, suspension_.rebound_damper, bump);
    const Quad coasted = start + own_.start_rate * (dt_ / 2);  // the end, at an end rate of 0
    SpringLaw law{stiffness * (start + coasted) * 0.5 + damper * (coasted - start),
                  (stiffness * 0.5 + damper) * (dt_ / 2), 0,
                  choose(equal(damper, bump), kBump, kRebound)};
    const QuadMask hanging = start < 0;
    const QuadMask past_stop = start > suspension_.travel;
    if (!any_lane(hanging | past_stop)) return law;

    // A wheel that lands within the tick has its spring for only that share of it.
    const Quad per_meter = stiffness * 0.5 * end / (end - start) + damper;
    law.constant = choose(hanging, per_meter * coasted,
                          choose(past_stop, stiffness * suspension_.travel, law.constant));
    law.slope = choose(hanging, per_meter * (dt_ / 2), choose(past_stop, 0, law.slope));
    law.mode = choose(past_stop, kBump, law.mode);
    unload(hanging & (end <= 0), law);
    return law;
  }

  void add_anti_roll(const Quad& bar, SpringLaw& law) const {
    const QuadMask both_free = equal(within_travel(own_.start), own_.start) &
                               equal(within_travel(other_.start), other_.start);
    law.bar_slope = choose(both_free, bar * (dt_ * dt_ / 4), 0);
    law.constant += law.bar_slope * other_.end_rate - bar * dt_ * mean_compression(other_);
  }

  void add_stop(const QuadMask& touching, const Quad& last_mode, SpringLaw& law) const {
    const Quad room = suspension_.travel - own_.start;
    const QuadMask was_capped = equal(last_mode, kPushingOut);
    const QuadMask reaches = touching & ((own_.end_rate * dt_ >= room) | (room <= 0) | was_capped);
    if (!any_lane(reaches)) return;
    const Quad allowed_rate = max(room / choose(room > 0, dt_, kPushOutTime), -kMaxReturnSpeed);
    const Quad slope = kStopStiffness * suspension_.sprung_mass;
    const Quad impulse = slope * (own_.end_rate - allowed_rate);
    const Quad cap = suspension_.max_push_out * dt_;
    // Between free and capped, always try the stiff middle: jumping over it would never settle.
    const QuadMask acts = reaches & ((impulse > 0) | was_capped);
    const QuadMask capped = acts & (impulse >= cap) & (last_mode >= kOnStop);
    const QuadMask stiff = acts & ~capped;
    law.constant += choose(capped, cap, choose(stiff, -slope * allowed_rate, 0));
    law.slope += choose(stiff, slope, 0);
    law.mode = choose(capped, kPushingOut, choose(stiff, kOnStop, law.mode));
  }

  const SuspensionBatch& suspension_;
  const Stroke& own_;
  const Stroke& other_;
  double dt_;
};

}  // namespace

SuspensionBatch::SuspensionBatch(const LaneItems<Suspension>& each)
    : spring(gather(each, &Suspension::spring)),
      anti_roll(gather(each, &Suspension::anti_roll)),
      bump_damper(gather(each, &Suspension::bump_damper)),
      rebound_damper(gather(each, &Suspension::rebound_damper)),
      travel(gather(each, &Suspension::travel)),
      max_push_out(gather(each, &Suspension::max_push_out)),
      sprung_mass(gather(each, &Suspension::sprung_mass)),
      lifted_to(anti_roll / (spring + anti_roll)) {}

bool revise_spring_law(const SuspensionBatch& suspension, const QuadMask& touching,
                       const Stroke& own, const Stroke& other, double dt, SpringLaw& law) {
  bool converged = false;
  vectorized([&] {
    const SpringLaw next = Springs(suspension, own, other, dt).law(touching, law.mode);
    converged = !any_lane(~equal(next.mode, law.mode) | (next.lifts_other ^ law.lifts_other));
    law = next;
  });
  return converged;
}

}  // namespace switchback
