// A race over the world: the lights, the racer's position and times, the standings and results.
#pragma once

#include "client/desktop/hud/race_text.h"

namespace switchback::desktop::ui {

void draw_race(const RaceMoment& moment);
void draw_banner(const Banner& banner);
// At this many seconds from the start. Returns whether they are still on show.
bool draw_start_lights(double time);

}  // namespace switchback::desktop::ui
