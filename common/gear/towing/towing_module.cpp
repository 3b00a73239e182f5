#include "common/gear/towing/towing_module.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/gear/towing/tow_links.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr double kCabClearance = 0.5;  // m, for a trailer that pitches against its tractor
constexpr double kHitchReach = 1.5;    // m
constexpr double kDrawInSpeed = 3;     // m/s
constexpr double kMaxWarmStartPull = 2 * kGravity;  // N for each kg of the lighter end
constexpr double kMaxMassShift = 0.25;  // of what a heavy link has left, to any one light link

// Both in the bodies' own frames.
Vec3 tug_end(const SimBody& tug, TowLink link) {
  SB_ASSERT(link == TowLink::kRope || tug.spec().hitch);
  return link == TowLink::kHitch ? *tug.spec().hitch : tug.spec().rear_eye();
}
Vec3 towed_end(const SimBody& towed, TowLink link) {
  SB_ASSERT(link == TowLink::kRope || towed.spec().coupler);
  return link == TowLink::kHitch ? *towed.spec().coupler : towed.spec().front_eye();
}

// A state from outside may name any tug, even one that is absent or the vehicle itself.
SimBody* tug_of(std::span<SimBody> bodies, const SimBody& towed) {
  const TowState& tow = towed.state->tow;
  if (tow.tug == kNoVehicle) return nullptr;
  SimBody* tug = find_body(bodies, tow.tug);
  return tug != nullptr && can_tow(tug->spec(), towed.spec(), tow.link) ? tug : nullptr;
}

// The first vehicle of the chain and the number of links to it, which in a loop is past the limit.
std::pair<SimBody*, int> head_of(std::span<SimBody> bodies, SimBody& body) {
  SimBody* head = &body;
  int depth = 0;
  for (SimBody* tug = tug_of(bodies, *head); tug != nullptr && depth <= kMaxTowChain;
       tug = tug_of(bodies, *head)) {
    head = tug;
    ++depth;
  }
  return {head, depth};
}

// The most links from this vehicle to the end of anything that it tows.
int links_behind(std::span<SimBody> bodies, const SimBody& head) {
  int longest = 0;
  for (SimBody& body : bodies) {
    const auto [its_head, depth] = head_of(bodies, body);
    if (its_head == &head) longest = std::max(longest, depth);
  }
  return longest;
}

double braking_of(const SimBody& body) {
  const Input& controls = body.state->controls;
  const double speed = dot(body.start_velocity, body.frame.axes.forward);
  const double against = std::abs(speed) > 0.5 ? -sign(speed) * controls.throttle : 0;
  const bool unmanned = body.spec().top_speed == 0;
  return unmanned || controls.handbrake ? 1 : std::max<double>(controls.brake, against);
}

// Tires are solved before hitches, and cannot resist a pull that they have not felt. So both ends
// start the tick with the last tick's force, and the solver adds only the difference.
void warm_start_hitch(SimBody& towed, SimBody& tug, double dt) {
  if (towed.state->tow.link != TowLink::kHitch) return;
  const auto pull = [](SimBody& body, const Vec3& end, const Vec3& impulse) {
    const BodyModel& model = body.mass_properties();
    const Vec3 local = body.frame.axes.to_local(impulse) * (model.mass / body.solver_mass);
    body.joint_motion.velocity += local * model.inverse_mass;
    body.joint_motion.spin += component_product(cross(end, local), model.inverse_inertia);
  };
  const Vec3 impulse = widen(towed.state->tow.force) * dt;
  pull(towed, towed_end(towed, TowLink::kHitch), impulse);
  pull(tug, tug_end(tug, TowLink::kHitch), -impulse);
}

