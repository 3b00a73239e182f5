#include "server/authority/player_names.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <new>

#include "proto/messages/messages.h"

namespace switchback {
namespace {

// Unicode classes these two as symbols, but they have no ink.
constexpr utf8proc_int32_t kBlankBraille = 0x2800;
constexpr utf8proc_int32_t kNullNotehead = 0x1d159;

// Every kind of blank becomes a space, and so does what no font can be expected to draw.
utf8proc_int32_t blank_as_space(utf8proc_int32_t code, void* /*context*/) {
  const utf8proc_category_t category = utf8proc_category(code);
  const bool is_blank = category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_CN ||
                        category == UTF8PROC_CATEGORY_CO || category == UTF8PROC_CATEGORY_CF ||
                        code == kBlankBraille || code == kNullNotehead;
  return is_blank && utf8proc_get_property(code)->ignorable == 0 ? ' ' : code;
}

const utf8proc_uint8_t* code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The text is valid UTF-8. Characters that Unicode calls ignorable are dropped.
std::string normal_form(std::string_view text, int options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map_custom(code_units(text), std::ssize(text), &result,
                          static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE |
                                                         UTF8PROC_IGNORE | options),
                          blank_as_space, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  if (size < 0) throw std::bad_alloc();
  return {result, result + size};
}

// Also drops the accents that have no letter to sit on.
std::string single_spaced(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto size =
        static_cast<std::size_t>(utf8proc_iterate(code_units(text), std::ssize(text), &code));
    const utf8proc_category_t category = utf8proc_category(code);
    const bool needs_letter =
        code == ' ' || category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
    if (!needs_letter || (!result.empty() && result.back() != ' ')) result += text.substr(0, size);
    text.remove_prefix(size);
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

}  // namespace

std::string visible_name(std::string_view name) {
  return single_spaced(plain_text(normal_form(plain_text(name, kMaxNameSize), 0), kMaxNameSize));
}

std::string name_key(std::string_view name) {
  return normal_form(name, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

// "Ai" is a name of people, so only the capitals count.
bool has_ai_form(std::string_view name) {
  constexpr std::string_view kPatrol = "patrol ";
  const std::string key = name_key(name);
  return normal_form(name, UTF8PROC_COMPAT).starts_with("AI ") ||
         (key.starts_with(kPatrol) && key.find_first_of("0123456789") == kPatrol.size());
}

}  // namespace switchback
