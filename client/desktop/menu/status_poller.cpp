#include "client/desktop/menu/status_poller.h"

namespace switchback::desktop {

void StatusPoller::poll(std::span<const RecentServer> servers, double now) {
  if (!query_) query_.emplace();
  query_->poll(now);
  for (const RecentServer& server : servers) {
    Entry& entry = entries_.try_emplace(server.address, server.address).first->second;
    if (!entry.lookup.done()) continue;
    const std::optional<Address> address = entry.lookup.address();
    const bool due = !entry.asked_at || now - *entry.asked_at >= kRefreshPeriod;
    if (due) entry.asked_at = now;
    if (!address) {
      entry.result.state = QueryResult::State::kTimedOut;
      if (due) entry.lookup = AddressLookup(server.address);
      continue;
    }
    if (due) query_->ask(*address, now);
    const QueryResult* latest = query_->find(*address);
    if (latest != nullptr) entry.result = *latest;
  }
}

const QueryResult& StatusPoller::status_of(const std::string& address) const {
  const auto found = entries_.find(address);
  return found == entries_.end() ? unasked_ : found->second.result;
}

}  // namespace switchback::desktop
