// The two PD controllers of an arm, one for place and one for orientation.
//
// With stiffness k on a mass m, damping 2√(km) is critical: the error falls as (1 + ωt) e^(-ωt),
// where ω = √(k/m), and never changes sign. Stepping that implicitly gives the new speed
//   v' = (v + ω² e dt) / (1 + ω dt)²,
// which is stable at any gain on a fixed base. The stiffness grows more slowly than the load, so a
// load lags.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/gear/arms/active_arm.h"

namespace switchback {
namespace {

constexpr double kMaxServoError = 1;      // m and rad that the springs answer to
constexpr double kForceLimitInLoads = 2;  // the arm's greatest force, in weights of its rated load
constexpr double kEasyEffort = 0.3;       // of that force, under which it recovers

// The tool, and as much of the load as moves with it. Vectors are in the world.
struct ArmLoad {
  const SimBody* tool = nullptr;
  const SimBody* load = nullptr;  // if it turns with the tool
  double mass = 0;
  double carried_mass = 0;  // whose weight the arm bears
  double load_mass = 0;     // that is not the tool's own in the solver
  double load_inertia = 0;  // about the tool, for the gain
  Vec3 center;              // of its inertia
  Vec3 weight_lever;        // from there to its center of gravity
  Vec3 velocity;
};

Vec3 spin_momentum(const SimBody& body, double mass, const Vec3& spin) {
  const BodyModel& model = body.mass_properties();
  const Basis& axes = body.frame.axes;
  return axes.to_world(component_product(model.inertia, axes.to_local(spin))) * (mass / model.mass);
}

// Of the tool and its load, about its center.
Vec3 angular_momentum(const ArmLoad& total, const Vec3& spin) {
  const auto part = [&](const SimBody& body, double mass) {
    const Vec3 lever = body.frame.origin - total.center;
    return spin_momentum(body, mass, spin) + cross(lever, cross(spin, lever)) * mass;
  };
  const Vec3 tool = part(*total.tool, total.tool->solver_mass);
  return total.load != nullptr ? tool + part(*total.load, total.load_mass) : tool;
}

bool has_angular_play(const ActiveArm& arm) {
  const std::vector<GripSpline>& grips = arm.load->model->gear->grips;
  const std::size_t grip = arm.state->hold->grip;
  return grip < grips.size() && grips[grip].angular_play() > 0;
}

ArmLoad total_load_of(const ActiveArm& arm) {
  const SimBody& tool = *arm.tool;
  ArmLoad total{.tool = &tool,
                .mass = tool.solver_mass,
                .carried_mass = arm.params->tool_mass_kg,
                .center = tool.frame.origin,
                .velocity = tool.start_velocity};
  if (!arm.is_seated()) return total;

  const SimBody& load = *arm.load;
  const BodyModel& model = load.mass_properties();
  const Vec3 lever = load.frame.origin - tool.frame.origin;
  total.load_mass = load.solver_mass / load.seated_attachments;
  total.mass += total.load_mass;
  const double largest = std::max({model.inertia.x, model.inertia.y, model.inertia.z});
  total.load_inertia =
      (total.load_mass + arm.shifted_mass) * (largest / model.mass + length_squared(lever));
  if (arm.params->harpoon) {
    // It only pushes and pulls, and does not count its own sliding.
    total.velocity = load.motion().velocity_at(tool.frame.origin);
    return total;
  }
  total.carried_mass = total.mass;
  // A load that swings, or that two claws share, is borne at the grip.
  if (load.seated_attachments > 1 || has_angular_play(arm)) return total;
  total.load = &load;
  total.center += lever * (total.load_mass / total.mass);
  total.weight_lever = lever * (arm.shifted_mass / total.mass);
  total.velocity = mix(tool.start_velocity, load.start_velocity, total.load_mass / total.mass);
  return total;
}

// The base gives way too, by `recoil` times as much. On a light one the pull is eased, so that a
// tick takes out no more than all of the speed between the two.
Vec3 change_in_speed(const Vec3& error, const Vec3& speed, double omega, double recoil, double dt) {
  const double kept = 1 / square(1 + omega * dt);
  const Vec3 change =
      (speed + clamp_length(error, kMaxServoError) * (square(omega) * dt)) * kept - speed;
  return change / std::max((1 - kept) * (1 + recoil), 1.0);
}

// The most speed that a unit impulse along one of its axes gives the body at a point.
double inverse_mass_at(const SimBody& body, const Vec3& point) {
  const BodyModel& model = body.mass_properties();
  const Vec3 local = body.frame.to_local(point);
  return std::max({model.inverse_mass_at(local, kForward), model.inverse_mass_at(local, kLeft),
                   model.inverse_mass_at(local, kUp)});
}

// The weight comes first, and then as much of the rest as the limit leaves.
Vec3 within_limit(const Vec3& weight, const Vec3& rest, double limit) {
  if (length(weight + rest) <= limit) return weight + rest;
  if (length(weight) >= limit) return clamp_length(weight + rest, limit);
  const Vec3 way = normalized(rest);
  const double along = dot(weight, way);
  return weight + way * (std::sqrt(square(along) + square(limit) - length_squared(weight)) - along);
}

void update_energy(const ActiveArm& arm, double effort, double dt) {
  const ArmParams& params = *arm.params;
  const double strain = (effort - kEasyEffort) / (1 - kEasyEffort);
  const double rate = strain > 0 ? -strain / params.endurance_s : 1 / params.recovery_s;
  arm.state->energy = static_cast<float>(saturate(arm.state->energy + rate * dt));
}

}  // namespace

void apply_servo(ActiveArm& arm, double dt) {
  // A tool on its way to its seat, or on a cable, is left to its joints.
  if (arm.load != nullptr && (!arm.is_seated() || arm.is_winching()))
    return update_energy(arm, 0, dt);

  const ArmParams& params = *arm.params;
  SimBody& owner = *arm.owner;
  SimBody& tool = *arm.tool;
  const ArmLoad total = total_load_of(arm);
  const double gain = params.strength * mix(params.weary_strength, 1, arm.state->energy) *
                      value_at(params.gain_by_inertia_kgm2, total.load_inertia);
  const double stiffness_per_kg = gain * square(2 * kPi * params.natural_hz);
  const double limit = kForceLimitInLoads * params.strength *
                       (params.rated_load_kg + params.tool_mass_kg) * kGravity;

  const BodyState& base = owner.motion();
  const Quat aim = base.orientation * from_rotation_vector(kUp * arm.state->twist);
  const Quat turn = aim * inverse(tool.motion().orientation);
  const Vec3 goal = owner.frame.to_world(widen(arm.state->target)) +
                    rotate(turn, total.center - tool.frame.origin);
  const double omega = std::sqrt(stiffness_per_kg * params.tool_mass_kg / total.mass);
  const Vec3 change =
      change_in_speed(goal - total.center, total.velocity - base.velocity_at(total.center), omega,
                      total.mass * inverse_mass_at(owner, total.center), dt);
  arm.force =
      within_limit(kUp * (total.carried_mass * arm.gravity), change * (total.mass / dt), limit);
  update_energy(arm, length(arm.force) / limit, dt);

  Vec3 twist;
  if (!arm.is_seated() || !params.harpoon) {
    // All three axes take the rate of the slowest.
    double inertia = 0;
    for (const Vec3& axis : {tool.frame.axes.forward, tool.frame.axes.left, tool.frame.axes.up}) {
      inertia = std::max(inertia, dot(axis, angular_momentum(total, axis)));
    }
    const double rate = std::sqrt(stiffness_per_kg * tool.mass_properties().inertia.z / inertia);
    const Vec3 spin = tool.start_spin - base.angular_velocity;
    const Vec3& give = owner.mass_properties().inverse_inertia;
    const double recoil = inertia * std::max({give.x, give.y, give.z});
    twist =
        angular_momentum(total, change_in_speed(to_rotation_vector(turn), spin, rate, recoil, dt));
    twist = clamp_length(twist, limit * dt);  // as at one meter
    twist +=
        cross(total.weight_lever, kUp * (std::min(total.carried_mass * arm.gravity, limit) * dt));
  }
  tool.add_pull(arm.force * dt, total.center, twist);
  owner.add_pull(arm.force * -dt, total.center, -twist);
}

}  // namespace switchback
