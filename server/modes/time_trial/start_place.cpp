#include "server/modes/time_trial/start_place.h"

#include <algorithm>

#include "common/vehicle/vehicle_params.h"

namespace switchback {

Placement trial_start(const World& world, const Racetrack& track, ModelId model) {
  constexpr double kRunUp = 150;      // m
  constexpr double kStandingGap = 6;  // m
  const std::vector<SpawnPoint>& grid = world.level().course->grid;
  auto place = std::ranges::find(grid, kind_name(world.params(model)), &SpawnPoint::kind);
  if (place == grid.end() && !track.closed())
    place = std::ranges::find(grid, std::string(), &SpawnPoint::kind);
  const Gate& line = track.gates().front();
  if (place != grid.end() && dot(place->at - line.at, line.direction) < 0)
    return {place->at, wrap_angle(radians(place->heading_deg))};
  const TrackPoint point =
      track.point_at(track.closed() ? -std::min(kRunUp, track.length() / 4) : -kStandingGap);
  return {point.beside(0), point.heading()};
}

}  // namespace switchback
