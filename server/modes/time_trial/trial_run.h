// One driver in a time trial.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "server/modes/entrants.h"
#include "server/modes/time_trial/lap_attempt.h"
#include "server/modes/trial_lap_store.h"

namespace switchback {

struct Medal {
  std::string_view name;
  std::int64_t percent;  // of the AI's time, at most
  hud::Color color;

  std::int64_t milliseconds(std::int64_t ai_time) const { return ai_time * percent / 100; }
};
inline constexpr std::array kMedals{Medal{"gold", 100, hud::Color::kYellow},
                                    Medal{"silver", 108, hud::Color::kFaint},
                                    Medal{"bronze", 120, hud::Color::kOrange}};

// Its index, or the count of medals for none.
inline std::size_t medal_of(const TrialLap* lap, std::optional<std::int64_t> ai_time) {
  if (lap == nullptr || !ai_time) return kMedals.size();
  std::size_t medal = 0;
  while (medal < kMedals.size() && lap->milliseconds() > kMedals[medal].milliseconds(*ai_time))
    ++medal;
  return medal;
}

struct TrialRun {
  struct Finished {
    std::shared_ptr<const TrialLap> lap;
    TrialBests before;  // what there was to beat
  };

  Entrant entrant;
  VehicleState before;   // its vehicle, ahead of the world's last step
  double start_gap = 0;  // m from where it was placed to the start line
  std::optional<LapAttempt> attempt;
  LapFault fault = LapFault::kNone;  // of its last attempt, until the next or a restart
  std::optional<Finished> last;
  std::optional<Tick> restart_at;           // past the finish of an open course
  std::shared_ptr<const TrialLap> ai_best;  // of an opponent, whose laps are not stored
  bool is_stale = true;                     // whether its HUD cannot wait for its turn
};

}  // namespace switchback