// A fifth wheel lies inside the tractor's box, so a trailer in line overlaps that box. Only the cab
// can stop it, and the box stands for the cab once it is moved ahead of where the trailer swings.
// Returns that move, or none for hulls that are apart in line.
Vec3 move_to_cab(const SimBody& tug, const Hull& tug_hull, const SimBody& towed,
                 const Hull& towed_hull) {
  const Vec3 hitch = tug.spec().hitch.value();
  const Vec3 coupler = towed.spec().coupler.value();
  const Box own{towed_hull.bounds.min - coupler, towed_hull.bounds.max - coupler};
  if (!tug_hull.bounds.overlaps({own.min + hitch, own.max + hitch})) return {};
  const double swing = length(Vec2{std::max(own.max.x, 0.0), std::max(-own.min.y, own.max.y)});
  return tug.frame.axes.forward * (hitch.x + swing + kCabClearance - tug_hull.bounds.min.x);
}

void set_tow(const SimBody& towed, const SimBody& tug, const TowState& tow) {
  towed.state->tow = tow;
  wake(*towed.state);
  wake(*tug.state);
}

}  // namespace

void TowingModule::after_broadphase(StepData& step) {
  bodies_ = step.vehicles();
  for (const std::uint32_t index : users) {
    SimBody& body = bodies_[index];
    if (body.state->controls.hitch != body.last_controls.hitch) press_hitch(body);
    if (body.state->controls.rope != body.last_controls.rope) press_rope(body);
  }
  find_links(step.joined);
  for (const Link& link : links_) {
    if (link.towed->state->tow.link == TowLink::kHitch) {
      link.towed->tow_brake = link.tug->tow_brake.value_or(
          link.tug->state->tow.tug == kNoVehicle ? braking_of(*link.tug) : 0);
    }
  }
  shift_mass();
  for (const Link& link : links_) warm_start_hitch(*link.towed, *link.tug, step.dt);
}

void TowingModule::find_links(std::vector<BodyPair>& joined) {
  links_.clear();
  for (SimBody& body : bodies_) {
    SimBody* tug = tug_of(bodies_, body);
    if (tug == nullptr) continue;
    if (body.state->tow.link == TowLink::kHitch) {
      body.joined_to = tug;
      body.partner_shift = move_to_cab;
    }
    const auto [head, depth] = head_of(bodies_, body);
    if (depth > kMaxTowChain) continue;
    links_.push_back({&body, tug, head, depth});
    joined.push_back({static_cast<std::uint32_t>(std::min(tug, &body) - bodies_.data()),
                      static_cast<std::uint32_t>(std::max(tug, &body) - bodies_.data())});
  }
  std::ranges::sort(links_, {}, [](const Link& link) { return std::pair{link.depth, link.towed}; });
}

SimBody* TowingModule::follower(const SimBody& tug, TowLink link) const {
  const auto found = std::ranges::find_if(bodies_, [&](const SimBody& each) {
    return each.state->tow.tug == tug.state->id && each.state->tow.link == link;
  });
  return found == bodies_.end() ? nullptr : &*found;
}

bool TowingModule::join_nearest(SimBody& tug, TowLink link, double reach) {
  const auto [head, depth] = head_of(bodies_, tug);
  SimBody* nearest = nullptr;
  for (SimBody& other : bodies_) {
    if (&other == head || other.state->tow.tug != kNoVehicle ||
        !tug.state->can_touch(*other.state) || !can_tow(tug.spec(), other.spec(), link))
      continue;
    const double gap = distance(tug.frame.to_world(tug_end(tug, link)),
                                other.frame.to_world(towed_end(other, link)));
    if (gap > reach) continue;
    reach = gap;
    nearest = &other;
  }
  if (nearest == nullptr || depth + links_behind(bodies_, *nearest) >= kMaxTowChain) return false;
  set_tow(*nearest, tug, {tug.state->id, link});
  return true;
}

void TowingModule::press_hitch(SimBody& driver) {
  SimBody* tail = &driver;
  for (int i = 0; i < kMaxTowChain; ++i) {
    SimBody* next = follower(*tail, TowLink::kHitch);
    if (next == nullptr) break;
    tail = next;
  }
  if (!join_nearest(*tail, TowLink::kHitch, kHitchReach) && tail != &driver)
    set_tow(*tail, driver, {});
}

void TowingModule::press_rope(SimBody& driver) {
  if (const SimBody* tied = follower(driver, TowLink::kRope)) {
    set_tow(*tied, driver, {});
  } else {
    join_nearest(driver, TowLink::kRope, driver.params().towing.rope_length_m);
  }
}

