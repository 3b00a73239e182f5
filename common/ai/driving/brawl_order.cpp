#include "common/ai/driving/brawl.h"

namespace switchback {

void Driver::brawl() {
  obey({.decide = [brawl = Brawl(seed())](const Situation& now) mutable -> std::optional<Maneuver> {
          const std::optional<Aim> aim = brawl.aim(now);
          if (!aim || now.own.is_wrecked()) return std::nullopt;
          return Maneuver{*aim, brawl.back_off(now, *aim)};
        },
        .attacks = true});
}

}  // namespace switchback
