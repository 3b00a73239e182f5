// The replay viewer's controls: a timeline, buttons and the list of vehicles.
#pragma once

#include "client/desktop/replay/replay_session.h"

namespace switchback::desktop {

class ReplayBar {
 public:
  // Whether the window is wide enough for the instruments to fit on its right.
  static bool leaves_room();
  // Along the bottom of the window. Returns whether a vehicle was picked from the list.
  bool draw(ReplaySession& replay);

 private:
  void draw_timeline(ReplaySession& replay);

  bool resumes_ = false;  // it was playing when the timeline was grabbed
};

}  // namespace switchback::desktop
