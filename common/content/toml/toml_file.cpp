#include "common/content/toml/toml_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"

namespace switchback {
namespace {

std::string description(const TomlNode& node) {
  switch (node.type) {
    case TomlNode::Type::kBoolean:
      return node.boolean ? "true" : "false";
    case TomlNode::Type::kNumber:
      return fmt::format("{}", node.number);
    case TomlNode::Type::kText:
      return "the text " + in_quotes(node.text);
    case TomlNode::Type::kDate:
      return "a date or a time";
    case TomlNode::Type::kList:
      return fmt::format("a list of {}", node.children.size());
    case TomlNode::Type::kTable:
      break;
  }
  return "a table";
}

}  // namespace

TomlValue TomlValue::item(std::size_t index) const {
  return {&node->children[index], fmt::format("{}[{}]", path, index)};
}

std::string TomlValue::path_of(std::string_view key) const {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

TomlFile::TomlFile(std::string_view bytes, const std::string& name,
                   std::vector<std::string> all_keys)
    : name_(name), root_(parse_toml(bytes, name)), all_keys_(std::move(all_keys)), report_(name) {
  check_format();
}

void TomlFile::check_format() {
  const TomlNode* format = root_.find("format");
  if (format == nullptr) {
    report_.add(1, "format",
                fmt::format("is missing; begin the file with format = {}", kFileFormat));
  } else if (format->type == TomlNode::Type::kNumber && format->number >= kFileFormat + 1) {
    report_.add(format->line, "format",
                fmt::format("is {}, which needs a newer Switchback; this one reads up to format {}",
                            format->number, kFileFormat));
    throw_if_bad();  // what else seems wrong with it may not be
  } else if (format->type != TomlNode::Type::kNumber || format->number != kFileFormat) {
    report_.add(format->line, "format",
                fmt::format("must be {}, not {}", kFileFormat, description(*format)));
  }
}

void TomlFile::reject(const TomlValue& value, std::string_view reason) {
  report_.add(value.node->line, value.path, reason);
  values_are_sound_ = false;
}

bool TomlFile::has_type(const TomlValue& value, TomlNode::Type type, std::string_view wanted) {
  if (value.node->type == type) return true;
  reject(value, fmt::format("must be {}, not {}", wanted, description(*value.node)));
  return false;
}

std::optional<bool> TomlFile::boolean(const TomlValue& value) {
  if (!has_type(value, TomlNode::Type::kBoolean, "true or false")) return std::nullopt;
  return value.node->boolean;
}

std::optional<double> TomlFile::number(const TomlValue& value, const Rule& rule, bool whole) {
  if (!has_type(value, TomlNode::Type::kNumber, "a number")) return std::nullopt;
  const double given = value.node->number;
  if (!std::isfinite(given)) {
    reject(value, fmt::format("must be a finite number, not {}", given));
  } else if (given < rule.min || given > rule.max) {
    reject(value, fmt::format("must be from {} to {}, not {}", rule.min, rule.max, given));
  } else if (whole && given != std::floor(given)) {
    reject(value, fmt::format("must be a whole number, not {}", given));
  } else {
    return given;
  }
  return std::nullopt;
}

std::optional<std::string> TomlFile::text(const TomlValue& value, const Rule& rule) {
  if (!has_type(value, TomlNode::Type::kText, "text in quotes")) return std::nullopt;
  if (value.node->text.size() <= rule.max_count) return value.node->text;
  reject(value, fmt::format("is {} bytes long, and the limit is {}", value.node->text.size(),
                            rule.max_count));
  return std::nullopt;
}

std::optional<std::size_t> TomlFile::choice(const TomlValue& value,
                                            std::span<const std::string_view> names) {
  if (!has_type(value, TomlNode::Type::kText, "text in quotes")) return std::nullopt;
  const std::string& typed = value.node->text;
  const auto found = std::ranges::find(names, typed);
  if (found != names.end()) return found - names.begin();
  reject(value, fmt::format("{} is unknown; {}", in_quotes(typed), suggest_choice(typed, names)));
  return std::nullopt;
}

bool TomlFile::is_table(const TomlValue& value) {
  return has_type(value, TomlNode::Type::kTable, "a table");
}

bool TomlFile::is_tuple(const TomlValue& value, std::size_t count) {
  if (value.node->type == TomlNode::Type::kList && value.node->children.size() == count)
    return true;
  reject(value,
         fmt::format("must be a list of {} numbers, not {}", count, description(*value.node)));
  return false;
}

bool TomlFile::is_list(const TomlValue& value, const Rule& rule, bool of_tables) {
  const std::string wanted =
      of_tables ? fmt::format("tables headed [[{}]]", value.path) : "a list in square brackets";
  return has_type(value, TomlNode::Type::kList, wanted) && is_within_count(value, rule);
}

bool TomlFile::is_within_count(const TomlValue& value, const Rule& rule) {
  const std::size_t count = value.node->children.size();
  if (count <= rule.max_count) return true;
  reject(value, fmt::format("has {} entries, and the limit is {}", count, rule.max_count));
  return false;
}

std::string TomlFile::advice_on_stray(std::string_view key,
                                      std::span<const std::string_view> known) const {
  const auto ends_in_key = [suffix = fmt::format(".{}", key)](const std::string& path) {
    return ("." + path).ends_with(suffix);
  };
  const auto home = std::ranges::find_if(all_keys_, ends_in_key);
  if (std::ranges::count_if(all_keys_, ends_in_key) != 1 || closest_name(key, known)) {
    return suggest_choice(key, known);
  }
  if (*home == key) return "it belongs at the top of the file, before any table";
  return fmt::format("did you mean {}?", in_quotes(*home));
}

void TomlFile::check_keys(const TomlValue& table, std::span<const std::string_view> known,
                          std::vector<std::string_view> missing, bool is_partial) {
  if (!missing.empty()) values_are_sound_ = false;
  for (const TomlNode& child : table.node->children) {
    if (report_.full()) break;
    if (std::ranges::find(known, child.key) != known.end()) continue;
    if (table.node == &root_ && child.key == "format") continue;
    const std::optional<std::string_view> meant = closest_name(child.key, known);
    if (meant) {
      // One slip gets one message, and not also those that follow from the value's absence.
      std::erase(missing, *meant);
      values_are_sound_ = values_are_sound_ && child.type == TomlNode::Type::kNumber;
    }
    if (meant || !is_partial) {
      report_.add(child.line, table.path_of(child.key),
                  "unknown key; " + advice_on_stray(child.key, known));
    }
  }
  for (const std::string_view key : missing) {
    report_.add(table.node->line, table.path_of(key), "is missing");
  }
}

void TomlFile::add(std::span<const Problem> problems) {
  for (const Problem& problem : problems) {
    report_.add(root_.line_of(problem.key), problem.key, problem.reason);
  }
}

std::vector<std::string> TomlFile::describe(std::span<const Problem> problems) const {
  FileReport report(name_);
  for (const Problem& problem : problems) {
    report.add(root_.line_of(problem.key), problem.key, problem.reason);
  }
  return report.messages();
}

}  // namespace switchback
