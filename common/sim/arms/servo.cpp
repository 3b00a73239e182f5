// The two PD controllers of an arm, one for place and one for orientation.
//
// With stiffness k on a mass m, damping 2√(km) is critical: the error falls as (1 + ωt) e^(-ωt),
// where ω = √(k/m), and never changes sign. Stepping that implicitly gives the new speed
//   v' = (v + ω² e dt) / (1 + ω dt)²,
// which is stable at any gain on a fixed base. The stiffness grows more slowly than the load, so a
// load lags.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/arms/limb.h"

namespace switchback {
namespace {

constexpr double kLargestError = 1;  // m and rad that the springs answer to
constexpr double kReserve = 2;       // the arm's greatest force, in weights of its rated load
constexpr double kEasyEffort = 0.3;  // of that force, under which it recovers

// The tool, and as much of the load as moves with it. Vectors are in the world.
struct Burden {
  const Actor* tool = nullptr;
  const Actor* load = nullptr;  // if it turns with the tool
  double mass = 0;
  double carried_mass = 0;  // whose weight the arm bears
  double load_mass = 0;     // that is not the tool's own in the solver
  double load_inertia = 0;  // about the tool, for the gain
  Vec3 center;              // of its inertia
  Vec3 weight_lever;        // from there to its center of gravity
  Vec3 velocity;
};

Vec3 own_momentum(const Actor& body, double mass, const Vec3& spin) {
  const BodyModel& model = body.model->vehicle.body();
  const Basis& axes = body.frame.axes;
  return axes.to_world(times(model.inertia, axes.to_local(spin))) * (mass / model.mass);
}

// Of the whole burden, about its center.
Vec3 angular_momentum(const Burden& burden, const Vec3& spin) {
  const auto part = [&](const Actor& body, double mass) {
    const Vec3 lever = body.frame.origin - burden.center;
    return own_momentum(body, mass, spin) + cross(lever, cross(spin, lever)) * mass;
  };
  const Vec3 tool = part(*burden.tool, burden.tool->solver_mass);
  return burden.load != nullptr ? tool + part(*burden.load, burden.load_mass) : tool;
}

bool has_angular_play(const Limb& limb) {
  const std::vector<GripLine>& grips = limb.load->model->grips;
  const std::size_t grip = limb.state->hold->grip;
  return grip < grips.size() && grips[grip].angular_play() > 0;
}

Burden burden_of(const Limb& limb) {
  const Actor& tool = *limb.tool;
  Burden burden{.tool = &tool,
                .mass = tool.solver_mass,
                .carried_mass = limb.params->tool_mass_kg,
                .center = tool.frame.origin,
                .velocity = tool.start_velocity};
  if (!limb.is_seated()) return burden;

  const Actor& load = *limb.load;
  const BodyModel& model = load.model->vehicle.body();
  const Vec3 lever = load.frame.origin - tool.frame.origin;
  burden.load_mass = load.solver_mass / load.holders;
  burden.mass += burden.load_mass;
  const double largest = std::max({model.inertia.x, model.inertia.y, model.inertia.z});
  burden.load_inertia =
      (burden.load_mass + limb.shifted) * (largest / model.mass + length_squared(lever));
  if (limb.params->harpoon) {
    // It only pushes and pulls, and does not count its own sliding.
    burden.velocity = load.state->body.velocity_at(tool.frame.origin);
    return burden;
  }
  burden.carried_mass = burden.mass;
  // A load that swings, or that two claws share, is borne at the grip.
  if (load.holders > 1 || has_angular_play(limb)) return burden;
  burden.load = &load;
  burden.center += lever * (burden.load_mass / burden.mass);
  burden.weight_lever = lever * (limb.shifted / burden.mass);
  burden.velocity = mix(tool.start_velocity, load.start_velocity, burden.load_mass / burden.mass);
  return burden;
}

// The base gives way too, by `recoil` times as much. On a light one the pull is eased, so that a
// tick takes out no more than all of the speed between the two.
Vec3 change_in_speed(const Vec3& error, const Vec3& speed, double omega, double recoil, double dt) {
  const double kept = 1 / square(1 + omega * dt);
  const Vec3 change =
      (speed + clamp_length(error, kLargestError) * (square(omega) * dt)) * kept - speed;
  return change / std::max((1 - kept) * (1 + recoil), 1.0);
}

// The most speed that a unit impulse along one of its axes gives the body at a point.
double mobility_at(const Actor& body, const Vec3& point) {
  const BodyModel& model = body.model->vehicle.body();
  const Vec3 local = body.frame.to_local(point);
  return std::max(
      {model.mobility(local, kForward), model.mobility(local, kLeft), model.mobility(local, kUp)});
}

// The weight comes first, and then as much of the rest as the limit leaves.
Vec3 within_limit(const Vec3& weight, const Vec3& rest, double limit) {
  if (length(weight + rest) <= limit) return weight + rest;
  if (length(weight) >= limit) return clamp_length(weight + rest, limit);
  const Vec3 way = normalized(rest);
  const double along = dot(weight, way);
  return weight + way * (std::sqrt(square(along) + square(limit) - length_squared(weight)) - along);
}

void tire(const Limb& limb, double effort, double dt) {
  const ArmParams& arm = *limb.params;
  const double strain = (effort - kEasyEffort) / (1 - kEasyEffort);
  const double rate = strain > 0 ? -strain / arm.endurance_s : 1 / arm.recovery_s;
  limb.state->energy = static_cast<float>(saturate(limb.state->energy + rate * dt));
}

}  // namespace

void pull_tool(Limb& limb, double dt) {
  // A tool on its way to its seat, or on a cable, is left to its joints.
  if (limb.load != nullptr && (!limb.is_seated() || limb.is_winching())) return tire(limb, 0, dt);

  const ArmParams& arm = *limb.params;
  Actor& owner = *limb.owner;
  Actor& tool = *limb.tool;
  const Burden burden = burden_of(limb);
  const double gain = arm.strength * mix(arm.weary_strength, 1, limb.state->energy) *
                      value_at(arm.gain_by_inertia_kgm2, burden.load_inertia);
  const double stiffness_per_kg = gain * square(2 * kPi * arm.natural_hz);
  const double limit = kReserve * arm.strength * (arm.rated_load_kg + arm.tool_mass_kg) * kGravity;

  const BodyState& base = owner.state->body;
  const Quat aim = base.orientation * from_rotation_vector(kUp * limb.state->twist);
  const Quat turn = aim * inverse(tool.state->body.orientation);
  const Vec3 goal = owner.frame.to_world(widen(limb.state->target)) +
                    rotate(turn, burden.center - tool.frame.origin);
  const double omega = std::sqrt(stiffness_per_kg * arm.tool_mass_kg / burden.mass);
  const Vec3 change =
      change_in_speed(goal - burden.center, burden.velocity - base.velocity_at(burden.center),
                      omega, burden.mass * mobility_at(owner, burden.center), dt);
  limb.force =
      within_limit(kUp * (burden.carried_mass * limb.gravity), change * (burden.mass / dt), limit);
  tire(limb, length(limb.force) / limit, dt);

  Vec3 twist;
  if (!limb.is_seated() || !arm.harpoon) {
    // All three axes take the rate of the slowest.
    double inertia = 0;
    for (const Vec3& axis : {tool.frame.axes.forward, tool.frame.axes.left, tool.frame.axes.up}) {
      inertia = std::max(inertia, dot(axis, angular_momentum(burden, axis)));
    }
    const double rate =
        std::sqrt(stiffness_per_kg * tool.model->vehicle.body().inertia.z / inertia);
    const Vec3 spin = tool.start_spin - base.angular_velocity;
    const Vec3& give = owner.model->vehicle.body().inverse_inertia;
    const double recoil = inertia * std::max({give.x, give.y, give.z});
    twist =
        angular_momentum(burden, change_in_speed(to_rotation_vector(turn), spin, rate, recoil, dt));
    twist = clamp_length(twist, limit * dt);  // as at one meter
    twist += cross(burden.weight_lever,
                   kUp * (std::min(burden.carried_mass * limb.gravity, limit) * dt));
  }
  tool.expect(limb.force * dt, burden.center, twist);
  owner.expect(limb.force * -dt, burden.center, -twist);
}

}  // namespace switchback
