// Guessing which name a user meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace switchback {

// The name that `typed` most resembles, if any does: by a slip of the keys, by case, or by a unit
// that is missing or different.
std::optional<std::string_view> closest_name(std::string_view typed,
                                             std::span<const std::string_view> names);

// `did you mean "b"?` when a name is close, and otherwise `the choices are "a", "b" and "c"`.
std::string suggest_choice(std::string_view typed, std::span<const std::string_view> names);

}  // namespace switchback
