// Identifiers, as types of their own so that one cannot pass for another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace switchback {

inline constexpr std::size_t kMaxZones = 256;  // so that a byte names one

// Starts at 1, and is never reused in a run.
enum class VehicleId : std::uint32_t {};
inline constexpr VehicleId kNoVehicle{0};

// An index into a world's list of vehicle models, which only grows.
enum class ModelId : std::uint16_t {};

template <class Id>
  requires std::is_enum_v<Id>
constexpr auto number_of(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

}  // namespace switchback
