// The phases of a mode that is played in rounds: waiting, countdown, running and results.
#pragma once

#include <optional>

#include "server/modes/mode.h"

namespace switchback {

// In seconds. A mode gives its own, and `MatchSettings::options` may change them.
struct RoundTimes {
  double countdown = 5;
  std::optional<double> limit;
  double results = 10;

  void serialize(auto& ar) {
    constexpr Rule kSeconds = within(0, 1e7);
    ar(field("countdown_s", countdown, kSeconds), field("limit_s", limit, kSeconds),
       field("results_s", results, kSeconds));
  }
};

class Rounds {
 public:
  Rounds(const ModeContext& context, const RoundTimes& times);

  // Whether it is waiting, or the results have been shown for their time.
  bool can_begin() const;
  // Once a tick. Ends the countdown when it is time, and returns whether the round ran in the last
  // step.
  bool advance();

  // Starts the next round's countdown.
  void begin();
  void set_time_limit(std::optional<double> seconds);
  void show_results();
  void wait();

  const RoundStatus& status() const { return status_; }
  RoundPhase phase() const { return status_.phase; }
  bool is_under_way() const {
    return phase() == RoundPhase::kCountdown || phase() == RoundPhase::kRunning;
  }
  bool is_out_of_time() const { return status_.end != 0 && context_.world.tick() >= status_.end; }
  // From the start signal, and so negative in the countdown.
  double seconds() const;
  // A card's title line: the text, given the round's number, and the time that is left to play.
  hud::CardLine title(const std::string& key) const;
  // Last in each tick. Once in a period, and after each change of phase, it sets the game value
  // "round" and returns true, and the mode then brings its HUD up to date.
  bool publish_if_due(double period);

 private:
  void renumber_for_first_player();
  void enter(RoundPhase phase, Tick end);

  const ModeContext& context_;
  RoundTimes times_;
  RoundStatus status_;
  Tick next_showing_ = 0;
  bool has_had_player_ = false;
};

}  // namespace switchback
