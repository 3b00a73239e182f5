#include "proto/values/game_values.h"

#include "common/core/assert.h"
#include "proto/values/value_coding.h"

namespace switchback {

const Value& GameValues::get(ValueOwner owner, std::string_view name) const {
  static const Value kNone;
  const auto found = values_.find({owner, std::string(name)});
  return found != values_.end() ? found->second.value : kNone;
}

std::vector<GameValues::Entry> GameValues::list(ValueOwner owner, std::string_view prefix) const {
  std::vector<Entry> entries;
  for (auto each = values_.lower_bound({owner, std::string(prefix)});
       each != values_.end() && each->first.first == owner &&
       each->first.second.starts_with(prefix);
       ++each) {
    entries.push_back({owner, each->first.second, each->second.value, each->second.audience});
  }
  return entries;
}

std::vector<GameValues::Entry> GameValues::list(ValueScope scope) const {
  std::vector<Entry> entries;
  for (auto each = values_.lower_bound({{scope}, ""});
       each != values_.end() && each->first.first.scope == scope; ++each) {
    const auto& [key, stored] = *each;
    entries.push_back({key.first, key.second, stored.value, stored.audience});
  }
  return entries;
}

void GameValues::set(ValueOwner owner, std::string_view name, Value value, Audience audience) {
  SB_ASSERT(name.size() <= kMaxValueNameSize);
  SB_ASSERT(encode_value(value).size() <= kMaxValueSize);
  if (get(owner, name) == value) return;
  const auto stored = values_.try_emplace({owner, std::string(name)}, Value(), audience).first;
  before_.try_emplace(stored->first, std::move(stored->second.value), stored->second.audience);
  stored->second.value = std::move(value);
  if (stored->second.value.is_null()) values_.erase(stored);
}

void GameValues::erase(ValueOwner owner, std::string_view prefix) {
  for (const Entry& entry : list(owner, prefix)) set(owner, entry.name, {});
}

void GameValues::erase(ValueScope scope) {
  for (const Entry& entry : list(scope)) set(entry.owner, entry.name, {});
}

void GameValues::clear() {
  before_.merge(values_);
  values_.clear();
}

std::vector<GameValues::Addressed> GameValues::take_changes() {
  std::vector<Addressed> changes;
  for (const auto& [key, before] : std::exchange(before_, {})) {
    const auto add = [&, &named = key](const Value& patch, Audience audience) {
      changes.push_back({{named.first, named.second, encode_value(patch)}, audience});
    };
    const auto now = values_.find(key);
    if (now != values_.end() && now->second.audience == before.audience) {
      if (now->second.value != before.value)
        add(before.value.patch_to(now->second.value), before.audience);
      continue;
    }
    if (!before.value.is_null()) add({}, before.audience);
    if (now != values_.end()) add(now->second.value, now->second.audience);
  }
  return changes;
}

bool GameValues::apply(const ValueChange& change) {
  const std::optional<Value> patch = decode_value(change.patch);
  if (!patch) return false;
  const Key key{change.owner, change.name};
  const auto found = values_.find(key);
  Stored next = found != values_.end() ? found->second : Stored();
  const std::size_t others = size_ - next.size;
  next.value.merge(*patch);
  const std::size_t size = encode_value(next.value).size();
  next.size = next.value.is_null() ? 0 : size + kMaxValueNameSize;
  if (size > kMaxValueSize || others + next.size > kMaxValuesSize) return false;
  size_ = others + next.size;
  if (next.value.is_null()) {
    values_.erase(key);
  } else {
    values_.insert_or_assign(key, std::move(next));
  }
  return true;
}

std::vector<ValueChange> GameValues::as_changes() const {
  std::vector<ValueChange> changes;
  changes.reserve(values_.size());
  for (const auto& [key, stored] : values_)
    changes.push_back({key.first, key.second, encode_value(stored.value)});
  return changes;
}

}  // namespace switchback
