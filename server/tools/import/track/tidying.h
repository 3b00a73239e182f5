// From a track's points as they were measured to a line that a road can follow.
#pragma once

#include <optional>
#include <vector>

#include "common/level/level.h"
#include "server/tools/import/frame/job.h"
#include "server/tools/import/track/track_file.h"

namespace switchback::importer {

// Whether the points are a lap, unless `closed` says. Drops those of a lap that go round again.
bool trim_to_one_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, Job& job);

// Halfway between the road's edges, with points that crowd together merged. It has no points if
// they are all in one place.
Route middle_of(const std::vector<TrackPoint>& points, bool closed);

// Without wiggles much shorter than `distance`.
Route smoothed(const Route& route, double distance);

}  // namespace switchback::importer
