#include "common/core/error_code.h"

#include <array>
#include <span>

namespace switchback {
namespace {

struct ErrorText {
  std::string_view name;
  std::string_view english;
};

const ErrorText& error_text(ErrorCode code) {
#define SWITCHBACK_ERROR_TEXT(name, english) ErrorText{#name, english},
  static constexpr std::array kTexts{SWITCHBACK_ERROR_CODES(SWITCHBACK_ERROR_TEXT)};
#undef SWITCHBACK_ERROR_TEXT
  return kTexts[static_cast<std::size_t>(code < ErrorCode::kCount ? code : ErrorCode::kNoReason)];
}

// Not with fmt, which would throw if a server sent fewer arguments than the pattern has slots.
std::string with_arguments(std::string_view pattern, std::span<const std::string> arguments) {
  std::string text;
  while (!pattern.empty() && text.size() <= kMaxReasonSize) {
    const bool is_slot = pattern.size() >= 3 && pattern[0] == '{' && pattern[1] >= '0' &&
                         pattern[1] <= '9' && pattern[2] == '}';
    if (!is_slot) {
      text += pattern.front();
    } else if (const auto index = static_cast<std::size_t>(pattern[1] - '0');
               index < arguments.size()) {
      text += arguments[index];
    }
    pattern.remove_prefix(is_slot ? 3 : 1);
  }
  return text;
}

}  // namespace

std::string catalog_key(ErrorCode code) {
  std::string key = "remote";
  for (const char letter : error_text(code).name.substr(1)) {
    const bool starts_word = letter >= 'A' && letter <= 'Z';
    if (starts_word) key += key == "remote" ? '.' : '_';
    key += starts_word ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return key;
}

std::string_view english_pattern(ErrorCode code) { return error_text(code).english; }

Reason Reason::in_context(ErrorCode outer) const {
  Reason reason = *this;
  reason.context = outer;
  return reason;
}

std::string Reason::text(const Translate& translate) const {
  const auto pattern = [&](ErrorCode of) {
    const std::string_view translated = translate ? translate(catalog_key(of)) : "";
    return translated.empty() ? english_pattern(of) : translated;
  };
  return with_arguments(pattern(context), std::array{with_arguments(pattern(code), arguments)});
}

}  // namespace switchback
