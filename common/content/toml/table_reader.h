// Fills a struct from a TOML table by the struct's field list, so a new key needs no code here.
//
// Beyond the types of common/core/field.h, a std::map from std::string is a table of named tables.
// A std::variant's key holds the kName of an alternative, whose own keys stand beside it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/content/toml/field_types.h"
#include "common/content/toml/toml_file.h"
#include "common/core/field.h"

namespace switchback {

class TableReader {
 public:
  // What is wrong goes to `file`, and `into` is then of no use unless the values are valid.
  template <class T>
  static void read(TomlFile& file, const TomlValue& table, T& into, const Rule& rule = any()) {
    if (!file.is_table(table)) return;
    TableReader reader(file, table);
    into.serialize(reader);
    if (rule.is_overlay) reader.missing_.clear();
    file.check_keys(table, reader.known_, reader.missing_, reader.is_partial_);
  }

  template <class... Ts>
  void operator()(const Field<Ts>&... fields) {
    (read_field(fields), ...);
  }

  // For a key that the caller reads itself.
  void accept(std::string_view key) { known_.push_back(key); }

 private:
  TableReader(TomlFile& file, TomlValue table) : file_(&file), table_(std::move(table)) {}

  template <class T>
  void read_field(const Field<T>& field) {
    known_.emplace_back(field.name);
    if (const std::optional<TomlNode> node = table_.node.find(field.name)) {
      read_value(table_.member(*node), field.value, field.rule);
    } else if (field.rule.is_required || kIsInstanceOf<T, std::variant>) {
      missing_.emplace_back(field.name);
      is_partial_ = is_partial_ || kIsInstanceOf<T, std::variant>;
    }
  }

  template <TableStruct T>
  void read_value(const TomlValue& value, T& into, const Rule& rule) {
    read(*file_, value, into, rule);
  }

  void read_value(const TomlValue& value, bool& into, const Rule& /*rule*/) {
    into = file_->boolean(value).value_or(into);
  }

  void read_value(const TomlValue& value, std::string& into, const Rule& rule) {
    into = file_->text(value, rule).value_or(into);
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  void read_value(const TomlValue& value, T& into, const Rule& rule) {
    // A double holds whole numbers exactly up to here.
    constexpr double kMax = std::is_integral_v<T> ? 0x1p53 : std::numeric_limits<double>::max();
    const Rule fitting =
        within(std::max({rule.min, -kMax, static_cast<double>(std::numeric_limits<T>::lowest())}),
               std::min({rule.max, kMax, static_cast<double>(std::numeric_limits<T>::max())}));
    if (const auto number = file_->number(value, fitting, std::is_integral_v<T>)) {
      into = static_cast<T>(*number);
    }
  }

  template <class T>
    requires std::is_enum_v<T>
  void read_value(const TomlValue& value, T& into, const Rule& /*rule*/) {
    if (const auto index = file_->choice(value, enum_names(T{}))) into = static_cast<T>(*index);
  }

  template <class T, std::size_t Count>
  void read_value(const TomlValue& value, std::array<T, Count>& into, const Rule& rule) {
    if (!file_->is_tuple(value, Count)) return;
    for (std::size_t i = 0; i < Count; ++i) read_value(value.item(i), into[i], rule);
  }

  void read_value(const TomlValue& value, Vec2& into, const Rule& rule) {
    std::array numbers{into.x, into.y};
    read_value(value, numbers, rule);
    into = {numbers[0], numbers[1]};
  }

  void read_value(const TomlValue& value, Vec3& into, const Rule& rule) {
    std::array numbers{into.x, into.y, into.z};
    read_value(value, numbers, rule);
    into = {numbers[0], numbers[1], numbers[2]};
  }

  void read_value(const TomlValue& value, Position& into, const Rule& rule) {
    Vec3 point;
    if (value.node.size < 3) return read_value(value, static_cast<Vec2&>(into), rule);
    read_value(value, point, rule);
    into = under(point);
  }

  template <class T>
  void read_value(const TomlValue& value, std::optional<T>& into, const Rule& rule) {
    read_value(value, into ? *into : into.emplace(T()), rule);
  }

  template <class T>
  void read_value(const TomlValue& value, std::vector<T>& into, const Rule& rule) {
    if (!file_->is_list(value, rule, TableStruct<T>)) return;
    into.clear();
    if (file_->values_are_valid()) into.reserve(value.node.size);
    for (std::size_t i = 0; i < value.node.size; ++i) {
      T item = T();
      read_value(value.item(i), item, rule);
      // A file that will be refused is only checked, as its items can be far larger than their
      // text.
      if (file_->values_are_valid()) into.push_back(std::move(item));
    }
  }

  template <class T>
  void read_value(const TomlValue& value, std::map<std::string, T>& into, const Rule& rule) {
    if (!file_->is_table(value) || !file_->is_within_count(value, rule)) return;
    for (const TomlNode& child : value.node.children()) {
      read_value(value.member(child), into[std::string(child.key)], rule);
    }
  }

  template <class... Alternatives>
  void read_value(const TomlValue& value, std::variant<Alternatives...>& into,
                  const Rule& /*rule*/) {
    if (!file_->choice(value, alternative_names(into))) is_partial_ = true;
    const auto read_if_named = [&]<class Alternative>() {
      if (value.node.text != Alternative::kName) return;
      into.template emplace<Alternative>().serialize(*this);
    };
    (read_if_named.template operator()<Alternatives>(), ...);
  }

  TomlFile* file_;
  TomlValue table_;
  std::vector<std::string_view> known_;
  std::vector<std::string_view> missing_;
  bool is_partial_ = false;  // a variant went unread, so its keys are not among the known
};

}  // namespace switchback
