// "Did you mean" suggestions for a name that a user mistyped.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// The `name` of each, which must outlive the result.
template <class T>
std::vector<std::string_view> names_of(const std::vector<T>& items) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const T& item : items) names.emplace_back(item.name);
  return names;
}

// The name that `typed` most resembles, if any does: by a typo, by case, or by a unit
// that is missing or different.
std::optional<std::string_view> closest_name(std::string_view typed,
                                             std::span<const std::string_view> names);

// `did you mean "b"?` when a name is close, and otherwise `the choices are "a", "b" and "c"`.
std::string suggest_choice(std::string_view typed, std::span<const std::string_view> names);
// For a name that a model lacks: the closest, if any is close, and then those that it has.
std::string suggest_name(std::string_view typed, std::vector<std::string_view> names);

// `"a", "b" and 3 more`.
std::string quoted_list(std::span<const std::string_view> names, std::size_t max_count);

}  // namespace switchback
