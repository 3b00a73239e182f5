#include "common/content/text/name_words.h"

#include <algorithm>
#include <string>
#include <vector>

#include "common/content/text/text_file.h"

namespace switchback {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

// "FLWheel_rim2" has "fl", "wheel" and "rim".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  char before = 0;
  for (std::size_t i = 0; i < name.size(); before = name[i++]) {
    if (!is_upper(name[i]) && !is_lower(name[i])) continue;
    const bool ends_capitals = i + 1 < name.size() && is_lower(name[i + 1]);
    const bool goes_on = is_upper(name[i]) ? is_upper(before) && !ends_capitals
                                           : is_upper(before) || is_lower(before);
    if (!goes_on) words.emplace_back();
    words.back() += lower_case(name.substr(i, 1));
  }
  return words;
}

bool matches(std::string_view word, std::string_view pattern) {
  if (pattern.ends_with('*')) return word.starts_with(pattern.substr(0, pattern.size() - 1));
  return word == pattern || (word.ends_with('s') && word.substr(0, word.size() - 1) == pattern);
}

}  // namespace

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    return std::ranges::any_of(words, [&](std::string_view one) { return matches(word, one); });
  });
}

}  // namespace switchback
