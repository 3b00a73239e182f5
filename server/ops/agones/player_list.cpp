#include "server/ops/agones/player_list.h"

#include <algorithm>

#include "common/platform/log.h"

namespace switchback {

// In seconds. A sidecar that restarts forgets the changes that it had yet to store.
constexpr double kListReadInterval = 10;
constexpr double kRetryInterval = 1;
constexpr double kCapacityRetryInterval = 60;  // the sidecar asks Kubernetes about each request

AgonesPlayerList::AgonesPlayerList(SidecarClient& sidecar, std::size_t capacity)
    : sidecar_(sidecar), capacity_(std::min(capacity, kMaxAgonesListSize)) {}

void AgonesPlayerList::update(double now, std::span<const std::uint32_t> players,
                              const std::function<bool()>& in_time) {
  if (now < resume_at_) return;
  try {
    if (now >= read_at_) {
      listed_ = sidecar_.players();
      read_at_ = now + kListReadInterval;
      if (listed_.capacity != capacity_ && now >= request_capacity_at_) request_capacity(now);
    }
    change(players, in_time);
  } catch (const std::runtime_error&) {
    // Nothing tells whether the call had its effect, or why not, but the list itself.
    read_at_ = resume_at_ = now + kRetryInterval;
    throw;
  }
}

// Agones refuses more than the Fleet's own capacity, and in the namespace "default" any change.
void AgonesPlayerList::request_capacity(double now) {
  try {
    sidecar_.set_capacity(capacity_);
  } catch (const std::runtime_error& error) {
    log::warning("Agones' list of players keeps its capacity of {}, though this server has {} ({})",
                 listed_.capacity, capacity_, error.what());
    request_capacity_at_ = now + kCapacityRetryInterval;
  }
  listed_ = sidecar_.players();  // a smaller capacity drops values
}

// One PATCH could carry all the values, but the sidecar then drops any earlier change that it has
// yet to store, and older sidecars ignore the values altogether.
void AgonesPlayerList::change(std::span<const std::uint32_t> players,
                              const std::function<bool()>& in_time) {
  std::set<std::string> wanted;
  const std::size_t count = std::min({players.size(), capacity_, listed_.capacity});
  for (const std::uint32_t player : players.first(count)) {
    wanted.insert(std::to_string(player));
  }
  // Places that the server lacks are filled, or allocation would send players to a full server.
  for (std::size_t place = capacity_; place < std::min(listed_.capacity, kMaxAgonesListSize);) {
    wanted.insert(fmt::format("unavailable-{}", ++place));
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
