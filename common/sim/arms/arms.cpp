#include "common/sim/arms/arms.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

constexpr double kStillTool = 0.005;  // m/s and rad/s

// How far beyond its shape a tool finds something to hold.
double sensing_range(const ArmParams& arm) {
  return arm.harpoon ? arm.harpoon->tip_radius_m * arm.harpoon->held_ease : arm.claw.grip_reach_m;
}

bool is_at_work(const Limb& limb) {
  const BodyState& tool = limb.tool->state->body;
  return limb.state->hold || limb.state->energy < 1 || limb.state->jaw > 0 ||
         length(tool.velocity) + length(tool.angular_velocity) > kStillTool ||
         (limb.state->selected && limb.owner->state->controls.works_arm());
}

}  // namespace

Vec3 Limb::working_point() const {
  return tool->frame.to_world(switchback::working_point(*params));
}

void Arms::unfold(std::span<const std::uint32_t> geared, std::vector<Actor>& actors, double gravity,
                  double dt) {
  vehicle_count_ = actors.size();
  std::size_t count = 0;
  for (const std::uint32_t index : geared) count += actors[index].model->tools.size();
  limbs_.clear();
  tools_.resize(count);
  actors.resize(vehicle_count_ + count);
  actors_ = actors;
  for (const std::uint32_t index : geared) {
    Actor& owner = actors[index];
    VehicleState& vehicle = *owner.state;
    const VehicleParams& params = owner.model->vehicle.params();
    if (vehicle.arms.size() != params.arms.size()) vehicle.arms = arms_at_rest(params);
    select_arms(owner);
    for (std::size_t i = 0; i < params.arms.size(); ++i) {
      const Model& model = owner.model->tools[i];
      VehicleState& body = tools_[limbs_.size()];
      body = {.id = vehicle.id,
              .body = tool_body(vehicle.body, vehicle.arms[i]),
              .kind = model.vehicle.state_at(0),
              .asleep = vehicle.asleep};
      Actor& tool = actors[vehicle_count_ + limbs_.size()] = Actor(model, body, dt);
      tool.active = tool.is_tool = true;
      tool.bounds = tool.bounds.grown(sensing_range(params.arms[i]));
      limbs_.push_back({&owner, &tool, nullptr, &params.arms[i], &vehicle.arms[i], gravity});
    }
  }
  find_loads();
}

// A state from outside may name any load, even the owner itself.
void Arms::find_loads() {
  const std::span<Actor> vehicles = actors_.first(vehicle_count_);
  for (Limb& limb : limbs_) {
    if (!limb.state->hold) continue;
    Actor* load = find_actor(vehicles, limb.state->hold->load);
    if (load == nullptr) continue;
    // Either file may have been reloaded.
    if (load == limb.owner || load->model->vehicle.outline().anchored ||
        (limb.state->hold->winching && !limb.params->harpoon)) {
      let_go(limb);
      continue;
    }
    limb.load = load;
    load->grapplers += !limb.params->harpoon && load->grapplers < 255 ? 1 : 0;
  }
}

void Arms::take_hold(std::span<const BodyPair> near, double dt, const ArmNews& news) {
  if (limbs_.empty()) return;
  by_tool_.clear();
  for (const BodyPair& pair : near) {
    if (pair.first < vehicle_count_ && pair.second >= vehicle_count_) {
      by_tool_.push_back({pair.second, pair.first});
    }
  }
  std::ranges::sort(by_tool_);
  for (Limb& limb : limbs_) {
    near_.clear();
    const auto index = static_cast<std::uint32_t>(limb.tool - actors_.data());
    for (const BodyPair& pair : std::ranges::equal_range(by_tool_, index, {}, &BodyPair::first)) {
      Actor& other = actors_[pair.second];
      if (&other != limb.owner && !other.model->vehicle.outline().anchored) near_.push_back(&other);
    }
    operate(limb, dt);
    if (!limb.state->hold && !limb.owner->state->is_wrecked()) {
      limb.params->harpoon ? try_stab(limb, near_, dt, news) : try_grip(limb, near_);
    }
    if (limb.load != nullptr) follow_seating(limb, dt);
    if (limb.is_seated() && !limb.params->harpoon) work_claw(limb, dt, news);
  }
}

