#include "common/core/value.h"

namespace switchback {

const Value& Value::operator[](std::string_view key) const {
  static const Value kNull;
  const auto* table = get_if<Table>();
  if (table == nullptr) return kNull;
  const auto found = table->find(key);
  return found != table->end() ? found->second : kNull;
}

void Value::merge(const Value& patch) {
  const auto* changes = patch.get_if<Table>();
  if (changes == nullptr) {
    *this = patch;
    return;
  }
  Table& table = get_if<Table>() != nullptr ? std::get<Table>(data_) : data_.emplace<Table>();
  for (const auto& [key, change] : *changes) {
    if (change.is_null()) {
      table.erase(key);
    } else {
      table[key].merge(change);
    }
  }
}

Value Value::patch_to(const Value& next) const {
  const auto* before = get_if<Table>();
  const auto* after = next.get_if<Table>();
  if (before == nullptr || after == nullptr) return next;
  Table patch;
  for (const auto& [key, member] : *after) {
    if ((*this)[key] != member) patch.emplace(key, (*this)[key].patch_to(member));
  }
  for (const auto& [key, member] : *before) {
    if (!after->contains(key)) patch.emplace(key, Value());
  }
  return patch;
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

}  // namespace switchback
