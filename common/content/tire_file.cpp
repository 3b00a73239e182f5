#include "common/content/tire_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

// The `KEY = value` lines of every section, in lower case and without comments.
class TireProperties {
 public:
  explicit TireProperties(const std::string& path) : name_(printable(path)) {
    const std::string text = lower_case(decode_text(read_file(path, kMebibyte), path));
    int number = 0;
    for (const auto whole : std::views::split(text, '\n')) {
      std::string_view line(whole.begin(), whole.end());
      line = line.substr(0, line.find_first_of("$!"));
      ++number;
      if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
        entries_[std::string(trimmed(line.substr(0, equals)))] = {
            std::string(trimmed(line.substr(equals + 1))), number};
      }
    }
  }

  void require(const std::string& key) const {
    if (entries_.contains(key) && !entries_.at(key).value.empty()) return;
    throw InputError(fmt::format(
        "{}: has no {}, so it is not a Magic Formula file of version 5 or 6", name_, key));
  }

  void require_unit(const std::string& key,
                    std::initializer_list<std::string_view> spellings) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return;
    if (std::ranges::any_of(spellings,
                            [&](auto start) { return found->second.value.starts_with(start); }))
      return;
    throw InputError(fmt::format("{}:{}: {}: the units must be newtons and radians", name_,
                                 found->second.line, key));
  }

  template <class... Ts>
  void operator()(const Field<Ts>&... fields) const {
    (read(fields), ...);
  }

 private:
  struct Entry {
    std::string value;
    int line = 0;
  };

  void read(const Field<std::string>& /*file*/) const {}

  template <class T>
  void read(const Field<T>& field) const {
    const auto found = entries_.find(field.name);
    if (found == entries_.end() || found->second.value.empty()) return;
    try {
      field.value = parse_number(found->second.value, field.rule.min, field.rule.max);
    } catch (const InputError&) {
      throw InputError(fmt::format("{}:{}: {}: must be a number from {} to {}", name_,
                                   found->second.line, field.name, field.rule.min, field.rule.max));
    }
  }

  std::string name_;
  std::map<std::string, Entry> entries_;
};

}  // namespace

MagicFormulaParams load_tire_file(const std::string& path) {
  const TireProperties properties(path);
  for (const char* key : {"fnomin", "pdy1", "pky1"}) properties.require(key);
  properties.require_unit("force", {"'newton", "'n'"});
  properties.require_unit("angle", {"'rad"});
  MagicFormulaParams formula;
  formula.serialize(properties);
  return formula;
}

}  // namespace switchback
