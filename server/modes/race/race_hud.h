// Shows a race to clients, as game values. It sets a racer's only when they have changed.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "server/modes/race/race_values.h"
#include "server/modes/rounds.h"

namespace switchback {

class RaceHud {
 public:
  // The world's level has a course.
  RaceHud(const ModeContext& context, int laps);

  void show(const Rounds& rounds, std::span<const Standing> standings);

 private:
  // All that a racer's values depend on.
  struct Shown {
    Standing line;
    RoundPhase phase;
    Tick start;
    std::size_t racers;
    std::string_view banner;

    bool operator==(const Shown&) const = default;
  };

  void show_world(const RoundStatus& round);
  void show_players(const RoundStatus& round);
  void show_racer(const Shown& shown);
  void show_gates(const Standing& line);
  std::string_view banner_key(const Rounds& rounds, const Standing& line) const;
  hud::Text standing_text(const Shown& shown) const;
  hud::Card card_of(const Shown& shown) const;

  const ModeContext& context_;
  GameValues& values_;
  int laps_;
  std::map<VehicleId, Shown> shown_;
};

}  // namespace switchback
