#include "common/content/toml/toml_node.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "common/content/text/text_file.h"
#include "common/content/toml/toml_limits.h"
#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/process.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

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

const toml::node& source_of(const TomlNode& node) {
  return *static_cast<const toml::node*>(node.source.get());
}

TomlNode view_of(const toml::node& source, const std::shared_ptr<const void>& tree,
                 std::string_view key = {}) {
  using Type = TomlNode::Type;
  TomlNode node{.line = std::max(1, static_cast<int>(source.source().begin.line)),
                .key = key,
                .source = {tree, &source}};
  if (const toml::table* table = source.as_table()) {
    node.size = table->size();
  } else if (const toml::array* list = source.as_array()) {
    node.type = Type::kList;
    node.size = list->size();
  } else if (const auto* text = source.as_string()) {
    node.type = Type::kText;
    node.text = text->get();
  } else if (const auto* boolean = source.as_boolean()) {
    node.type = Type::kBoolean;
    node.boolean = boolean->get();
  } else if (const auto* integer = source.as_integer()) {
    node.type = Type::kNumber;
    node.number = static_cast<double>(integer->get());
    node.integer = integer->get();
  } else if (const auto* real = source.as_floating_point()) {
    node.type = Type::kNumber;
    node.number = real->get();
  } else {
    node.type = Type::kDate;
  }
  return node;
}

// A large tree is millions of small blocks. The C library would keep them for the thread that read
// the file, on top of what is baked from it and what other threads read.
struct ParsedDocument {
  explicit ParsedDocument(std::size_t text_size) : is_large(text_size > kMebibyte / 4) {}
  ParsedDocument(const ParsedDocument&) = delete;
  ParsedDocument& operator=(const ParsedDocument&) = delete;
  ~ParsedDocument() {
    root.clear();
    if (is_large) release_free_memory();
  }

  bool is_large;
  toml::table root;
};

}  // namespace

TomlNode TomlNode::item(std::size_t index) const {
  SB_ASSERT(type == Type::kList && index < size);
  return view_of(source_of(*this).as_array()->at(index), source);
}

std::vector<TomlNode> TomlNode::children(std::size_t max_count) const {
  const std::size_t count = std::min(size, max_count);
  std::vector<TomlNode> nodes;
  nodes.reserve(count);
  if (const toml::table* table = source_of(*this).as_table()) {
    for (auto member = table->begin(); nodes.size() < count; ++member) {
      nodes.push_back(view_of(member->second, source, member->first.str()));
    }
  } else {
    while (nodes.size() < count) nodes.push_back(item(nodes.size()));
  }
  return nodes;
}

std::optional<TomlNode> TomlNode::find(std::string_view child_key) const {
  const toml::table* table = source_of(*this).as_table();
  if (table == nullptr) return std::nullopt;
  const auto member = table->find(child_key);
  if (member == table->end()) return std::nullopt;
  return view_of(member->second, source, member->first.str());
}

int TomlNode::line_of(std::string_view path) const {
  for (std::size_t end = path.size(); end != std::string_view::npos;
       end = path.find_last_of(".[")) {
    path = path.substr(0, end);
    if (const auto found = toml::at_path(source_of(*this), path))
      return view_of(*found.node(), source).line;
  }
  return line;
}

TomlNode parse_toml(std::string_view bytes, const std::string& file,
                    const std::function<bool(std::string_view line)>& may_quote) {
  const std::string text = decode_text(bytes, file);
  check_toml_limits(text, file);
  const auto tree = std::make_shared<ParsedDocument>(text.size());
  try {
    tree->root = toml::parse(text);
    return view_of(tree->root, tree);
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    const std::string_view line = line_at(text, number);
    // The parser's description also quotes the file.
    const std::string reason =
        may_quote && may_quote(line)
            ? fmt::format("{} is not valid TOML{} ({})", in_quotes(line), likely_cause(line),
                          error.description())
            : "is not valid TOML; expected key = value, with text in straight quotes";
    throw InputError(printable(fmt::format("{}:{}: {}", file, number, reason)));
  }
}

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(text),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace switchback
