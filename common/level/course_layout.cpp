#include "common/level/course_layout.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr std::size_t kGridPlaces = 16;
constexpr double kFewestStretches = 8;
constexpr double kMostStretches = 1000;

// In meters.
constexpr double kNarrowestForTwo = 6;  // of a road
constexpr double kWidestStagger = 3;    // from the middle
constexpr double kCheckpointSpacing = 80;
constexpr double kRunOff = 10;  // by which a checkpoint reaches past each edge of the road

}  // namespace

SpawnPoint grid_place(const Racetrack& track, double station, std::size_t place) {
  const TrackPoint point = track.point_at(station - kGridStep * static_cast<double>(place + 1));
  const double side =
      point.width < kNarrowestForTwo ? 0 : std::min(point.width / 4, kWidestStagger);
  return {point.beside(place % 2 == 0 ? side : -side), degrees(point.heading())};
}

Course lay_out_course(const Route& route) {
  const Racetrack track(route);
  const double start =
      route.closed ? 0 : std::min(kGridStep * (kGridPlaces + 1), track.length() / 4);
  // A driver stops at the end of an open route, so the finish is short of it.
  const double end = track.length() - (route.closed ? 0 : std::min(kRunOff, track.length() / 4));
  const double stretches =
      std::clamp(std::round((end - start) / kCheckpointSpacing), kFewestStretches, kMostStretches);

  Course course{.route = route.name};
  if (!route.closed) course.laps = 1;
  for (int i = 0; i < stretches + (route.closed ? 0 : 1); ++i) {
    const TrackPoint point = track.point_at(mix(start, end, i / stretches));
    course.checkpoints.push_back(
        {point.at, degrees(point.heading()), std::min(point.width + 2 * kRunOff, 1000.0)});
  }
  for (std::size_t place = 0; place < kGridPlaces; ++place) {
    const bool on_route = route.closed || kGridStep * static_cast<double>(place + 1) <= start;
    if (on_route) course.grid.push_back(grid_place(track, start, place));
  }
  if (course.grid.empty()) {
    course.grid.push_back({route.points.front(), degrees(track.point_at(0).heading())});
  }
  return course;
}

}  // namespace switchback
