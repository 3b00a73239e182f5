// Keeps the status of the recent servers fresh while they are on show.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "client/desktop/menu/address_lookup.h"
#include "client/desktop/settings/settings.h"
#include "common/net/query/status_query.h"

namespace switchback::desktop {

class StatusPoller {
 public:
  static constexpr double kRefreshPeriod = 3;  // s

  // Call it often. `now` is in seconds.
  void poll(std::span<const RecentServer> servers, double now);
  // A host that cannot be found counts as timed out.
  const QueryResult& status_of(const std::string& address) const;

 private:
  struct Entry {
    explicit Entry(const std::string& address) : lookup(address) {}

    AddressLookup lookup;
    std::optional<double> asked_at;
    QueryResult result;
  };

  std::optional<StatusQuery> query_;
  std::map<std::string, Entry> entries_;
  QueryResult unasked_;
};

}  // namespace switchback::desktop
