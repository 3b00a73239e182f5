// A map for tables that are searched and iterated on every tick and seldom change. Its keys lie
// side by side, and so mostly do its entries, where a tree would miss the cache at every step.
#pragma once

#include <bit>
#include <cstddef>
#include <deque>
#include <memory_resource>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

namespace switchback {

// As std::lower_bound, with no branch to mispredict.
template <class Key>
std::size_t count_below(std::span<const Key> sorted, Key key) {
  if (sorted.empty()) return 0;
  std::size_t at = 0;
  for (std::size_t left = sorted.size(); left > 1; left -= left / 2) {
    at += sorted[at + left / 2] < key ? left / 2 : 0;
  }
  return at + (sorted[at] < key ? 1 : 0);
}

// Keys are integers or enums. An entry stays where it is until it is erased, but any change
// invalidates `entries()`.
template <class Key, class Value>
class SortedTable {
 public:
  using Entry = std::pair<const Key, Value>;

  std::size_t size() const { return keys_.size(); }
  bool empty() const { return keys_.empty(); }
  std::span<const Key> keys() const { return keys_; }
  // In order of key.
  auto entries() {
    return order_ | std::views::transform([](Slot* slot) -> Entry& { return **slot; });
  }
  auto entries() const {
    return order_ | std::views::transform([](Slot* slot) -> const Entry& { return **slot; });
  }

  bool contains(Key key) const { return locate(key) != nullptr; }
  // Null if there is none.
  Value* find(Key key) { return locate(key); }
  const Value* find(Key key) const { return locate(key); }
  Value& at(Key key) { return require(key); }
  const Value& at(Key key) const { return require(key); }

  // Makes the value from the arguments, unless the key has one.
  template <class... Arguments>
  Value& emplace(Key key, Arguments&&... arguments) {
    if (Value* value = locate(key)) return *value;
    if (free_.empty()) free_.push_back(&slots_.emplace_back());
    Slot* slot = free_.back();
    free_.pop_back();
    const auto place = static_cast<std::ptrdiff_t>(count_below(keys(), key));
    keys_.insert(keys_.begin() + place, key);
    order_.insert(order_.begin() + place, slot);
    Value& value = slot->emplace(key, Value(std::forward<Arguments>(arguments)...)).second;
    if (size() > hints_.size()) grow_hints();
    hints_[hint_place(key)] = {key, &value};
    return value;
  }

  void erase(Key key) {
    if (!contains(key)) return;
    const std::size_t place = count_below(keys(), key);
    if (Hint& hint = hints_[hint_place(key)]; hint.key == key) hint.value = nullptr;
    order_[place]->reset();
    free_.push_back(order_[place]);
    keys_.erase(keys_.begin() + static_cast<std::ptrdiff_t>(place));
    order_.erase(order_.begin() + static_cast<std::ptrdiff_t>(place));
  }

 private:
  using Slot = std::optional<Entry>;
  // The last entry added among those whose keys have the same low bits. Ids are serial numbers or
  // end in a slot's number, so few share a hint, and most lookups need no search.
  struct Hint {
    Key key{};
    Value* value = nullptr;  // null if there is no such entry
  };

  std::size_t hint_place(Key key) const {
    return static_cast<std::size_t>(key) & (hints_.size() - 1);
  }
  void grow_hints() {
    hints_.assign(2 * std::bit_ceil(size()), {});
    for (auto& [key, value] : entries()) hints_[hint_place(key)] = {key, &value};
  }
  Value* locate(Key key) const {
    if (const Hint& hint = hints_[hint_place(key)]; hint.key == key) return hint.value;
    const std::size_t place = count_below(keys(), key);
    return place < size() && keys_[place] == key ? &(*order_[place])->second : nullptr;
  }
  Value& require(Key key) const {
    Value* value = locate(key);
    if (value == nullptr) throw std::out_of_range("a table lacks a key");
    return *value;
  }

  std::vector<Key> keys_;
  std::vector<Slot*> order_;
  std::vector<Hint> hints_ = std::vector<Hint>(1);  // a power of two
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::deque<Slot> slots_{&memory_};
  std::vector<Slot*> free_;
};

}  // namespace switchback
