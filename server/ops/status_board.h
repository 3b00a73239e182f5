// What a running server says of itself to status queries.
#pragma once

#include <cstdint>
#include <map>

#include "common/core/tick.h"
#include "common/net/query/status.h"

namespace switchback {

class Authority;
class Opponents;
struct ServerOptions;

class StatusBoard {
 public:
  // The authority and the opponents outlive this.
  StatusBoard(const ServerOptions& options, const Authority& authority, const Opponents& opponents);

  // After every tick.
  void note_arrivals();
  ServerStatus status() const;

 private:
  const Authority& authority_;
  const Opponents& opponents_;
  ServerInfo info_;
  Tick began_;
  std::map<std::uint32_t, Tick> joined_;  // by player
};

}  // namespace switchback
