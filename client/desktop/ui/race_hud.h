// A race over the world: the lights, the racer's position and times, the standings and results.
#pragma once

#include "client/desktop/scene/race_text.h"

namespace switchback::desktop::ui {

void draw_race(const RaceMoment& moment);

}  // namespace switchback::desktop::ui
