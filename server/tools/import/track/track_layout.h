// Lays a track's points out as a road on a level's map.
#pragma once

#include "server/tools/import/track/line_cleanup.h"
#include "server/tools/import/track/track_options.h"

namespace switchback::importer {

// Lengths are in meters.
struct TrackLayout {
  Road road;
  double length = 0;  // of a lap, or from start to finish
  double lead_in = 0;
  Vec2 origin;  // in the track's own coordinates
  Vec2 terrain_size;
};

// The track must be in meters, with no NaN.
TrackLayout lay_out_track(const TrackOptions& options, TrackFile track, ImportJob& job);

}  // namespace switchback::importer
