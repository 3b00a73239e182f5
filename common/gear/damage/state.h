// What has been done to a vehicle: damage, dents, a wreck, and timed effects.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/core/box.h"
#include "common/core/field.h"
#include "common/core/inline_vector.h"
#include "common/gear/damage/params.h"
#include "common/gear/rails/state.h"

namespace switchback {

// Damage is a whole number, so that every client has exactly the server's.
inline constexpr std::uint16_t kFullDamage = 10000;
inline constexpr std::size_t kMaxDents = 8;

struct Dent {
  std::array<std::int8_t, 3> place{};  // from -127 to 127 across the chassis's box
  std::uint8_t depth = 0;              // cm
  std::uint8_t scrape = 0;             // 255 is bare metal

  // Both points are in the body's frame.
  static Dent at(const Box& chassis, const Vec3& point);
  Vec3 point_on(const Box& chassis) const;

  bool operator==(const Dent&) const = default;
  void serialize(auto& ar) {
    ar(field("place", place), field("depth_cm", depth), field("scrape", scrape));
  }
};
using Dents = InlineVector<Dent, kMaxDents>;

// Deepens a dent nearby, or else adds one, if need be in place of the slightest.
void add_dent(const Box& chassis, const Dent& dent, Dents& dents);

enum class WreckCause : std::uint8_t { kDamage, kDriverShot, kKnockedOff, kSpunOut, kCountedOut };
constexpr auto enum_names(WreckCause /*tag*/) {
  return std::to_array<std::string_view>(
      {"damage", "driver_shot", "knocked_off", "spun_out", "counted_out"});
}

struct WreckState {
  WreckCause cause = WreckCause::kDamage;
  WreckScript script = WreckScript::kNone;  // until it has played
  float time = 0;                           // into the script
  // Over the map, when it began.
  float heading = 0;
  std::array<float, 2> velocity{};
  std::optional<RailState> rail;  // that it left

  bool operator==(const WreckState&) const = default;
  void serialize(auto& ar) {
    ar(field("cause", cause), field("script", script),
       field("time_s", time, within(0, 4).in_steps(1.0 / 256)),
       field("heading_rad", heading, within(3.2).in_steps(1.0 / 1024)),
       field("velocity_mps", velocity, within(1000).in_steps(1.0 / 64)), field("rail", rail));
  }
};

struct VehicleCondition {
  std::uint16_t damage = 0;
  Dents dents;
  std::optional<WreckState> wreck;
  // Seconds left of each.
  float keeping_momentum = 0;
  float stunned = 0;
  float staggering = 0;
  std::uint8_t grapplers = 0;  // claws that hold it
  float struggle = 0;          // it breaks free at 1

  double damage_share() const { return static_cast<double>(damage) / kFullDamage; }

  bool operator==(const VehicleCondition&) const = default;
  void serialize(auto& ar) {
    constexpr Rule kTimer = within(0, 60).in_steps(1.0 / 64);
    ar(field("damage", damage, within(0, kFullDamage)), field("dents", dents),
       field("wreck", wreck), field("keeping_momentum_s", keeping_momentum, kTimer),
       field("stunned_s", stunned, kTimer), field("staggering_s", staggering, kTimer),
       field("grapplers", grapplers),
       field("struggle", struggle, within(0, 1).in_steps(1.0 / 128)));
  }
};

// Only its damage, its dents and the cause of its wreck.
std::optional<VehicleCondition> without_timed_effects(
    const std::optional<VehicleCondition>& condition);

}  // namespace switchback
