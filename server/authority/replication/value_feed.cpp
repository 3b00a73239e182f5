#include "server/authority/replication/value_feed.h"

#include <utility>

#include "proto/values/value_coding.h"

namespace switchback {
namespace {

// A message that has reached this takes no more changes.
constexpr std::size_t kFullMessageSize = 16 << 10;

bool is_sent(ValueOwner owner, Audience audience, std::uint32_t player, VehicleId subject) {
  if (audience != Audience::kOwner) return audience == Audience::kEveryone;
  return owner == kOfWorld || owner == of_player(player) || owner == of_vehicle(subject);
}

}  // namespace

std::vector<ValueChanges> value_messages(const GameValues& values,
                                         std::span<const GameValues::Addressed> changes,
                                         std::uint32_t player, VehicleId subject,
                                         std::optional<VehicleId> last_subject) {
  std::vector<ValueChanges> messages;
  std::size_t size = kFullMessageSize;
  const auto add = [&](ValueChange change) {
    if (size >= kFullMessageSize || messages.back().changes.size() == ValueChanges::kMaxChanges) {
      messages.emplace_back();
      size = 0;
    }
    size += change.name.size() + change.patch.size();
    messages.back().changes.push_back(std::move(change));
  };
  const auto add_whole = [&](const GameValues::Entry& entry, const Value& value) {
    add({entry.owner, std::string(entry.name), encode_value(value)});
  };

  if (!last_subject) {
    for (const ValueScope scope :
         {ValueScope::kCatalog, ValueScope::kWorld, ValueScope::kPlayer, ValueScope::kVehicle}) {
      for (const GameValues::Entry& entry : values.list(scope))
        if (is_sent(entry.owner, entry.audience, player, subject)) add_whole(entry, entry.value);
    }
    return messages;
  }
  for (const auto& [change, audience] : changes)
    if (is_sent(change.owner, audience, player, *last_subject)) add(change);
  if (subject == *last_subject) return messages;
  for (const GameValues::Entry& entry : values.list(of_vehicle(*last_subject)))
    if (entry.audience == Audience::kOwner) add_whole(entry, {});
  for (const GameValues::Entry& entry : values.list(of_vehicle(subject)))
    if (entry.audience == Audience::kOwner) add_whole(entry, entry.value);
  return messages;
}

}  // namespace switchback
