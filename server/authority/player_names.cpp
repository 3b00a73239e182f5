#include "server/authority/player_names.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

#include "proto/messages/messages.h"

namespace switchback {
namespace {

constexpr auto kOpponentNames = std::to_array<std::string_view>(
    {"Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir",  "Ginkgo", "Hazel", "Ironwood", "Juniper",
     "Kauri", "Larch", "Maple", "Nutmeg",  "Oak", "Pine", "Quince", "Rowan", "Spruce",   "Teak"});

// Each letter of `from` is taken for the one at the same place in `to`.
struct LookAlikes {
  std::u32string_view from;
  std::string_view to;
};
// Small Cyrillic and then Greek letters that look like Latin ones, or whose capitals do.
constexpr LookAlikes kInEitherCase{
    U"авекмнорстухѕіјһԁԛԝүӏѵ"
    U"αβεζηικμνορτυχϳ",
    "abekmhopctyxsijhdqwyiv"
    "abezhikmnoptyxj"};
// Greek letters that look like a Latin one which folding their case would lose.
constexpr LookAlikes kAmongLatin{U"γηνυωϲϹ", "ynvuwcC"};
static_assert(kInEitherCase.from.size() == kInEitherCase.to.size());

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
  const utf8proc_ssize_t size = utf8proc_map_custom(
      code_units(text), std::ssize(text), &result,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_IGNORE | options), blank_as_space,
      nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  if (size < 0) throw std::bad_alloc();
  return {result, result + size};
}

// Removes it from the text, which is valid UTF-8.
utf8proc_int32_t take_code(std::string_view& text) {
  utf8proc_int32_t code = 0;
  text.remove_prefix(
      static_cast<std::size_t>(utf8proc_iterate(code_units(text), std::ssize(text), &code)));
  return code;
}

std::string latinized(std::string_view text, const LookAlikes& letters) {
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::size_t index = letters.from.find(static_cast<char32_t>(take_code(text)));
    result += index < letters.to.size() ? letters.to.substr(index, 1)
                                        : before.substr(0, before.size() - text.size());
  }
  return result;
}

// Also drops the accents that have no letter to sit on.
std::string single_spaced(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::string_view before = text;
    const utf8proc_int32_t code = take_code(text);
    const utf8proc_category_t category = utf8proc_category(code);
    const bool needs_letter =
        code == ' ' || category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
    if (!needs_letter || (!result.empty() && result.back() != ' '))
      result += before.substr(0, before.size() - text.size());
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

}  // namespace

std::string visible_name(std::string_view name) {
  return single_spaced(
      plain_text(normal_form(plain_text(name, kMaxNameSize), UTF8PROC_COMPOSE), kMaxNameSize));
}

std::string name_key(std::string_view name) {
  const bool has_latin = std::ranges::any_of(
      name, [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
  return latinized(normal_form(has_latin ? latinized(name, kAmongLatin) : std::string(name),
                               UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD),
                   kInEitherCase);
}

std::string opponent_name(std::size_t index) {
  const std::string_view name = kOpponentNames[index % kOpponentNames.size()];
  const std::size_t round = index / kOpponentNames.size();
  return round == 0 ? fmt::format("AI {}", name) : fmt::format("AI {} {}", name, round + 1);
}

bool has_ai_form(std::string_view name) {
  constexpr std::string_view kPatrol = "patrol ";
  const std::string key = name_key(name);
  if (key.starts_with(kPatrol)) return key.find_first_of("0123456789") == kPatrol.size();
  if (!key.starts_with("ai ")) return false;
  const std::string unnumbered = key.substr(0, key.find_last_not_of(" 0123456789") + 1);
  for (std::size_t i = 0; i < kOpponentNames.size(); ++i) {
    if (unnumbered == name_key(opponent_name(i))) return true;
  }
  // "Ai" is a name of people, so before any other word only the capitals count.
  const std::string plain = normal_form(name, UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
  std::string_view rest = plain;
  const auto next_is_capital = [&] {
    return utf8proc_category(take_code(rest)) == UTF8PROC_CATEGORY_LU;
  };
  const bool first = next_is_capital();
  return next_is_capital() && first;
}

}  // namespace switchback
