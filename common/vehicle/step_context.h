// What the parts of a vehicle read and write in one tick. Vectors are in the body's frame.
#pragma once

#include "common/core/vec.h"
#include "common/vehicle/ground.h"
#include "common/vehicle/input.h"
#include "common/vehicle/parts/body.h"
#include "common/vehicle/telemetry.h"

namespace switchback {

struct StepOutcome {
  bool on_ground = false;
  // Something rigid stopped the body, so it must move by its final velocity, not the tick's mean.
  bool stopped_hard = false;
  bool busy = false;  // a part is still moving or under power, so the vehicle may not sleep
  Twist push_out;     // a move and a turn that free wheels from past their stops, and add no speed
};

struct StepContext {
  double dt;
  const BodyModel& body;
  const Input& controls;
  const Input& last_controls;
  Surroundings& surroundings;
  Telemetry* telemetry;  // null unless someone is looking
  Vec3 world_up;
  Twist start;  // the body's motion at the start of the tick
  Twist next;   // and at its end, after the forces applied so far
  StepOutcome outcome;
  HubStates* hubs = nullptr;

  void add_impulse(const Vec3& impulse, const Vec3& point = {}) {
    next.velocity += impulse * body.inverse_mass;
    next.spin += component_product(cross(point, impulse), body.inverse_inertia);
  }
};

}  // namespace switchback
