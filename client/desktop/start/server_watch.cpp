#include "client/desktop/start/server_watch.h"

#include "common/core/log.h"

namespace switchback::desktop {

void ServerWatch::poll(std::span<const RecentServer> servers, double now) {
  if (!query_) query_.emplace();
  query_->poll(now);
  for (const RecentServer& server : servers) {
    Watched& watched = watched_.try_emplace(server.address, server.address).first->second;
    if (!watched.lookup.done()) continue;
    const std::optional<Address> address = watched.lookup.address();
    const bool due = !watched.asked_at || now - *watched.asked_at >= kRefreshPeriod;
    if (due) watched.asked_at = now;
    if (!address) {
      watched.result.state = QueryResult::State::kTimedOut;
      if (due) watched.lookup = AddressLookup(server.address);
      continue;
    }
    if (due) query_->ask(*address, now);
    const QueryResult* latest = query_->find(*address);
    if (latest == nullptr) continue;
    if (latest->state == QueryResult::State::kAnswered && latest->state != watched.result.state) {
      const ServerInfo& info = latest->status.info;
      log::info("{} answers: {} on {}, with {} of {} players", server.address, info.name,
                info.level, info.players, info.max_players);
    }
    watched.result = *latest;
  }
}

const QueryResult& ServerWatch::status_of(const std::string& address) const {
  const auto found = watched_.find(address);
  return found == watched_.end() ? unasked_ : found->second.result;
}

}  // namespace switchback::desktop
