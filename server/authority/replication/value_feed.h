// Keeps each client's copy of the game values up to date, with those that it is meant to see.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "proto/values/game_values.h"

namespace switchback {

class ValueFeed {
 public:
  // What one connection has been sent. A new one starts with a new one of these.
  struct Cursor {
    std::optional<VehicleId> subject;  // nothing until it has had all the values once
  };

  GameValues& values() { return values_; }
  const GameValues& values() const { return values_; }

  // Once a tick, before `messages_for`: takes what has changed since the last call.
  void collect();
  // All of that, for a recording.
  std::span<const GameValues::Addressed> changes() const { return changes_; }
  // Once a tick for each client. Its subject is the vehicle that it sits in or watches, if any.
  std::vector<ValueChanges> messages_for(Cursor& cursor, std::uint32_t player,
                                         VehicleId subject) const;

 private:
  GameValues values_;
  std::vector<GameValues::Addressed> changes_;
};

}  // namespace switchback