// An iterative solver passes a pull through a light link between heavy ones only a little in each
// round. So the solver takes such a link as heavier, and the heaviest one behind it as lighter by
// the same. The head keeps its mass, so its engine and brakes move the same total.
void TowingModule::shift_mass() const {
  for (const Link& light : links_) {
    SimBody* heaviest = nullptr;
    for (const Link& behind : links_) {
      if (behind.head != light.head || behind.depth <= light.depth) continue;
      if (heaviest == nullptr || behind.towed->solver_mass > heaviest->solver_mass)
        heaviest = behind.towed;
    }
    if (heaviest == nullptr) continue;
    const double wanted = light.towed->params().towing.mass_shift *
                          std::min(heaviest->solver_mass, light.head->solver_mass);
    const double moved =
        std::clamp(wanted - light.towed->solver_mass, 0.0, kMaxMassShift * heaviest->solver_mass);
    light.towed->solver_mass += moved;
    heaviest->solver_mass -= moved;
  }
}

void TowingModule::add_constraints(StepData& step) {
  for (const auto& [towed, tug, head, depth] : links_) {
    if (!towed->active) continue;
    const TowLink link = towed->state->tow.link;
    const Vec3 from = towed->frame.to_world(towed_end(*towed, link));
    const Vec3 to = tug->frame.to_world(tug_end(*tug, link));
    const double slack = tug->params().towing.rope_length_m - distance(from, to);
    ContactPoint ends{from, to, normalized(to - from), slack};
    const ConstraintType type =
        link == TowLink::kHitch ? ConstraintType::kBallJoint : ConstraintType::kDistanceLimit;
    step.last_constraints.add({.first = towed,
                               .second = tug,
                               .type = type,
                               .joint_force = widen(towed->state->tow.force)},
                              {&ends, 1});
  }
}

void TowingModule::after_integration(StepData& step) {
  for (const ContactManifold& manifold : step.contacts.manifolds()) {
    if (manifold.type != ConstraintType::kBallJoint) continue;
    SimBody* towed = manifold.first;
    const SimBody* tug = manifold.second;
    // A jerk is over in one tick, and must not be expected again.
    const double limit = std::min(
        kMaxWarmStartPull * std::min(towed->solver_mass, tug->solver_mass), kMaxHitchForce / 2);
    towed->state->tow.force = narrow(clamp_length(manifold.joint_force, limit));

    BodyState& motion = towed->motion();
    const Vec3 gap = tug->motion().frame().to_world(tug_end(*tug, TowLink::kHitch)) -
                     motion.frame().to_world(towed_end(*towed, TowLink::kHitch));
    motion.position += clamp_length(gap, kDrawInSpeed * step.dt);
  }
}

void TowingModule::apply(const Change& change, WorldData& world) const {
  const auto* tow = std::get_if<Tow>(&change);
  if (tow == nullptr) return;
  VehicleState* vehicle = world.vehicles.find(tow->vehicle);
  const VehicleState* tug = world.vehicles.find(tow->by.tug);
  if (vehicle == nullptr || tug == vehicle) return;
  const bool joins =
      tug != nullptr && can_tow(world.model_of(*tug).vehicle.spec(),
                                world.model_of(*vehicle).vehicle.spec(), tow->by.link);
  if (!joins && tow->by.tug != kNoVehicle) return;
  vehicle->tow = joins ? tow->by : TowState{};
  wake(*vehicle);
}

void TowingModule::detach(VehicleState& vehicle, VehicleId other) const {
  if (vehicle.tow.tug != other) return;
  vehicle.tow = {};
  wake(vehicle);
}

void TowingModule::before_inspection(SimBody& copy, const WorldData& world) const {
  const TowState& tow = copy.state->tow;
  if (tow.tug == kNoVehicle || tow.link != TowLink::kHitch) return;
  const VehicleState* tug = world.vehicles.state().find(tow.tug);
  copy.tow_brake = tug != nullptr ? tug->controls.brake : 0;
}

}  // namespace switchback
