// Checks a whole value against the rules of its field lists.
#pragma once

#include <optional>
#include <string>

#include "proto/archive/field_types.h"

namespace switchback {

// The path of the first field that breaks its rule, such as ".body.mass_kg".
template <class T>
std::optional<std::string> find_broken_rule(const T& value, const Rule& rule = {}) {
  std::optional<std::string> path;
  if constexpr (std::is_arithmetic_v<T>) {
    if (!archive::keeps(rule, value)) path = "";
  } else if constexpr (archive::ByteString<T>) {
    if (value.size() > rule.max_count) path = "";
  } else if constexpr (archive::List<T> || archive::Array<T>) {
    if (archive::List<T> && value.size() > rule.max_count) path = "";
    for (std::size_t i = 0; i < value.size() && !path; ++i) {
      path = find_broken_rule(value[i], rule);
      if (path) path = std::string("[").append(std::to_string(i)).append("]").append(*path);
    }
  } else if constexpr (archive::Optional<T>) {
    if (value) path = find_broken_rule(*value, rule);
  } else if constexpr (archive::Variant<T>) {
    path = std::visit([&](const auto& one) { return find_broken_rule(one, rule); }, value);
  } else if constexpr (!std::is_enum_v<T>) {
    archive::for_each_field(value, [&](const auto& member) {
      if (path) return;
      path = find_broken_rule(member.value, archive::Coordinates<T> ? rule : member.rule);
      if (path) path = std::string(".").append(member.name).append(*path);
    });
  }
  return path;
}

}  // namespace switchback
