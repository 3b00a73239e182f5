// Builds the answer to a status query: the server's description, and who has played for how long.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "common/core/tick.h"
#include "common/net/query/status.h"

namespace switchback {

class Authority;
class Opponents;
struct ServerOptions;

class StatusProvider {
 public:
  // The authority and the opponents outlive this.
  StatusProvider(const ServerOptions& options, const Authority& authority,
                 const Opponents& opponents);

  // After every tick.
  void record_arrivals();
  ServerStatus status(std::string_view mode) const;

 private:
  const Authority& authority_;
  const Opponents& opponents_;
  ServerInfo info_;
  Tick start_tick_;
  std::map<std::uint32_t, Tick> join_ticks_;  // by player
};

}  // namespace switchback
