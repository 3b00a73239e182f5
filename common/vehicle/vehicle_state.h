// Everything about a vehicle that carries from one tick to the next.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/gear/arms/state.h"
#include "common/gear/damage/state.h"
#include "common/gear/rails/state.h"
#include "common/gear/stunts/state.h"
#include "common/gear/towing/state.h"
#include "common/vehicle/body_state.h"
#include "common/vehicle/input.h"
#include "common/vehicle/kinds/kind_params.h"

namespace switchback {

// Timers in a state stop counting here, in seconds.
inline constexpr double kMaxTimer = 3600;

struct VehicleState {
  VehicleId id = kNoVehicle;
  ModelId model{};
  BodyState body;
  Input controls;  // as applied in the last step
  KindState kind;
  TurretState turret;
  TowState tow;
  std::optional<RailState> rail;
  std::optional<VehicleCondition> condition;  // nothing while it is as good as new
  std::optional<StuntState> stunts;
  Tick pad_ready_at = 0;  // 0 unless it is a pad that is cooling down

  // Changes when the vehicle is put somewhere else, which nobody should blend or interpolate over.
  std::uint8_t respawns = 0;
  bool asleep = false;
  bool ignores_slope_limit = false;
  // It meets the level alone: no other vehicle or loose body touches, tows, shoots or shelters it.
  bool intangible = false;
  bool chassis_touching = false;
  bool chassis_was_touching = false;  // in the step before
  float still_time = 0;
  float air_time = 0;
  float flip_time_left = 0;
  // A bit for each named zone of the level that it is in.
  std::array<std::uint32_t, kMaxZones / 32> zones{};
  // Last, so that the step of a vehicle with none reads nothing past their counts.
  ArmStates arms;
  HubStates hubs;

  bool is_in_zone(std::size_t index) const { return (zones[index / 32] >> index % 32 & 1) != 0; }
  bool is_wrecked() const { return condition && condition->wreck; }
  bool can_touch(const VehicleState& other) const { return !intangible && !other.intangible; }
  VehicleCondition& edit_condition() { return condition ? *condition : condition.emplace(); }
  // Whether it holds the other in a claw or on a harpoon.
  bool holds(VehicleId other) const {
    return std::ranges::any_of(
        arms, [&](const ArmState& arm) { return arm.hold && arm.hold->load == other; });
  }
  // Visits the id of its tug, and of whatever it holds.
  template <class Visit>
  void for_each_joined(const Visit& visit) const {
    if (tow.tug != kNoVehicle) visit(tow.tug);
    for (const ArmState& arm : arms) {
      if (arm.hold) visit(arm.hold->load);
    }
  }

  bool operator==(const VehicleState&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kTimer = within(0, kMaxTimer);
    ar(field("id", id), field("model", model), field("body", body), field("controls", controls),
       field("kind", kind), field("respawns", respawns), field("asleep", asleep),
       field("ignores_slope_limit", ignores_slope_limit), field("intangible", intangible),
       field("chassis_touching", chassis_touching, any().local()),
       field("chassis_was_touching", chassis_was_touching, any().local()),
       field("still_time_s", still_time, kTimer.local()),
       field("air_time_s", air_time, kTimer.local()),
       field("flip_time_left_s", flip_time_left, kTimer.in_steps(1.0 / 32)),
       field("turret", turret), field("tow", tow), field("rail", rail),
       field("condition", condition), field("arms", arms), field("hubs", hubs, any().local()),
       field("stunts", stunts), field("pad_ready_at", pad_ready_at, within(0, 1e15)),
       field("zones", zones, any().local()));
  }
};

static_assert(std::is_trivially_copyable_v<VehicleState>);

}  // namespace switchback
