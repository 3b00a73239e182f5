#include "common/content/toml/toml_node.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cstddef>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/log.h"

namespace switchback {
namespace {

constexpr int kDeepestNesting = 16;

std::string_view line_at(std::string_view text, std::size_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return trimmed(text.substr(0, text.find('\n')));
}

bool has_comma_in_number(std::string_view line) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const std::size_t comma = line.find_first_of(",[\"#");
  return comma != std::string_view::npos && comma > 0 && comma + 1 < line.size() &&
         line[comma] == ',' && is_digit(line[comma - 1]) && is_digit(line[comma + 1]);
}

// The usual causes of bad syntax, which the parser's own words do not name.
std::string_view likely_cause(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("“") || has("”") || has("‘") || has("’")) return "; use straight quotes, not curly ones";
  if (has("\u00a0")) return "; the line has a no-break space, so use a plain one";
  if (has("−") || has("–")) return "; use a hyphen for a minus sign";
  if (has("\\")) return "; write a path with forward slashes";
  if (has_comma_in_number(line)) return "; write a number with a decimal point and no comma";
  return "";
}

// toml++ recurses once for each part of a dotted key, with no limit of its own.
void refuse_endless_keys(std::string_view text, const std::string& file) {
  constexpr int kMostParts = 1000;
  int line = 1;
  int parts = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',') parts = 0;
    if (c == '.' && ++parts > kMostParts) {
      throw InputError(fmt::format("{}:{}: is nested too deeply", printable(file), line));
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
TomlNode converted(const toml::node& source, int depth) {
  using Type = TomlNode::Type;
  TomlNode node;
  node.line = std::max(1, static_cast<int>(source.source().begin.line));
  if (depth > kDeepestNesting) return node;  // no format has a key here, so its parent is refused

  if (const toml::table* table = source.as_table()) {
    for (const auto& [key, value] : *table) {
      node.children.push_back(converted(value, depth + 1));
      node.children.back().key = key.str();
    }
  } else if (const toml::array* list = source.as_array()) {
    node.type = Type::kList;
    node.children.reserve(list->size());
    for (const toml::node& item : *list) node.children.push_back(converted(item, depth + 1));
  } else if (const auto* text = source.as_string()) {
    node.type = Type::kText;
    node.text = text->get();
  } else if (const auto* boolean = source.as_boolean()) {
    node.type = Type::kBoolean;
    node.boolean = boolean->get();
  } else if (const auto* integer = source.as_integer()) {
    node.type = Type::kNumber;
    node.number = static_cast<double>(integer->get());
    node.text = std::to_string(integer->get());  // which a double may not hold
  } else if (const auto* real = source.as_floating_point()) {
    node.type = Type::kNumber;
    node.number = real->get();
  } else {
    node.type = Type::kDate;
  }
  return node;
}

// A step of a path is a key, or an index followed by its "]".
const TomlNode* child_at(const TomlNode& node, std::string_view step) {
  if (!step.ends_with(']')) return node.find(step);
  std::size_t index = 0;
  std::from_chars(step.begin(), step.end(), index);
  return index < node.children.size() ? &node.children[index] : nullptr;
}

}  // namespace

const TomlNode* TomlNode::find(std::string_view child_key) const {
  const auto found = std::ranges::find(children, child_key, &TomlNode::key);
  return type == Type::kTable && found != children.end() ? &*found : nullptr;
}

int TomlNode::line_of(std::string_view path) const {
  const TomlNode* node = this;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find_first_of(".["));
    const TomlNode* child = child_at(*node, step);
    if (child == nullptr) break;
    node = child;
    path.remove_prefix(std::min(step.size() + 1, path.size()));
  }
  return node->line;
}

TomlNode parse_toml(std::string_view bytes, const std::string& file) {
  const std::string text = decode_text(bytes, file);
  refuse_endless_keys(text, file);
  try {
    return converted(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    const std::string_view line = line_at(text, number);
    throw InputError(
        printable(fmt::format("{}:{}: {} is not valid TOML{} ({})", file, number, in_quotes(line),
                              likely_cause(line), error.description())));
  }
}

}  // namespace switchback
