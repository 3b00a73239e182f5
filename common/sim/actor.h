// A vehicle as the stages of one step pass it along. Nothing here carries over to the next.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/core/box.h"
#include "common/sim/arms/grip_line.h"
#include "common/sim/hull.h"
#include "common/vehicle/step_context.h"
#include "common/vehicle/vehicle_model.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

struct Model {
  explicit Model(const VehicleParams& params);

  VehicleModel vehicle;
  std::vector<Hull> hulls;
  Box reach;              // the hulls and every wheel at any travel and lock, in the body's frame
  Probes rail_probes;     // its wheels as rays, straight ahead
  bool has_gear = false;  // an arm, a gun, damage or momentum keeping
  bool feels_slipstream = false;
  std::vector<Model> tools;  // one for each arm
  std::vector<GripLine> grips;
};

struct Actor {
  Actor() = default;
  Actor(const Model& of, VehicleState& vehicle, double dt);

  const Model* model = nullptr;
  VehicleState* state = nullptr;
  Frame frame;  // at the start of the tick, like the two below
  Vec3 start_velocity;
  Vec3 start_spin;
  Box bounds;  // of all that it can touch in the tick
  Input last_controls;
  double solver_mass = 0;  // its own, unless it is in a chain
  std::optional<double> tow_brake;
  Twist pull;  // see Surroundings

  bool active = false;  // simulated in this tick
  bool touched = false;
  bool is_tool = false;  // of an arm, whose owner's id it has
  bool unmanned = false;
  bool passes_scenery = false;
  std::uint8_t holders = 0;      // tools that are seated in it
  std::uint8_t grapplers = 0;    // claws that hold it
  bool near_steep_face = false;  // which a tire may meet from the side
  StepOutcome outcome;
  std::optional<Twist> mean_motion;  // if it was driven in substeps
  // A move out of an overlap, which adds no velocity.
  Vec3 push;
  Vec3 turn;

  void apply_impulse(const Vec3& impulse, const Vec3& at) const;
  // Adds an impulse and an angular one to `pull`.
  void expect(const Vec3& impulse, const Vec3& at, const Vec3& twist);
};

// Among vehicles in order of id. Null when there is none.
Actor* find_actor(std::span<Actor> actors, VehicleId id);

}  // namespace switchback
