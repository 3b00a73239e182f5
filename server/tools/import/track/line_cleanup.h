// Cleans a track's measured points into a line that a road can follow.
#pragma once

#include <optional>
#include <vector>

#include <array>
#include "common/level/level.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/track_file.h"

namespace switchback::importer {

// Whether the points are a lap, unless `closed` says. Drops those of a lap that go round again.
bool trim_to_one_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, ImportJob& job);

// The pavement lies `offsets` to the left of the route.
struct Road {
  Route route;
  std::vector<double> offsets;
  std::vector<double> banking;  // degrees

  // Each has a value for every point of the route.
  std::array<std::vector<double>*, 4> values() {
    return {&route.widths, &route.heights, &offsets, &banking};
  }
};

// The same road, with evenly spaced points.
Road resampled(Road road, double spacing);

// Without wiggles much shorter than `distance`.
std::vector<TrackPoint> smoothed(const std::vector<TrackPoint>& points, bool closed,
                                 double distance);

// Points that crowd together are merged, and there are none if all are in one place. A line that
// keeps to one side of its road for long is moved to the middle.
Road road_along(const std::vector<TrackPoint>& points, bool closed);

}  // namespace switchback::importer
