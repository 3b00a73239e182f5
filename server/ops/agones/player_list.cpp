#include "server/ops/agones/player_list.h"

#include <algorithm>

namespace switchback {
namespace {

// In seconds. A sidecar that restarts forgets the changes that it had yet to store.
constexpr double kListReadInterval = 10;
constexpr double kRetryInterval = 1;

}  // namespace

PlayerList::PlayerList(Sidecar& sidecar, std::size_t capacity)
    : sidecar_(sidecar), capacity_(std::min(capacity, kMaxAgonesListSize)) {}

void PlayerList::update(double now, std::span<const std::uint32_t> players,
                        const std::function<bool()>& in_time) {
  if (now < resume_at_) return;
  try {
    if (now >= read_at_) {
      listed_ = sidecar_.players();
      read_at_ = now + kListReadInterval;
    }
    change(players, in_time);
  } catch (const std::runtime_error&) {
    // Nothing tells whether the call had its effect, or why not, but the list itself.
    read_at_ = resume_at_ = now + kRetryInterval;
    throw;
  }
}

// One PATCH could carry all the values, but the sidecar then drops any earlier change that it has
// yet to store, and older sidecars ignore the values altogether.
void PlayerList::change(std::span<const std::uint32_t> players,
                        const std::function<bool()>& in_time) {
  std::set<std::string> wanted;
  for (const std::uint32_t player : players.first(std::min(players.size(), capacity_))) {
    wanted.insert(std::to_string(player));
  }
  if (listed_.capacity != capacity_) {
    sidecar_.set_capacity(capacity_);
    listed_.capacity = capacity_;
  }
  // Those who left go first, since a full list takes nobody.
  for (auto value = listed_.values.begin(); value != listed_.values.end() && in_time();) {
    if (wanted.contains(*value)) {
      ++value;
    } else {
      sidecar_.remove_player(*value);
      value = listed_.values.erase(value);
    }
  }
  for (const std::string& value : wanted) {
    if (listed_.values.contains(value) || !in_time()) continue;
    sidecar_.add_player(value);
    listed_.values.insert(value);
  }
}

}  // namespace switchback
