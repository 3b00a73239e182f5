#include "common/gear/pads/pad_module.h"

#include <algorithm>
#include <cmath>

#include "common/sim/sleep.h"

namespace switchback {
namespace {

// Whether the vehicle's center passed near enough in this tick for its body to be over the pad.
bool passed_over(const SimBody& pad, const SimBody& taker) {
  const Box& own = pad.spec().chassis;
  const Vec3 half = taker.spec().chassis.half_size();
  const Vec3 reach{half.y, half.y, taker.spec().rest_height + half.z};
  const Zone zone{
      .center = own.center(),
      .size = (own.half_size() + reach) * 2,
      .shape = pad.spec().shape == BodyShape::kBox ? ZoneShape::kBox : ZoneShape::kCylinder};
  return zone.meets(pad.frame.to_local(taker.frame.origin),
                    pad.frame.to_local(taker.motion().position));
}

// Returns whether the pad is used up. One that does nothing by itself is a pickup for a mode.
bool give_effects(const SimBody& pad, const SimBody& taker) {
  const PadParams& params = *pad.params().pad;
  VehicleState& vehicle = *taker.state;
  bool used = params.boost_s == 0 && params.launch_mps == Vec3{} && !params.repairs &&
              !taker.spec().is_prop;
  if (const auto& boost = taker.params().boost; boost && vehicle.stunts) {
    float& tank = vehicle.stunts->boost;
    const auto filled = static_cast<float>(std::min(tank + params.boost_s, boost->tank_s));
    used |= std::exchange(tank, filled) != filled;
  }
  if (params.repairs && vehicle.condition && vehicle.condition->damage > 0) {
    vehicle.condition.reset();
    used = true;
  }
  const Vec3 way = pad.frame.axes.to_world(normalized(params.launch_mps, {}));
  if (const double lack = length(params.launch_mps) - dot(vehicle.body.velocity, way); lack > 0) {
    vehicle.body.velocity += way * lack;
    limit_speeds(taker.mass_properties(), vehicle.body);
    used = true;
  }
  return used;
}

}  // namespace

void PadModule::after_broadphase(StepData& step) {
  for (const std::uint32_t index : users) {
    VehicleState& pad = *step.bodies[index].state;
    if (pad.pad_ready_at == 0 || pad.pad_ready_at > step.tick) continue;
    pad.pad_ready_at = 0;
    wake(pad);
  }
}

void PadModule::after_integration(StepData& step) {
  for (const BodyPair& pair : step.overlapping_pairs) {
    SimBody* pad = &step.bodies[pair.first];
    SimBody* taker = &step.bodies[pair.second];
    if (!is_used_by(*pad)) std::swap(pad, taker);
    if (!is_used_by(*pad) || pad->state->pad_ready_at != 0 || !taker->active ||
        taker->is_attachment || taker->spec().anchored || taker->state->is_wrecked() ||
        !passed_over(*pad, *taker) || !give_effects(*pad, *taker)) {
      continue;
    }
    if (const Tick wait = std::llround(pad->params().pad->cooldown_s / step.dt); wait > 0)
      pad->state->pad_ready_at = step.tick + wait;
    pad->outcome.busy = taker->outcome.busy = true;
    step.world->events.push_back(
        {step.tick, EventType::kPad, taker->state->id, pad->state->id, pad->frame.origin});
  }
}

}  // namespace switchback
