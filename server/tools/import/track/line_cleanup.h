// Cleans a track's measured points into a line that a road can follow.
#pragma once

#include <array>
#include <vector>

#include "common/level/level.h"
#include "server/tools/import/track/track_file.h"

namespace switchback::importer {

Route route_of(const std::vector<TrackPoint>& points, bool closed);

// A GPS wanders while its car stands still. Each such tangle becomes one point.
void merge_stops(std::vector<TrackPoint>& points);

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
