#include "server/ops/options/setting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "common/core/error.h"

namespace switchback {
namespace {

std::string toml_text(const std::string& word) {
  std::string text = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

// TOML's integers end at 2^63.
bool is_toml_number(const std::string& word) {
  double number = 0;
  const char* const end = word.data() + word.size();
  return std::from_chars(word.data(), end, number).ptr == end && number < 0x1p63;
}

}  // namespace

std::string Setting::key() const {
  std::string text = name;
  std::ranges::replace(text, '-', '_');
  return text;
}

std::string Setting::variable() const {
  std::string text = "SWITCHBACK_";
  for (const char c : key()) text += static_cast<char>(std::toupper(c));
  return text;
}

std::string Setting::origin() const {
  if (source == Source::kFile) return fmt::format("{}: {}", place, key());
  return given() ? place : flag();
}

void Setting::set(const Words& words, Source from, const std::string& where) {
  source = from;
  place = where;
  for (const std::string& word : words) {
    if (word.empty()) throw InputError("is empty");
    if (word.find('\0') != std::string::npos) throw InputError("has a null character");
  }
  read(words);
}

void Setting::blame(const std::function<void()>& action) const {
  try {
    action();
  } catch (const InputErrors&) {
    throw;  // each names its own file and line
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin(), error.what()));
  }
}

std::string Setting::toml_value(const Words& words) const {
  if (type == Type::kList) {
    Words quoted;
    for (const std::string& word : words) quoted.push_back(toml_text(word));
    return fmt::format("[{}]", fmt::join(quoted, ", "));
  }
  const std::string& word = words.front();
  const bool bare = type == Type::kBoolean || (type == Type::kNumber && is_toml_number(word));
  return bare ? word : toml_text(word);
}

}  // namespace switchback
