// How the types in a field list are told apart by the code that reads and lists their keys.
#pragma once

#include <array>
#include <string_view>
#include <type_traits>
#include <variant>

#include "common/core/position.h"

namespace switchback {

template <class T, template <class...> class Template>
inline constexpr bool kIsInstanceOf = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstanceOf<Template<Arguments...>, Template> = true;

struct IgnoringArchive {
  template <class... Fields>
  void operator()(const Fields&... /*fields*/) const {}
};

// A struct that a file writes as a table. Vectors are lists there.
template <class T>
concept TableStruct = !std::is_base_of_v<Vec2, T> && !std::is_same_v<T, Vec3> &&
                      requires(T value, IgnoringArchive archive) { value.serialize(archive); };

template <class... Alternatives>
constexpr auto alternative_names(const std::variant<Alternatives...>& /*tag*/) {
  return std::array<std::string_view, sizeof...(Alternatives)>{Alternatives::kName...};
}

}  // namespace switchback
