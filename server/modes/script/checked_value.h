// Reads any type of a field list from a script's `Value`. Unlike `fill_from`, it refuses what does
// not fit, and takes the short forms that are natural in Lua.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/position.h"
#include "common/core/value_fields.h"
#include "proto/values/hud.h"

namespace switchback {

[[noreturn]] inline void refuse_value(const std::string& name, std::string_view reason) {
  throw InputError(fmt::format("{} {}", name, reason));
}

template <class T>
const T& held_as(const Value& from, const std::string& name, std::string_view wanted) {
  const T* held = from.get_if<T>();
  if (held == nullptr) refuse_value(name, fmt::format("must be {}", wanted));
  return *held;
}

template <class T>
void read_checked(const Value& from, T& into, const std::string& name, const Rule& rule = {});

template <class T>
T checked(const Value& from, const std::string& name, const Rule& rule = {}) {
  T into{};
  read_checked(from, into, name, rule);
  return into;
}

template <class T>
T checked_number(const Value& from, const std::string& name, const Rule& rule) {
  const double number = held_as<double>(from, name, "a number");
  constexpr double kLimit = std::is_integral_v<T> ? 0x1p53 : std::numeric_limits<T>::max();
  const double min =
      std::max({rule.min, -kLimit, static_cast<double>(std::numeric_limits<T>::lowest())});
  const double max =
      std::min({rule.max, kLimit, static_cast<double>(std::numeric_limits<T>::max())});
  if (number < min || number > max)
    refuse_value(name, fmt::format("must be from {} to {}, and is {}", min, max, number));
  if (std::is_integral_v<T> && number != std::floor(number))
    refuse_value(name, fmt::format("must be a whole number, and is {}", number));
  return static_cast<T>(number);
}

// From {x, y} or {x, y, z}.
inline Position checked_point(const Value& from, const std::string& name, const Rule& rule,
                              bool needs_z) {
  const std::string_view wanted = needs_z ? "{x, y, z}" : "{x, y}";
  const auto& list = held_as<Value::List>(from, name, wanted);
  if (list.size() < (needs_z ? 3 : 2) || list.size() > 3)
    refuse_value(name, fmt::format("must be {}", wanted));
  const auto at = [&](std::size_t i) { return checked_number<double>(list[i], name, rule); };
  return {{at(0), at(1)}, list.size() == 3 ? std::optional(at(2)) : std::nullopt};
}

// A string or a number is shown as it is. A list is a key and its arguments.
inline hud::Text checked_text(const Value& from, const std::string& name) {
  constexpr Rule kText = any().at_most(1024);
  if (from.get_if<Value::List>() == nullptr) return {"", {checked<std::string>(from, name, kText)}};
  const auto& list = *from.get_if<Value::List>();
  if (list.empty() || list.size() > 11) refuse_value(name, "must be a key and up to 10 arguments");
  hud::Text text{checked<std::string>(list.front(), name, kText)};
  for (const Value& each : std::span(list).subspan(1))
    text.arguments.push_back(checked<std::string>(each, name, kText));
  return text;
}

template <class T>
void read_checked_members(const Value& from, T& into, const std::string& name) {
  std::vector<std::string_view> keys;
  const auto read_member = [&](const auto& member) {
    keys.emplace_back(member.name);
    const Value& value = from[member.name];
    if (!value.is_null() || member.rule.is_required)
      read_checked(value, member.value, fmt::format("{}.{}", name, member.name), member.rule);
  };
  auto read = [&](const auto&... fields) { (read_member(fields), ...); };
  if (from == Value(Value::List())) return into.serialize(read);  // an empty table
  const auto& table = held_as<Value::Table>(from, name, "a table of named members");
  into.serialize(read);
  for (const auto& [key, value] : table) {
    if (std::ranges::count(keys, key) == 0)
      refuse_value(name,
                   fmt::format("has no member {}; {}", in_quotes(key), suggest_choice(key, keys)));
  }
}

// Throws InputError, which starts with `name`.
template <class T>
void read_checked(const Value& from, T& into, const std::string& name, const Rule& rule) {
  if constexpr (std::is_same_v<T, Value>) {
    into = from;
  } else if constexpr (std::is_same_v<T, bool>) {
    into = held_as<bool>(from, name, "true or false");
  } else if constexpr (std::is_arithmetic_v<T>) {
    into = checked_number<T>(from, name, rule);
  } else if constexpr (std::is_same_v<T, std::string>) {
    const auto* number = from.get_if<double>();
    into = number != nullptr ? fmt::format("{:.14g}", *number) : held_as<T>(from, name, "text");
    if (into.size() > rule.max_count)
      refuse_value(name, fmt::format("has over {} bytes", rule.max_count));
  } else if constexpr (std::is_same_v<T, Vec3>) {
    const Position point = checked_point(from, name, rule, true);
    into = {point.x, point.y, *point.z};
  } else if constexpr (std::is_base_of_v<Vec2, T>) {
    into = checked_point(from, name, rule, false);
  } else if constexpr (std::is_same_v<T, hud::Text>) {
    into = checked_text(from, name);
  } else if constexpr (requires { enum_names(into); }) {
    const auto words = enum_names(into);
    const auto& word = held_as<std::string>(from, name, "text");
    if (std::ranges::count(words, word) == 0)
      refuse_value(name,
                   fmt::format("cannot be {}; {}", in_quotes(word), suggest_choice(word, words)));
    fill_from(from, into);
  } else if constexpr (std::is_enum_v<T>) {
    into = static_cast<T>(checked_number<std::underlying_type_t<T>>(from, name, rule));
  } else if constexpr (requires { into.has_value(); }) {
    if (!from.is_null()) read_checked(from, into.emplace(), name, rule);
  } else if constexpr (requires { into.begin(); }) {
    const auto& list = held_as<Value::List>(from, name, "a list");
    if (list.size() > rule.max_count)
      refuse_value(name, fmt::format("has over {} items", rule.max_count));
    into.resize(list.size());
    for (std::size_t i = 0; i < list.size(); ++i)
      read_checked(list[i], into[i], fmt::format("{}[{}]", name, i + 1),
                   rule.at_most(Rule().max_count));
  } else {
    read_checked_members(from, into, name);
  }
}

}  // namespace switchback
