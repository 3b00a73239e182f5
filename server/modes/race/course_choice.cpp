#include "server/modes/race/course_choice.h"

#include "common/core/log.h"
#include "common/level/course_layout.h"

namespace switchback {

void provide_course(Level& level) {
  if (level.race) return;
  const Route* longest = nullptr;
  double most = 0;
  for (const Route& route : level.routes) {
    const double meters = route.closed ? Racetrack(route).length() : 0;
    if (meters <= most) continue;
    longest = &route;
    most = meters;
  }
  if (longest == nullptr) {
    throw InputError(fmt::format(
        "the level \"{}\" has no [race] and no closed [[route]] to race on; \"circuit\" has one",
        level.name));
  }
  level.race = lay_out_course(*longest);
  log::info("the level has no [race], so races follow its route \"{}\", of {:.0f} m", longest->name,
            most);
}

}  // namespace switchback
