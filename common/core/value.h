// Plain data whose shape only its writer and reader know, such as a game value or a mode's table in
// a level. value_fields.h converts it to and from a struct.
#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "common/core/vec.h"

namespace switchback {

// Null, a boolean, a number, text, a vector, a list or a table.
class Value {
 public:
  using List = std::vector<Value>;
  using Table = std::map<std::string, Value, std::less<>>;
  using Data = std::variant<std::monostate, bool, double, std::string, Vec3, List, Table>;

  // NOLINTBEGIN(*-explicit-*)
  Value() = default;
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number)
      : data_(static_cast<std::conditional_t<std::same_as<Number, bool>, bool, double>>(number)) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(const Vec3& vector) : data_(vector) {}
  Value(List list) : data_(std::move(list)) {}
  Value(Table table) : data_(std::move(table)) {}
  // NOLINTEND(*-explicit-*)

  const Data& data() const { return data_; }
  bool is_null() const { return data_.index() == 0; }
  // Null unless it holds a T.
  template <class T>
  const T* get_if() const {
    return std::get_if<T>(&data_);
  }
  // A table's member. It is null if there is none, or if this is no table.
  const Value& operator[](std::string_view key) const;

  // As JSON Merge Patch (RFC 7396) does: a table changes the members that it names, and a null
  // member removes one. Anything else takes this value's place.
  void merge(const Value& patch);
  // What `merge` needs to make `next` of this.
  Value patch_to(const Value& next) const;

  bool operator==(const Value& other) const;

 private:
  Data data_;
};

}  // namespace switchback
