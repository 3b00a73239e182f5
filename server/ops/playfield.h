// One level in play: its vehicles, its authority and its match. A change of level makes a new one.
#pragma once

#include <memory>
#include <string>

#include "server/authority/authority.h"
#include "server/modes/match.h"
#include "server/ops/garage.h"

namespace switchback {

struct ServerOptions;

struct PlayfieldPlan {
  std::string level;  // a name or a file
  ModeName mode = ModeName::kFree;
  bool keeps_course = false;  // the one that it was given for races, whatever the mode
};

class Playfield {
 public:
  // Reads files, and so takes a while. It does not use the transport yet, so any thread may call
  // it. The options outlive this. Throws InputError.
  Playfield(Transport& transport, const ServerOptions& options, const PlayfieldPlan& plan);

  // What would load this one again, as it is now.
  const PlayfieldPlan& plan() const { return plan_; }
  // If not, the mode needs a new playfield.
  bool can_change_in_place(ModeName mode) const;
  // In place. Throws InputError, and changes nothing, if the level does not suit the mode.
  void change_mode(ModeName mode);
  bool has_same_level(const Playfield& other) const;

  Garage& garage() { return garage_; }
  Authority& authority() { return authority_; }
  Match& match() { return match_; }

 private:
  const ServerOptions& options_;
  PlayfieldPlan plan_;
  std::shared_ptr<const Level> level_;
  Garage garage_;
  Authority authority_;
  Match match_;
};

}  // namespace switchback
