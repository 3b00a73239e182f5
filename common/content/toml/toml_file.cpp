#include "common/content/toml/toml_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/key_scanner.h"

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
      return fmt::format("a list of {}", node.size);
    case TomlNode::Type::kTable:
      break;
  }
  return "a table";
}

}  // namespace

TomlValue TomlValue::item(std::size_t index) const {
  return {node.item(index), fmt::format("{}[{}]", path, index)};
}

std::string TomlValue::path_of(std::string_view key) const {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

TomlFile::TomlFile(std::string_view bytes, const std::string& name,
                   std::vector<std::string> all_keys)
    : bytes_(bytes),
      name_(name),
      all_keys_(std::move(all_keys)),
      is_recognized_(has_format_of(bytes, name, all_keys_)),
      report_(name) {
  check_format();
}

TomlValue TomlFile::root() {
  if (!root_) root_ = parse_toml(bytes_, name_, [&](std::string_view) { return is_recognized_; });
  return {*root_, ""};
}

void TomlFile::check_format() {
  const std::optional<TomlNode> format = root().node.find("format");
  if (!format) {
    report(1, "format", fmt::format("is missing; begin the file with format = {}", kFileFormat));
  } else if (format->type == TomlNode::Type::kNumber && format->number >= kFileFormat + 1) {
    report(format->line, "format",
           fmt::format("is {}, which needs a newer Switchback; this one reads up to format {}",
                       is_recognized_ ? description(*format) : "a later one", kFileFormat));
    throw_if_invalid();  // what else seems wrong with it may not be
  } else if (format->type != TomlNode::Type::kNumber || format->number != kFileFormat) {
    report(format->line, "format", fmt::format("must be {}{}", kFileFormat, instead_of(*format)));
  }
}

// Past its first key, a path may hold names from the file.
void TomlFile::report(int line, std::string_view path, std::string_view reason) {
  report_.add(line, is_recognized_ ? path : path.substr(0, path.find('.')), reason);
}

std::string TomlFile::instead_of(const TomlNode& node) const {
  return is_recognized_ ? ", not " + description(node) : "";
}

void TomlFile::reject(const TomlValue& value, std::string_view reason) {
  report(value.node.line, value.path, reason);
  values_are_valid_ = false;
}

bool TomlFile::has_type(const TomlValue& value, TomlNode::Type type, std::string_view wanted) {
  if (value.node.type == type) return true;
  reject(value, fmt::format("must be {}{}", wanted, instead_of(value.node)));
  return false;
}

std::optional<bool> TomlFile::boolean(const TomlValue& value) {
  if (!has_type(value, TomlNode::Type::kBoolean, "true or false")) return std::nullopt;
  return value.node.boolean;
}

std::optional<double> TomlFile::number(const TomlValue& value, const Rule& rule, bool whole) {
  if (!has_type(value, TomlNode::Type::kNumber, "a number")) return std::nullopt;
  const double given = value.node.number;
  if (!std::isfinite(given)) {
    reject(value, "must be a finite number" + instead_of(value.node));
  } else if (given < rule.min || given > rule.max) {
    reject(value,
           fmt::format("must be from {} to {}{}", rule.min, rule.max, instead_of(value.node)));
  } else if (whole && given != std::floor(given)) {
    reject(value, "must be a whole number" + instead_of(value.node));
  } else {
    return given;
  }
  return std::nullopt;
}

std::optional<std::string> TomlFile::text(const TomlValue& value, const Rule& rule) {
  if (!has_type(value, TomlNode::Type::kText, "text in quotes")) return std::nullopt;
  if (value.node.text.size() <= rule.max_count) return std::string(value.node.text);
  reject(value, fmt::format("is {} bytes long, and the limit is {}", value.node.text.size(),
                            rule.max_count));
  return std::nullopt;
}

std::optional<std::size_t> TomlFile::choice(const TomlValue& value,
                                            std::span<const std::string_view> names) {
  if (!has_type(value, TomlNode::Type::kText, "text in quotes")) return std::nullopt;
  const std::string_view typed = value.node.text;
  const auto found = std::ranges::find(names, typed);
  if (found != names.end()) return found - names.begin();
  reject(value, fmt::format("{} is unknown; {}", is_recognized_ ? in_quotes(typed) : "its value",
                            suggest_choice(typed, names)));
  return std::nullopt;
}

bool TomlFile::is_table(const TomlValue& value) {
  return has_type(value, TomlNode::Type::kTable, "a table");
}

bool TomlFile::is_tuple(const TomlValue& value, std::size_t count) {
  if (value.node.type == TomlNode::Type::kList && value.node.size == count) return true;
  reject(value, fmt::format("must be a list of {} numbers{}", count, instead_of(value.node)));
  return false;
}

bool TomlFile::is_list(const TomlValue& value, const Rule& rule, bool of_tables) {
  const std::string wanted =
      of_tables ? fmt::format("tables headed [[{}]]", value.path) : "a list in square brackets";
  return has_type(value, TomlNode::Type::kList, wanted) && is_within_count(value, rule);
}

bool TomlFile::is_within_count(const TomlValue& value, const Rule& rule) {
  const std::size_t count = value.node.size;
  if (count <= rule.max_count) return true;
  reject(value, fmt::format("has {} entries, and the limit is {}", count, rule.max_count));
  return false;
}

std::string TomlFile::unknown_key_advice(std::string_view key,
                                         std::span<const std::string_view> known) const {
  const auto ends_in_key = [suffix = fmt::format(".{}", key)](const std::string& path) {
    return ("." + path).ends_with(suffix);
  };
  const auto full_path = std::ranges::find_if(all_keys_, ends_in_key);
  if (std::ranges::count_if(all_keys_, ends_in_key) != 1 || closest_name(key, known)) {
    return suggest_choice(key, known);
  }
  if (*full_path == key) return "it belongs at the top of the file, before any table";
  return fmt::format("did you mean {}?", in_quotes(*full_path));
}

void TomlFile::check_keys(const TomlValue& table, std::span<const std::string_view> known,
                          std::vector<std::string_view> missing, bool is_partial) {
  if (!missing.empty()) values_are_valid_ = false;
  for (const TomlNode& child :
       table.node.children(known.size() + FileReport::kMaxReportEntries + 1)) {
    if (report_.full()) break;
    if (std::ranges::find(known, child.key) != known.end()) continue;
    if (table.path.empty() && child.key == "format") continue;
    const std::optional<std::string_view> meant = closest_name(child.key, known);
    if (meant) {
      // One typo gets one message, and not also those that follow from the value's absence.
      std::erase(missing, *meant);
      values_are_valid_ = values_are_valid_ && child.type == TomlNode::Type::kNumber;
    }
    if (meant || !is_partial) {
      report(child.line, is_recognized_ ? table.path_of(child.key) : table.path,
             "unknown key; " + unknown_key_advice(child.key, known));
    }
  }
  for (const std::string_view key : missing) {
    report(table.node.line, table.path_of(key), "is missing");
  }
}

void TomlFile::add(std::span<const Problem> problems) {
  for (const Problem& problem : problems) {
    report_.add(root().node.line_of(problem.key), problem.key, problem.reason);
  }
}

std::vector<std::string> TomlFile::describe(std::span<const Problem> problems) {
  FileReport warnings(name_);
  for (const Problem& problem : problems) {
    warnings.add(root().node.line_of(problem.key), problem.key, problem.reason);
  }
  return warnings.messages();
}

}  // namespace switchback
