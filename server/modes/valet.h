// Brings an empty vehicle to its player, when it is called or when the player strays.
#pragma once

#include <memory>
#include <vector>

#include "server/modes/match_settings.h"

namespace switchback {

class Atlas;
class Authority;
class Mode;
struct DriverAtWork;

class Valet {
 public:
  // The authority outlives this.
  Valet(Authority& authority, std::shared_ptr<const Atlas> atlas, const ValetSettings& settings);
  Valet(const Valet&) = delete;
  Valet& operator=(const Valet&) = delete;
  ~Valet();

  // Before each tick. It leaves alone the vehicles that the mode claims.
  void update(const Mode& mode);
  void list(std::vector<DriverAtWork>& drivers) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace switchback
