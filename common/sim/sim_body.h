// A vehicle as a rigid body, for the length of one step. Nothing here carries over to the next.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/core/box.h"
#include "common/sim/collision/hull.h"
#include "common/vehicle/step_context.h"
#include "common/vehicle/vehicle_model.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

struct GearModel;

// A model of vehicle with its collision shapes. It never changes, so worlds may share it.
struct CompiledModel {
  explicit CompiledModel(const VehicleParams& params);

  VehicleModel vehicle;
  std::vector<Hull> hulls;
  Box reach;               // the hulls and every wheel at any travel and lock, in the body's frame
  WheelProbes ray_probes;  // its wheels as rays, straight ahead
  std::shared_ptr<const GearModel> gear;
};

struct SimBody {
  SimBody() = default;
  SimBody(const CompiledModel& of, VehicleState& vehicle, double dt);

  const VehicleParams& params() const { return model->vehicle.params(); }
  const VehicleSpec& spec() const { return model->vehicle.spec(); }
  const BodyModel& mass_properties() const { return model->vehicle.body(); }
  BodyState& motion() const { return state->body; }

  void apply_impulse(const Vec3& impulse, const Vec3& at) const;
  // Adds an impulse and an angular impulse to `pull`.
  void add_pull(const Vec3& impulse, const Vec3& at, const Vec3& angular);

  const CompiledModel* model = nullptr;
  VehicleState* state = nullptr;
  Frame frame;  // at the start of the tick, like the two below
  Vec3 start_velocity;
  Vec3 start_spin;
  Box bounds;  // of all that it can touch in the tick
  Input last_controls;

  // Gear modules set these.
  double solver_mass = 0;  // its own, unless mass is shifted along joints
  std::optional<double> tow_brake;
  Twist joint_motion;  // see Surroundings
  Vec3 gear_thrust;    // the part of its velocity that no joint gives
  // It does not collide with this body, unless `partner_shift` says where to move that one's hulls.
  const SimBody* joined_to = nullptr;
  Vec3 (*partner_shift)(const SimBody& partner, const Hull& partner_hull, const SimBody& own,
                        const Hull& own_hull) = nullptr;
  bool is_attachment = false;  // a part of a vehicle that is a body of its own, with the same id
  bool is_guided = false;      // its velocity is set, not found from forces, and clears the terrain
  bool unmanned = false;
  bool ignores_scenery = false;
  std::uint8_t seated_attachments = 0;    // of other vehicles, that are fixed to it
  std::uint8_t gripping_attachments = 0;  // that restrain it

  bool active = false;  // simulated in this tick
  bool touched = false;
  bool near_steep_face = false;  // which a tire may meet from the side
  // No fixed solid within `bounds` is higher than this along its own up axis.
  double scenery_top = Box::kFar;
  StepOutcome outcome;
  std::optional<Twist> mean_motion;  // if it was driven in substeps
  // A move out of an overlap, which adds no velocity.
  Vec3 push_out_move;
  Vec3 push_out_turn;
};

// Among vehicles in order of id. Null when there is none.
SimBody* find_body(std::span<SimBody> bodies, VehicleId id);

}  // namespace switchback
