#include "server/modes/default_course.h"

#include "common/content/level/course_layout.h"
#include "common/level/racetrack.h"
#include "common/platform/log.h"

namespace switchback {

void provide_course(Level& level) {
  if (level.course) return;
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
  std::vector<Problem> problems;
  add_course({.route = longest->name}, level, problems);
  if (problems.empty()) problems = find_problems(level);
  if (!problems.empty()) {
    throw InputError(fmt::format("the level has no [race], and its route \"{}\" makes none: {} {}",
                                 longest->name, problems.front().key, problems.front().reason));
  }
  log::info("the level has no [race], so races follow its route \"{}\", of {:.0f} m", longest->name,
            most);
}

}  // namespace switchback