void Arms::add_pairs(std::vector<BodyPair>& pairs) const {
  const auto index_of = [&](const Actor* actor) {
    return static_cast<std::uint32_t>(actor - actors_.data());
  };
  for (const Limb& limb : limbs_) {
    pairs.push_back({index_of(limb.owner), index_of(limb.tool)});
    if (limb.load != nullptr) pairs.push_back({index_of(limb.load), index_of(limb.tool)});
  }
}

// A solver that works in rounds passes a pull through a light tool between heavy bodies only a
// little in each. So it takes part of the load's mass to be the tool's, and the total stays.
void Arms::shift_mass() {
  for (const Limb& limb : limbs_) {
    if (!limb.is_seated()) continue;
    Actor& load = *limb.load;
    const std::optional<double>& felt = load.model->vehicle.params().handling.felt_mass_kg;
    load.solver_mass = std::min(load.solver_mass, felt.value_or(load.solver_mass));
    load.holders += load.holders < 255 ? 1 : 0;
  }
  for (Limb& limb : limbs_) {
    if (!limb.is_seated()) continue;
    limb.shifted = limb.params->mass_shift * limb.load->solver_mass / limb.load->holders;
  }
  for (const Limb& limb : limbs_) {
    if (!limb.is_seated()) continue;
    limb.load->solver_mass -= limb.shifted;
    limb.tool->solver_mass += limb.shifted;
  }
}

void Arms::pull(double dt, const ArmNews& news) {
  shift_mass();
  for (Limb& limb : limbs_) {
    if (!limb.tool->active) continue;
    pull_tool(limb, dt);
    if (limb.is_seated() && limb.params->harpoon) work_harpoon(limb, dt, news);
  }
}

// Only inertia is shifted. Gravity and the load's own forces must still act on the load, and in
// full, or it would tip toward the tool.
void Arms::return_weight(double dt) {
  for (Limb& limb : limbs_) {
    if (!limb.is_seated()) continue;
    const Actor& load = *limb.load;
    const BodyState& body = load.state->body;
    const double share = limb.shifted / load.solver_mass;
    limb.owed = {
        (body.velocity - load.start_velocity - load.frame.axes.to_world(load.pull.velocity)) *
            share,
        (body.angular_velocity - load.start_spin - load.frame.axes.to_world(load.pull.spin)) *
            share};
  }
  for (const Limb& limb : limbs_) {
    if (!limb.is_seated()) continue;
    limb.load->state->body.velocity += limb.owed.velocity;
    limb.load->state->body.angular_velocity += limb.owed.spin;
    limb.tool->state->body.velocity.z += limb.gravity * dt * limb.shifted / limb.tool->solver_mass;
  }
}

void Arms::add_joints(Collisions& collisions, double dt) {
  return_weight(dt);
  for (Limb& limb : limbs_) {
    if (!limb.tool->active) continue;
    if (limb.load != nullptr) {
      make_hold_rows(limb, dt);
      collisions.add_joint(*limb.tool, *limb.load, limb.hold_rows);
    }
    make_tether_rows(limb, dt);
    collisions.add_joint(*limb.tool, *limb.owner, limb.tether_rows);
  }
}

void Arms::fold() const {
  for (const Limb& limb : limbs_) {
    if (!limb.tool->active) continue;
    store_tool(limb.owner->state->body, limb.tool->state->body, *limb.state);
    limb.owner->outcome.busy |= is_at_work(limb);
    if (limb.load != nullptr) limb.load->outcome.busy = true;
  }
}

}  // namespace switchback
