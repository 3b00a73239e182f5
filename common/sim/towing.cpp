#include "common/sim/towing.h"

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"
#include "common/sim/sleep.h"

namespace switchback {
namespace {

constexpr double kHitchReach = 1.5;           // m
constexpr double kDrawInSpeed = 3;            // m/s
constexpr double kSteadyPull = 2 * kGravity;  // N for each kg of the lighter end
constexpr double kMostMassGiven = 0.25;  // of what a heavy link has left, to any one light link

const Outline& outline_of(const Actor& actor) { return actor.model->vehicle.outline(); }

// Both in the bodies' own frames. The vehicles can tow by this link.
Vec3 tug_end(const Actor& tug, TowLink link) {
  return link == TowLink::kHitch ? *outline_of(tug).hitch : outline_of(tug).rear_eye();
}
Vec3 towed_end(const Actor& towed, TowLink link) {
  return link == TowLink::kHitch ? *outline_of(towed).coupler : outline_of(towed).front_eye();
}

// A state from outside may name any tug, even one that is absent or the vehicle itself.
Actor* tug_of(std::span<Actor> actors, const Actor& towed) {
  const TowState& tow = towed.state->tow;
  if (tow.tug == kNoVehicle) return nullptr;
  Actor* tug = find_actor(actors, tow.tug);
  return tug != nullptr && can_tow(outline_of(*tug), outline_of(towed), tow.link) ? tug : nullptr;
}

// The first vehicle of the chain and the number of links to it, which in a loop is past the limit.
std::pair<Actor*, int> head_of(std::span<Actor> actors, Actor& actor) {
  Actor* head = &actor;
  int depth = 0;
  for (Actor* tug = tug_of(actors, *head); tug != nullptr && depth <= kLongestChain;
       tug = tug_of(actors, *head)) {
    head = tug;
    ++depth;
  }
  return {head, depth};
}

// The most links from this vehicle to the end of anything that it tows.
int links_behind(std::span<Actor> actors, const Actor& head) {
  int most = 0;
  for (Actor& actor : actors) {
    const auto [its_head, depth] = head_of(actors, actor);
    if (its_head == &head) most = std::max(most, depth);
  }
  return most;
}

double braking_of(const Actor& actor) {
  const Input& controls = actor.state->controls;
  const double speed = dot(actor.start_velocity, actor.frame.axes.forward);
  const double against = std::abs(speed) > 0.5 ? -sign(speed) * controls.throttle : 0;
  const bool unmanned = outline_of(actor).top_speed == 0;
  return unmanned || controls.handbrake ? 1 : std::max<double>(controls.brake, against);
}

Vec3 force_of(const TowState& tow) { return {tow.force[0], tow.force[1], tow.force[2]}; }

// Tires are solved before hitches, and cannot resist a pull that they have not felt. So both ends
// start the tick with the last tick's force, and the solver adds only the difference.
void expect_pull(Actor& towed, Actor& tug, double dt) {
  if (towed.state->tow.link != TowLink::kHitch) return;
  const auto pull = [](Actor& actor, const Vec3& end, const Vec3& impulse) {
    const BodyModel& body = actor.model->vehicle.body();
    const Vec3 local = actor.frame.axes.to_local(impulse) * (body.mass / actor.solver_mass);
    actor.pull.velocity += local * body.inverse_mass;
    actor.pull.spin += times(cross(end, local), body.inverse_inertia);
  };
  const Vec3 impulse = force_of(towed.state->tow) * dt;
  pull(towed, towed_end(towed, TowLink::kHitch), impulse);
  pull(tug, tug_end(tug, TowLink::kHitch), -impulse);
}

void set_tow(const Actor& towed, const Actor& tug, const TowState& tow) {
  towed.state->tow = tow;
  wake(*towed.state);
  wake(*tug.state);
}

}  // namespace

bool can_tow(const Outline& tug, const Outline& towed, TowLink link) {
  return !towed.anchored && (link == TowLink::kRope || (tug.hitch && towed.coupler));
}

Input parked_input(const VehicleState& vehicle) {
  Input input = released(vehicle.controls);
  input.handbrake = vehicle.tow.tug == kNoVehicle;
  input.brake = input.handbrake ? 1 : 0;
  return input;
}

void Towing::prepare(std::span<Actor> actors, double dt) {
  actors_ = actors;
  for (Actor& actor : actors) {
    if (actor.state->controls.hitch != actor.last_controls.hitch) press_hitch(actor);
    if (actor.state->controls.rope != actor.last_controls.rope) press_rope(actor);
  }
  find_links();
  for (const Link& link : links_) {
    if (link.towed->state->tow.link == TowLink::kHitch) {
      link.towed->tow_brake = link.tug->tow_brake.value_or(
          link.tug->state->tow.tug == kNoVehicle ? braking_of(*link.tug) : 0);
    }
  }
  shift_mass();
  for (const Link& link : links_) expect_pull(*link.towed, *link.tug, dt);
}

void Towing::find_links() {
  links_.clear();
  pairs_.clear();
  for (Actor& actor : actors_) {
    Actor* tug = tug_of(actors_, actor);
    if (tug == nullptr) continue;
    const auto [head, depth] = head_of(actors_, actor);
    if (depth > kLongestChain) continue;
    links_.push_back({&actor, tug, head, depth});
    pairs_.push_back({static_cast<std::uint32_t>(std::min(tug, &actor) - actors_.data()),
                      static_cast<std::uint32_t>(std::max(tug, &actor) - actors_.data())});
  }
  std::ranges::sort(links_, {}, [](const Link& link) { return std::pair{link.depth, link.towed}; });
}

Actor* Towing::follower(const Actor& tug, TowLink link) const {
  const auto found = std::ranges::find_if(actors_, [&](const Actor& each) {
    return each.state->tow.tug == tug.state->id && each.state->tow.link == link;
  });
  return found == actors_.end() ? nullptr : &*found;
}

bool Towing::join_nearest(Actor& tug, TowLink link, double reach) {
  const auto [head, depth] = head_of(actors_, tug);
  Actor* nearest = nullptr;
  for (Actor& other : actors_) {
    if (&other == head || other.state->tow.tug != kNoVehicle ||
        !can_tow(outline_of(tug), outline_of(other), link))
      continue;
    const double gap = distance(tug.frame.to_world(tug_end(tug, link)),
                                other.frame.to_world(towed_end(other, link)));
    if (gap > reach) continue;
    reach = gap;
    nearest = &other;
  }
  if (nearest == nullptr || depth + links_behind(actors_, *nearest) >= kLongestChain) return false;
  set_tow(*nearest, tug, {tug.state->id, link});
  return true;
}

void Towing::press_hitch(Actor& driver) {
  Actor* tail = &driver;
  for (int i = 0; i < kLongestChain; ++i) {
    Actor* next = follower(*tail, TowLink::kHitch);
    if (next == nullptr) break;
    tail = next;
  }
  if (!join_nearest(*tail, TowLink::kHitch, kHitchReach) && tail != &driver)
    set_tow(*tail, driver, {});
}

void Towing::press_rope(Actor& driver) {
  if (const Actor* tied = follower(driver, TowLink::kRope)) {
    set_tow(*tied, driver, {});
  } else {
    join_nearest(driver, TowLink::kRope, driver.model->vehicle.params().towing.rope_length_m);
  }
}

// An iterative solver passes a pull through a light link between heavy ones only a little in each
// round. So the solver takes such a link as heavier, and the heaviest one behind it as lighter by
// the same. The head keeps its mass, so its engine and brakes move the same total.
void Towing::shift_mass() const {
  for (const Link& light : links_) {
    Actor* heaviest = nullptr;
    for (const Link& behind : links_) {
      if (behind.head != light.head || behind.depth <= light.depth) continue;
      if (heaviest == nullptr || behind.towed->solver_mass > heaviest->solver_mass)
        heaviest = behind.towed;
    }
    if (heaviest == nullptr) continue;
    const double wanted = light.towed->model->vehicle.params().towing.mass_shift *
                          std::min(heaviest->solver_mass, light.head->solver_mass);
    const double moved =
        std::clamp(wanted - light.towed->solver_mass, 0.0, kMostMassGiven * heaviest->solver_mass);
    light.towed->solver_mass += moved;
    heaviest->solver_mass -= moved;
  }
}

void Towing::add_touches(Collisions& collisions) const {
  for (const auto& [towed, tug, head, depth] : links_) {
    if (!towed->active) continue;
    const TowLink link = towed->state->tow.link;
    const Vec3 from = towed->frame.to_world(towed_end(*towed, link));
    const Vec3 to = tug->frame.to_world(tug_end(*tug, link));
    // A rope is a contact that faces the other way: its gap is its slack.
    const double slack = tug->model->vehicle.params().towing.rope_length_m - distance(from, to);
    ContactPoint ends{from, to, normalized(to - from), slack};
    collisions.add({.first = towed, .second = tug, .link = link}, {&ends, 1});
  }
}

void Towing::finish(std::span<const Touch> touches, double dt) {
  for (const Touch& touch : touches) {
    if (touch.link != TowLink::kHitch) continue;
    Actor* towed = touch.first;
    const Actor* tug = touch.second;
    // A jerk is over in one tick, and must not be expected again.
    const double most =
        std::min(kSteadyPull * std::min(towed->solver_mass, tug->solver_mass), kMaxHitchForce / 2);
    const Vec3 force = clamp_length(force_of(towed->state->tow) + touch.hitch_force, most);
    towed->state->tow.force = {static_cast<float>(force.x), static_cast<float>(force.y),
                               static_cast<float>(force.z)};

    BodyState& body = towed->state->body;
    const Vec3 gap = tug->state->body.frame().to_world(tug_end(*tug, TowLink::kHitch)) -
                     body.frame().to_world(towed_end(*towed, TowLink::kHitch));
    body.position += clamp_length(gap, kDrawInSpeed * dt);
  }
}

}  // namespace switchback
