// Lists the keys of a file format from its field lists.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "common/content/toml/field_types.h"
#include "common/core/field.h"

namespace switchback {

class KeyLister {
 public:
  KeyLister(std::vector<std::string>& keys, std::string prefix)
      : keys_(&keys), prefix_(std::move(prefix)) {}

  template <class... Ts>
  void operator()(const Field<Ts>&... fields) {
    (add<Ts>(prefix_ + fields.name), ...);
  }

 private:
  template <class T>
  void add(const std::string& key) {
    if (std::ranges::find(*keys_, key) == keys_->end()) keys_->push_back(key);
    add_inner(static_cast<const T*>(nullptr), key);
  }

  template <class T>
  void add_inner(const T* /*tag*/, const std::string& key) {
    if constexpr (TableStruct<T>) {
      KeyLister inner(*keys_, key + ".");
      T().serialize(inner);
    } else if constexpr (kIsInstanceOf<T, std::map>) {
      add_inner(static_cast<const typename T::mapped_type*>(nullptr), key + ".NAME");
    } else if constexpr (kIsInstanceOf<T, std::vector> || kIsInstanceOf<T, std::optional>) {
      add_inner(static_cast<const typename T::value_type*>(nullptr), key);
    }
  }

  template <class... Alternatives>
  void add_inner(const std::variant<Alternatives...>* /*tag*/, const std::string& /*key*/) {
    (Alternatives().serialize(*this), ...);
  }

  std::vector<std::string>* keys_;
  std::string prefix_;
};

// Every key and table of a file or a `table` that holds a T, as paths such as
// "axle.differential.type".
template <TableStruct T>
std::vector<std::string> list_keys(const std::string& table = "") {
  std::vector<std::string> keys{table.empty() ? "format" : table};
  KeyLister lister(keys, table.empty() ? "" : table + ".");
  T().serialize(lister);
  return keys;
}

}  // namespace switchback
