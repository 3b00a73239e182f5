#include "common/gear/arms/arm_module.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/gear/arms/tool_geometry.h"

namespace switchback {
namespace {

constexpr double kToolGyration = 0.7;  // m
constexpr double kStillTool = 0.005;   // m/s and rad/s

// How far beyond its shape a tool finds something to hold.
double sensing_range(const ArmParams& arm) {
  return arm.harpoon ? arm.harpoon->tip_radius_m * arm.harpoon->held_ease : arm.claw.grip_reach_m;
}

bool is_busy(const ActiveArm& arm) {
  const BodyState& tool = arm.tool->motion();
  return arm.state->hold || arm.state->energy < 1 || arm.state->jaw > 0 ||
         length(tool.velocity) + length(tool.angular_velocity) > kStillTool ||
         (arm.state->selected && arm.owner->state->controls.works_arm());
}

// Its inertia stands for the boom's too, which keeps it near that of the loads.
VehicleParams tool_params(const ArmParams& arm) {
  const Vec3 half = tool_box(arm).half_size();
  return {.body = {.mass_kg = arm.tool_mass_kg,
                   .inertia_kgm2 = Vec3{1, 1, 1} * (arm.tool_mass_kg * square(kToolGyration)),
                   .size_m = half * 2,
                   .center_of_mass_height_m = half.z,
                   .displacement_share = 0},
          .kind = bare_body_kind()};
}

}  // namespace

std::shared_ptr<const GearModel> compile_gear(const VehicleParams& params) {
  auto gear = std::make_shared<GearModel>();
  for (const ArmParams& arm : params.arms) gear->tools.emplace_back(tool_params(arm));
  for (const GripParams& grip : params.handling.grips) gear->grips.emplace_back(params.body, grip);
  return gear;
}

void ArmModule::before_broadphase(StepData& step) {
  std::size_t count = 0;
  for (const std::uint32_t index : users) count += step.bodies[index].params().arms.size();
  arms_.clear();
  tools_.resize(count);
  step.bodies.reserve(step.bodies.size() + count);  // so that none moves
  for (const std::uint32_t index : users) {
    SimBody& owner = step.bodies[index];
    VehicleState& vehicle = *owner.state;
    const VehicleParams& params = owner.params();
    fit_to_model(vehicle, params);
    select_arms(owner);
    for (std::size_t i = 0; i < params.arms.size(); ++i) {
      const CompiledModel& model = owner.model->gear->tools[i];
      VehicleState& state = tools_[arms_.size()];
      state = {.id = vehicle.id,
               .body = tool_body(vehicle.body, vehicle.arms[i]),
               .kind = model.vehicle.state_at(0),
               .asleep = vehicle.asleep};
      SimBody& tool = step.bodies.emplace_back(model, state, step.dt);
      tool.active = tool.is_attachment = true;
      tool.bounds = tool.bounds.grown(sensing_range(params.arms[i]));
      arms_.push_back({&owner, &tool, nullptr, &params.arms[i], &vehicle.arms[i],
                       step.world->level.data().gravity});
    }
  }
  find_loads(step.vehicles());
}

// A state from outside may name any load, even the owner itself.
void ArmModule::find_loads(std::span<SimBody> vehicles) {
  for (ActiveArm& arm : arms_) {
    if (!arm.state->hold) continue;
    SimBody* load = find_body(vehicles, arm.state->hold->load);
    if (load == nullptr) continue;
    // Either file may have been reloaded.
    if (load == arm.owner || load->spec().anchored ||
        (arm.state->hold->winching && !arm.params->harpoon)) {
      release_hold(arm);
      continue;
    }
    arm.load = load;
    load->gripping_attachments += !arm.params->harpoon && load->gripping_attachments < 255 ? 1 : 0;
  }
}

void ArmModule::after_broadphase(StepData& step) {
  const auto index_of = [&](const SimBody* body) {
    return static_cast<std::uint32_t>(body - step.bodies.data());
  };
  by_tool_.clear();
  for (const BodyPair& pair : step.overlapping_pairs) {
    if (pair.first < step.vehicle_count && pair.second >= step.vehicle_count) {
      by_tool_.push_back({pair.second, pair.first});
    }
  }
  std::ranges::sort(by_tool_);
  for (ActiveArm& arm : arms_) {
    near_.clear();
    const std::uint32_t tool = index_of(arm.tool);
    for (const BodyPair& pair : std::ranges::equal_range(by_tool_, tool, {}, &BodyPair::first)) {
      SimBody& other = step.bodies[pair.second];
      if (&other != arm.owner && !other.spec().anchored) near_.push_back(&other);
    }
    apply_arm_controls(arm, step.dt);
    if (!arm.state->hold && !arm.owner->state->is_wrecked()) {
      arm.params->harpoon ? try_stab(arm, near_, step) : try_grip(arm, near_);
    }
    if (arm.load != nullptr) update_seating(arm, step.dt);
    if (arm.is_seated() && !arm.params->harpoon) update_claw(arm, step);
    arm.tool->joined_to = arm.load;
    step.joined.push_back({index_of(arm.owner), tool});
    if (arm.load != nullptr) step.joined.push_back({index_of(arm.load), tool});
  }
}

// A solver that works in rounds passes a pull through a light tool between heavy bodies only a
// little in each. So it takes part of the load's mass to be the tool's, and the total stays.
void ArmModule::shift_mass() {
  for (const ActiveArm& arm : arms_) {
    if (!arm.is_seated()) continue;
    SimBody& load = *arm.load;
    const std::optional<double>& felt = load.params().handling.felt_mass_kg;
    load.solver_mass = std::min(load.solver_mass, felt.value_or(load.solver_mass));
    load.seated_attachments += load.seated_attachments < 255 ? 1 : 0;
  }
  for (ActiveArm& arm : arms_) {
    if (!arm.is_seated()) continue;
    arm.shifted_mass =
        arm.params->mass_shift * arm.load->solver_mass / arm.load->seated_attachments;
  }
  for (const ActiveArm& arm : arms_) {
    if (!arm.is_seated()) continue;
    arm.load->solver_mass -= arm.shifted_mass;
    arm.tool->solver_mass += arm.shifted_mass;
  }
}

void ArmModule::before_driving(StepData& step) {
  shift_mass();
  for (ActiveArm& arm : arms_) {
    if (!arm.tool->active) continue;
    apply_servo(arm, step.dt);
    if (arm.is_seated() && arm.params->harpoon) update_harpoon(arm, step);
  }
}

// Only inertia is shifted. Gravity and the load's own forces must still act on the load, and in
// full, or it would tip toward the tool.
void ArmModule::return_weight(double dt) {
  for (ActiveArm& arm : arms_) {
    if (!arm.is_seated()) continue;
    const SimBody& load = *arm.load;
    const BodyState& body = load.motion();
    const double share = arm.shifted_mass / load.solver_mass;
    arm.weight_correction = {(body.velocity - load.start_velocity -
                              load.frame.axes.to_world(load.joint_motion.velocity)) *
                                 share,
                             (body.angular_velocity - load.start_spin -
                              load.frame.axes.to_world(load.joint_motion.spin)) *
                                 share};
  }
  for (const ActiveArm& arm : arms_) {
    if (!arm.is_seated()) continue;
    arm.load->motion().velocity += arm.weight_correction.velocity;
    arm.load->motion().angular_velocity += arm.weight_correction.spin;
    arm.tool->motion().velocity.z += arm.gravity * dt * arm.shifted_mass / arm.tool->solver_mass;
  }
}

void ArmModule::add_constraints(StepData& step) {
  return_weight(step.dt);
  for (ActiveArm& arm : arms_) {
    if (!arm.tool->active) continue;
    if (arm.load != nullptr) {
      make_hold_rows(arm, step.dt);
      step.contacts.add_joint(*arm.tool, *arm.load, arm.hold_rows);
    }
    make_tether_rows(arm, step.dt);
    step.contacts.add_joint(*arm.tool, *arm.owner, arm.tether_rows);
  }
}

void ArmModule::after_integration(StepData& /*step*/) {
  for (const ActiveArm& arm : arms_) {
    if (!arm.tool->active) continue;
    store_tool(arm.owner->motion(), arm.tool->motion(), *arm.state);
    arm.owner->outcome.busy |= is_busy(arm);
    if (arm.load != nullptr) arm.load->outcome.busy = true;
  }
}

void ArmModule::detach(VehicleState& vehicle, VehicleId other) const {
  for (ArmState& arm : vehicle.arms) {
    if (arm.hold && arm.hold->load == other) arm.hold.reset();
  }
}

void ArmModule::fit_to_model(VehicleState& vehicle, const VehicleParams& params) const {
  if (vehicle.arms.size() != params.arms.size()) vehicle.arms = arms_at_rest(params);
}

}  // namespace switchback
