// Declares settings, each once, for every source. What a variable holds beforehand is its default,
// and it must outlive the table.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "common/core/command_line.h"
#include "server/ops/options/setting.h"

namespace switchback {

class SettingTable {
 public:
  using Words = Setting::Words;

  Setting& add(Setting setting) { return settings.emplace_back(std::move(setting)); }
  Setting& boolean(const std::string& name, bool& value, const std::string& help);
  Setting& list(const std::string& name, Words& values, const std::string& value_name,
                const std::string& help);

  // Each `value` from here on may be an optional.
  template <class T>
  Setting& text(const std::string& name, T& value, const std::string& value_name,
                const std::string& help) {
    return add({name, Setting::Type::kText, value_name, help,
                [&value](const Words& words) { value = words.front(); },
                [&value] { return words_of(value); }});
  }

  Setting& path(const std::string& name, std::optional<std::string>& value,
                const std::string& value_name, const std::string& help);

  template <class T, class Limit>
  Setting& number(const std::string& name, T& value, std::type_identity_t<Limit> min, Limit max,
                  const std::string& help) {
    using Plain = std::remove_cvref_t<decltype(*std::optional(value))>;
    using Wide = std::conditional_t<std::is_floating_point_v<Plain>, double, std::uint64_t>;
    const auto read = [&value, min, max](const Words& words) {
      value = static_cast<Plain>(
          parse_number(words.front(), static_cast<Wide>(min), static_cast<Wide>(max)));
    };
    return add({name, Setting::Type::kNumber, std::is_floating_point_v<Plain> ? "NUMBER" : "N",
                fmt::format("{} ({} to {})", help, min, max), read,
                [&value] { return words_of(value); }});
  }

  // `words` are in the order of the enumeration.
  template <class Enum>
  Setting& choice(const std::string& name, Enum& value, const Words& words,
                  const std::string& help) {
    return one_of(
        name, words, [&value](std::size_t index) { value = static_cast<Enum>(index); },
        [&value] { return static_cast<std::size_t>(value); }, help);
  }

  // There is one of that name.
  Setting& operator[](std::string_view name);

  std::deque<Setting> settings;

 private:
  template <class T>
  static Words words_of(const T& value) {
    return {fmt::format("{}", value)};
  }
  template <class T>
  static Words words_of(const std::optional<T>& value) {
    return value ? words_of(*value) : Words();
  }

  Setting& one_of(const std::string& name, const Words& words,
                  const std::function<void(std::size_t)>& pick,
                  const std::function<std::size_t()>& picked, const std::string& help);
};

}  // namespace switchback
