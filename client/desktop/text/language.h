// The languages that the client speaks.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace switchback::desktop {

enum class Language : std::uint8_t { kEnglish, kTraditionalChinese };

// BCP 47 tags, which also name the folders of common/assets/translations.
constexpr auto enum_names(Language /*tag*/) {
  return std::to_array<std::string_view>({"en", "zh-Hant"});
}

constexpr std::string_view tag_of(Language language) {
  return enum_names(language)[static_cast<std::size_t>(language)];
}

}  // namespace switchback::desktop
