// What the instruments say of a race.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/desktop/text/catalog.h"
#include "client/replica/race_view.h"

namespace switchback::desktop {

// A race as one frame sees it.
struct RaceMoment {
  const RaceView& race;
  const Standing* followed = nullptr;  // whom the camera follows, if that is a racer
  bool driving = false;                // the player has a driver's seat
  double time = 0;                     // s from the start signal
  double time_left = 0;                // s to the status's end
};

// As in 1:07.250. The milliseconds are left out of one that is still running.
std::string clock_text(double seconds, bool running = false);
// What follows a name in the standings: a lap, a time or a gap.
std::string standing_text(const Catalog& catalog, const RaceView& race, const Standing& line);
// At most `count` lines: the podium, and those around the subject.
std::vector<const Standing*> lines_to_show(const RaceMoment& moment, std::size_t count);

struct Banner {
  std::string text;  // empty when there is nothing to say
  bool alarm = false;
};
Banner banner_of(const Catalog& catalog, const RaceMoment& moment, std::string_view reset_key);

}  // namespace switchback::desktop
