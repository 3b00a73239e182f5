#include "server/modes/registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/content/text/text_file.h"
#include "common/content/toml/toml_node.h"
#include "common/core/text.h"
#include "proto/values/value_changes.h"
#include "proto/values/value_coding.h"

namespace switchback {
namespace {

void add_texts(const TomlNode& table, const std::string& prefix, Value::Table& texts) {
  for (const TomlNode& child : table.children()) {
    const std::string key = prefix + std::string(child.key);
    if (child.type == TomlNode::Type::kText) texts.emplace(key, std::string(child.text));
    add_texts(child, key + ".", texts);
  }
}

}  // namespace

std::vector<std::string_view> mode_names(const ModeEntry* own) {
  std::vector<std::string_view> names;
  if (own != nullptr) names.push_back(own->name);
  for (const ModeEntry& mode : modes()) names.push_back(mode.name);
  return names;
}

const ModeEntry& find_mode(std::string_view name, const ModeEntry* own) {
  if (own != nullptr && own->name == name) return *own;
  const auto found = std::ranges::find(modes(), name, &ModeEntry::name);
  if (found == modes().end()) throw InputError(fmt::format("there is no mode {}", in_quotes(name)));
  return *found;
}

LevelTables level_tables() {
  static const std::vector<LevelTable> kTables = [] {
    std::vector<LevelTable> tables;
    for (const ModeEntry& mode : modes())
      tables.insert(tables.end(), mode.level_tables.begin(), mode.level_tables.end());
    return tables;
  }();
  return kTables;
}

Value::Table catalogs_of(const ModeEntry& mode) {
  return parse_catalogs(mode.text, mode.name + "/text.toml");
}

Value::Table parse_catalogs(std::string_view text, const std::string& file) {
  Value::Table catalogs;
  const TomlNode root = parse_toml(text, file);
  for (const TomlNode& language : root.children()) {
    Value::Table texts;
    add_texts(language, "", texts);
    if (language.key.size() > kMaxValueNameSize || encode_value(texts).size() > kMaxValueSize)
      throw InputError(fmt::format("{}:{}: a language has at most {} KiB of text", printable(file),
                                   language.line, kMaxValueSize >> 10));
    if (language.type == TomlNode::Type::kTable) catalogs.emplace(language.key, std::move(texts));
  }
  return catalogs;
}

}  // namespace switchback
