// All that runs above an authority: a mode, and the AI.
#pragma once

#include <memory>

#include "server/modes/chauffeurs.h"
#include "server/modes/match_record.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode.h"
#include "server/modes/opponents.h"
#include "server/modes/traffic/traffic_flow.h"
#include "server/modes/valet.h"

namespace switchback {

// Gives a level what the mode needs, before an authority takes it. Throws InputError if it cannot.
void prepare_level(Level& level, const MatchSettings& settings);

class Match {
 public:
  // The authority outlives this, and its level has been prepared. Nothing changes until `update`.
  Match(Authority& authority, const MatchSettings& settings);
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match();

  // Once between each two ticks of the authority.
  void update();
  // Ends the mode and begins another. Throws InputError, and changes nothing, if the level or the
  // vehicles do not suit that one.
  void change_mode(ModeName mode);
  // Completes the record.
  void end() { mode_->end(); }

  const MatchRecord& record() const { return record_; }
  const Mode& mode() const { return *mode_; }
  Chauffeurs& chauffeurs() { return chauffeurs_; }
  const Opponents& opponents() const { return opponents_; }

 private:
  std::unique_ptr<Mode> make_mode(ModeName mode);
  void repair_the_reset();
  void untie_contestants();
  std::optional<double> intended_heading(VehicleId vehicle);
  Sketch sketch(const Vec3& eye);

  Authority& authority_;
  MatchSettings settings_;
  MatchRecord record_;
  Chauffeurs chauffeurs_;
  Opponents opponents_;
  Valet valet_;
  TrafficFlow traffic_;
  std::unique_ptr<Mode> mode_;
};

}  // namespace switchback
