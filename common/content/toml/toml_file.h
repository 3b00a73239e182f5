// One TOML file as it is being read: its tree, the checks on single values, and its problems.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/text/file_report.h"
#include "common/content/toml/toml_node.h"
#include "common/core/error.h"
#include "common/core/field.h"

namespace switchback {

// The newest `format` of vehicle and level files.
inline constexpr int kFileFormat = 1;

// A value in the file, and the path by which messages name it.
struct TomlValue {
  TomlNode node;
  std::string path;

  TomlValue item(std::size_t index) const;
  TomlValue member(const TomlNode& child) const { return {child, path_of(child.key)}; }
  std::string path_of(std::string_view key) const;
};

class TomlFile {
 public:
  // `all_keys` are those of the whole format. They tell where a misplaced key belongs, and whether
  // the file is of this format at all: if not, no message quotes it. `bytes` outlive this. Throws
  // InputError for bad syntax or a newer format.
  TomlFile(std::string_view bytes, const std::string& name, std::vector<std::string> all_keys);

  TomlValue root();
  // Frees the memory of the tree. Whatever needs it afterward parses the file again.
  void release_tree() { root_.reset(); }

  // Each of these reports a value that is not as asked, and then returns nothing or false.
  std::optional<bool> boolean(const TomlValue& value);
  std::optional<double> number(const TomlValue& value, const Rule& rule, bool whole);
  std::optional<std::string> text(const TomlValue& value, const Rule& rule);
  std::optional<std::size_t> choice(const TomlValue& value,
                                    std::span<const std::string_view> names);
  bool is_table(const TomlValue& value);
  bool is_tuple(const TomlValue& value, std::size_t count);
  bool is_list(const TomlValue& value, const Rule& rule, bool of_tables);
  bool is_within_count(const TomlValue& value, const Rule& rule);

  // Reports the table's keys that are not `known`, and those that are `missing` from it. With
  // `is_partial`, the table may have valid keys beyond the known ones.
  void check_keys(const TomlValue& table, std::span<const std::string_view> known,
                  std::vector<std::string_view> missing, bool is_partial);

  // Whether every required value was found and every value kept its rule.
  bool values_are_valid() const { return values_are_valid_ && (is_recognized_ || report_.empty()); }
  void add(std::span<const Problem> problems);
  void throw_if_invalid() const { report_.throw_if_any(); }
  // As messages with their file and line, apart from the file's own problems.
  std::vector<std::string> describe(std::span<const Problem> problems);

 private:
  void check_format();
  void report(int line, std::string_view path, std::string_view reason);
  std::string instead_of(const TomlNode& node) const;
  bool has_type(const TomlValue& value, TomlNode::Type type, std::string_view wanted);
  void reject(const TomlValue& value, std::string_view reason);
  std::string unknown_key_advice(std::string_view key,
                                 std::span<const std::string_view> known) const;

  std::string_view bytes_;
  std::string name_;
  std::vector<std::string> all_keys_;
  bool is_recognized_;
  std::optional<TomlNode> root_;
  FileReport report_;
  bool values_are_valid_ = true;
};

}  // namespace switchback
