// Keeps every client's standings the same, by sending what has changed.
#pragma once

#include <map>
#include <span>

#include "proto/messages/race.h"

namespace switchback {

class Authority;

class StandingsFeed {
 public:
  explicit StandingsFeed(Authority& authority) : authority_(authority) {}

  // After each tick, and before `publish`: tells those who have just joined what the others know.
  void greet_arrivals();
  void publish(const RaceStatus& status, std::span<const Standing> standings);
  const RaceStatus& published() const { return status_; }

 private:
  Authority& authority_;
  RaceStatus status_;
  std::map<VehicleId, Standing> lines_;
};

}  // namespace switchback
