// A rig that resolves damage, and the moves of a crane's operator.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "common/content/load.h"
#include "common/core/scalar.h"
#include "common/gear/arms/tool_geometry.h"
#include "common/gear/damage/damage_resolver.h"
#include "tests/support/rig/rig.h"

namespace switchback {

inline constexpr Input kParked{.brake = 1, .handbrake = true};
inline constexpr std::size_t kLeftClaw = 0;
inline constexpr std::size_t kRightClaw = 1;
inline constexpr std::size_t kHarpoon = 2;

// A box that a claw takes anywhere, and a harpoon enters anywhere.
inline VehicleParams solid_box(double mass, const Vec3& size = {1, 1, 1}) {
  return {.body = {.mass_kg = mass,
                   .size_m = size,
                   .center_of_mass_height_m = size.z / 2,
                   .friction = 0.6},
          .soft_parts = {{kUp * (size.z / 2), size}},
          .kind = LooseParams{}};
}

inline Level level_with_wall(const Box& wall, Level level = plane_level()) {
  add_box(level.scenery, wall);
  return level;
}

struct GearRig : Rig {
  using Rig::Rig;

  // As `run`, with the damage of the hits applied after each tick.
  void play(double seconds, const Input& input = kParked,
            const std::function<void()>& after_tick = {}) {
    run(seconds, input, [&] {
      events.insert(events.end(), world.events().begin(), world.events().end());
      for (const Change& change : damage_resolver.resolve(world, drivers)) world.apply(change);
      if (after_tick) after_tick();
    });
  }
  void press(bool Input::* button) {
    Input input = kParked;
    input.*button = true;
    play(0.05, input);
    play(0.05);
  }
  std::ptrdiff_t count(EventType type) const {
    return std::ranges::count(events, type, &Event::type);
  }
  VehicleCondition condition(VehicleId id = kId) const {
    return state(id).condition.value_or(VehicleCondition{});
  }
  double damage(VehicleId id = kId) const { return condition(id).damage_share(); }

  const ArmState& arm(std::size_t index) const { return state().arms[index]; }
  const ArmParams& gear(std::size_t index) const { return world.params(state().model).arms[index]; }
  // In the world: a claw's palm, or a harpoon's tip.
  Vec3 tool_point(std::size_t index) const {
    return tool_body(body(), arm(index)).frame().to_world(tool_center_point(gear(index)));
  }
  void select(std::size_t index) {
    edit([&](VehicleState& crane) {
      for (ArmState& each : crane.arms) each.selected = &each == &crane.arms[index];
    });
  }
  // At once, in the vehicle's frame.
  void shift_target(std::size_t index, const Vec3& by) {
    edit([&](VehicleState& crane) {
      crane.arms[index].target = narrow(widen(crane.arms[index].target) + by);
    });
  }
  // Evenly, until the working point would be at a place in the world.
  void reach_to(std::size_t index, const Vec3& place, double seconds = 2) {
    const Vec3 way =
        body().frame().to_local(place) - tool_center_point(gear(index)) - widen(arm(index).target);
    play(seconds, kParked, [&] { shift_target(index, way * (world.tick_seconds() / seconds)); });
    play(1);
  }
  // Comes down on a place from above, and closes.
  void grab(std::size_t claw, const Vec3& place) {
    select(claw);
    reach_to(claw, {place.x, place.y, 3});
    reach_to(claw, place + kUp * 0.15);
    press(&Input::grip);
    play(0.5);
  }
  Vec3 top_of(VehicleId id) const {
    return position(id) + kUp * world.spec(state(id).model).chassis.max.z;
  }
  // From the working point to where the hold would have it.
  double hold_gap(std::size_t index) const {
    const ArmHold& seat = *arm(index).hold;
    return distance(tool_point(index), body(seat.load).frame().to_world(widen(seat.at)));
  }

  DamageResolver damage_resolver;
  DriverQueries drivers;
  std::vector<Event> events;
};

}  // namespace switchback
