// A value as a plain tree of its fields, which an editor can change and write as TOML.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/field.h"

namespace switchback {

struct FieldNode {
  enum class Type : std::uint8_t {
    kBoolean,
    kWhole,
    kReal,
    kText,
    kChoice,
    kKind,  // a variant's name; the alternative's fields follow it in the same table
    kTuple,
    kList,
    kOptional,  // with one child or none
    kTable,
  };

  Type type = Type::kTable;
  std::string_view key;  // empty in a tuple or a list
  Rule rule;
  double number = 0;  // also a boolean, and the index of a choice
  std::string text;
  std::vector<std::string_view> choices;
  std::vector<FieldNode> children;
  std::shared_ptr<const FieldNode> blank;  // the default item of a list or an optional

  // Null when this has no such child.
  FieldNode* find(std::string_view child_key);
  // A list of pairs.
  bool is_curve() const;
};

// A whole file, which reads back to the same bits.
std::string to_toml(const FieldNode& root);

}  // namespace switchback
