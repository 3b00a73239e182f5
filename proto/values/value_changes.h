// The keys of game values, and their changes as they are sent and recorded.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/field.h"
#include "common/core/ids.h"

namespace switchback {

inline constexpr std::size_t kMaxValueNameSize = 64;                 // bytes
inline constexpr std::size_t kMaxValueSize = std::size_t{32} << 10;  // encoded
inline constexpr std::size_t kMaxValuesSize = std::size_t{8} << 20;  // all, with their names

// A catalog is a table of texts, and its name is its language.
enum class ValueScope : std::uint8_t { kWorld, kPlayer, kVehicle, kCatalog };
constexpr auto enum_names(ValueScope /*tag*/) {
  return std::to_array<std::string_view>({"world", "player", "vehicle", "catalog"});
}

// What a value belongs to.
struct ValueOwner {
  ValueScope scope = ValueScope::kWorld;
  std::uint32_t id = 0;

  auto operator<=>(const ValueOwner&) const = default;
};
inline constexpr ValueOwner kOfWorld;
inline constexpr ValueOwner kOfCatalogs{ValueScope::kCatalog};
constexpr ValueOwner of_player(std::uint32_t player) { return {ValueScope::kPlayer, player}; }
constexpr ValueOwner of_vehicle(VehicleId id) { return {ValueScope::kVehicle, number_of(id)}; }

// Which clients are sent a value. A recording holds them all.
enum class Audience : std::uint8_t {
  kEveryone,
  kOwner,  // the player, or those who sit in the vehicle or watch it; for the world, everyone
  kNobody,
};
constexpr auto enum_names(Audience /*tag*/) {
  return std::to_array<std::string_view>({"everyone", "owner", "nobody"});
}

struct ValueChange {
  ValueOwner owner;
  std::string name;
  Bytes patch;  // an encoded value for `Value::merge`; null erases

  void serialize(auto& ar) {
    ar(field("scope", owner.scope), field("id", owner.id),
       field("name", name, any().at_most(kMaxValueNameSize)),
       field("patch", patch, any().at_most(2 * kMaxValueSize)));
  }
};

// The message from a server.
struct ValueChanges {
  static constexpr std::size_t kMaxChanges = 256;
  std::vector<ValueChange> changes;

  void serialize(auto& ar) { ar(field("changes", changes, any().at_most(kMaxChanges))); }
};

}  // namespace switchback
