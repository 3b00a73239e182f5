// One level in play: its vehicles, its authority and its match. A change of level makes a new one.
#pragma once

#include <memory>
#include <string>

#include "server/authority/authority.h"
#include "server/modes/match.h"
#include "server/ops/vehicle_catalog.h"

namespace switchback {

struct ServerOptions;

struct LevelSelection {
  std::string level;  // a name or a file
  std::string mode;
  bool keeps_course = false;  // the one that an earlier mode needed, whatever this one needs
};

class LevelInstance {
 public:
  // Reads files, and so takes a while. It does not use the transport yet, so any thread may call
  // it. The options and the store outlive this. Throws InputError.
  LevelInstance(Transport& transport, const ServerOptions& options, const LevelSelection& selection,
                TrialLapStore* trial_laps = nullptr);

  // What would load this one again, as it is now.
  const LevelSelection& selection() const { return selection_; }
  // If not, the mode needs a new instance.
  bool can_change_in_place(const std::string& mode) const;
  // Throws InputError, and changes nothing, if the level does not suit the mode.
  void change_mode(const std::string& mode);
  bool has_same_level(const LevelInstance& other) const;

  VehicleCatalog& catalog() { return catalog_; }
  Authority& authority() { return authority_; }
  Match& match() { return match_; }

 private:
  const ServerOptions& options_;
  LevelSelection selection_;
  std::shared_ptr<const Level> level_;
  VehicleCatalog catalog_;
  Authority authority_;
  Match match_;
};

}  // namespace switchback
