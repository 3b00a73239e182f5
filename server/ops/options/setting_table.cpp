#include "server/ops/options/setting_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "common/content/text/text_file.h"
#include "common/core/error.h"

namespace switchback {
namespace {

bool parse_boolean(const std::string& text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw InputError(fmt::format("expected true or false, not {}", in_quotes(text)));
}

}  // namespace

Setting& SettingTable::boolean(const std::string& name, bool& value, const std::string& help) {
  return add({name, Setting::Type::kBoolean, "", help,
              [&value](const Words& words) { value = parse_boolean(words.front()); },
              [&value] { return words_of(value); }});
}

Setting& SettingTable::list(const std::string& name, Words& values, const std::string& value_name,
                            const std::string& help) {
  return add({name, Setting::Type::kList, value_name, help,
              [&values](const Words& words) { values = words; }, [&values] { return values; }});
}

Setting& SettingTable::path(const std::string& name, std::optional<std::string>& value,
                            const std::string& value_name, const std::string& help) {
  Setting& setting = text(name, value, value_name, help);
  setting.is_path = [](const std::string&, const std::string&) { return true; };
  return setting;
}

Setting& SettingTable::one_of(const std::string& name, const Words& words,
                              const std::function<void(std::size_t)>& pick,
                              const std::function<std::size_t()>& picked, const std::string& help) {
  const auto read = [words, pick](const Words& given) {
    const auto found = std::ranges::find(words, given.front());
    if (found == words.end()) {
      throw InputError(fmt::format("expected one of {}, not {}", fmt::join(words, ", "),
                                   in_quotes(given.front())));
    }
    pick(static_cast<std::size_t>(found - words.begin()));
  };
  return add({name, Setting::Type::kText, fmt::format("{}", fmt::join(words, "|")), help, read,
              [words, picked] { return Words{words.at(picked())}; }});
}

Setting& SettingTable::operator[](std::string_view name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  if (found == settings.end()) throw std::logic_error(fmt::format("no setting is named {}", name));
  return *found;
}

}  // namespace switchback
