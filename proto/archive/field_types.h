// The kinds of value that a field list may hold, and what its rules ask of them.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "common/core/field.h"
#include "common/core/inline_vector.h"
#include "common/core/vec.h"

namespace switchback::archive {

template <class T, template <class...> class Template>
inline constexpr bool kIsA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <class T>
concept Optional = kIsA<T, std::optional>;
template <class T>
concept Variant = kIsA<T, std::variant>;
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { enum_names(value); };
template <class T>
concept Id = std::is_enum_v<T> && !NamedEnum<T>;
// Lists whose elements can be copied as they lie in memory.
template <class T>
concept ByteString = std::same_as<T, std::string> || std::same_as<T, std::vector<std::uint8_t>>;
template <class T>
concept List = kIsA<T, std::vector> || requires { T::kCapacity; };
template <class T>
concept Array = std::same_as<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;
// Structs whose numbers keep the rule of the field that holds the struct.
template <class T>
concept Coordinates = std::same_as<T, Vec2> || std::same_as<T, Vec3>;

template <std::floating_point T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

// NaN and the infinities keep no rule.
template <class Number>
constexpr bool keeps(const Rule& rule, Number value) {
  const auto real = static_cast<double>(value);
  return real >= rule.min && real <= rule.max;
}

template <class T>
constexpr std::size_t max_count(const Rule& rule) {
  if constexpr (requires { T::kCapacity; }) return std::min(T::kCapacity, rule.max_count);
  return rule.max_count;
}

// Calls `visit` with each Field of a struct. For a const struct, `visit` must change nothing.
template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  auto each = [&](const auto&... fields) { (visit(fields), ...); };
  if constexpr (requires(std::remove_const_t<Record> copy) { copy.serialize(each); }) {
    const_cast<std::remove_const_t<Record>&>(record).serialize(each);
  } else {
    static_assert(std::is_empty_v<Record>, "this type has no field list");
  }
}

// Makes `variant` hold a default value of the alternative at `index`, which exists.
template <class... Alternatives>
void emplace_alternative(std::variant<Alternatives...>& variant, std::size_t index) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    ((index == Index ? void(variant.template emplace<Index>()) : void()), ...);
  }(std::index_sequence_for<Alternatives...>{});
}

}  // namespace switchback::archive
