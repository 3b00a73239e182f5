#include "common/content/toml/field_tree.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/content/toml/toml_file.h"

namespace switchback {
namespace {

std::string value_text(const FieldNode& node) {
  if (node.type == FieldNode::Type::kBoolean) return node.number != 0 ? "true" : "false";
  if (node.type == FieldNode::Type::kText || node.type == FieldNode::Type::kKind)
    return toml_string(node.text);
  if (node.type == FieldNode::Type::kChoice) {
    return toml_string(node.choices.at(static_cast<std::size_t>(node.number)));
  }
  // The shortest digits that read back the same.
  if (node.type == FieldNode::Type::kWhole || node.type == FieldNode::Type::kReal)
    return fmt::format("{}", node.number);
  std::string items;
  for (const FieldNode& item : node.children) {
    items.append(items.empty() ? "" : ", ").append(value_text(item));
  }
  return fmt::format("[{}]", items);
}

// Null for an optional that is absent.
const FieldNode* present(const FieldNode& node) {
  if (node.type != FieldNode::Type::kOptional) return &node;
  return node.children.empty() ? nullptr : &node.children.front();
}

bool has_headers(const FieldNode& node) {
  return node.type == FieldNode::Type::kTable ||
         (node.type == FieldNode::Type::kList && node.blank->type == FieldNode::Type::kTable &&
          !node.children.empty());
}

// TOML wants a table's plain values ahead of the tables within it.
void write_table(const FieldNode& table, const std::string& prefix, std::string& out) {
  for (const FieldNode& child : table.children) {
    const FieldNode* node = present(child);
    if (node != nullptr && !has_headers(*node)) {
      out += fmt::format("{} = {}\n", child.key, value_text(*node));
    }
  }
  for (const FieldNode& child : table.children) {
    const FieldNode* node = present(child);
    if (node == nullptr || !has_headers(*node)) continue;
    const std::string path = prefix + std::string(child.key);
    if (node->type == FieldNode::Type::kTable) {
      out += fmt::format("\n[{}]\n", path);
      write_table(*node, path + '.', out);
      continue;
    }
    for (const FieldNode& item : node->children) {
      out += fmt::format("\n[[{}]]\n", path);
      write_table(item, path + '.', out);
    }
  }
}

}  // namespace

FieldNode* FieldNode::find(std::string_view child_key) {
  const auto found = std::ranges::find(children, child_key, &FieldNode::key);
  return found != children.end() ? &*found : nullptr;
}

bool FieldNode::is_curve() const {
  return type == FieldNode::Type::kList && blank->type == FieldNode::Type::kTuple &&
         blank->children.size() == 2;
}

std::string to_toml(const FieldNode& root) {
  std::string out = fmt::format("format = {}\n", kFileFormat);
  write_table(root, "", out);
  return out;
}

}  // namespace switchback
