// A track's heights and banking. The road must have evenly spaced points.
#pragma once

#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/line_cleanup.h"

namespace switchback::importer {

// A height or a banking that is missing lies between its neighbors. If all are missing, or
// `unwanted`, they are 0.
void fill_missing_heights(std::vector<TrackPoint>& points, bool unwanted);

// Only as far as it takes to keep a fast car on the ground, so that surveyed heights stay as they
// are. Refuses a road that is then still too steep.
void smooth_heights(Road& road, ImportJob& job);

// Files disagree on the sign of banking, so it takes the one that leans into the bends.
void lean_into_bends(Road& road, ImportJob& job);

}  // namespace switchback::importer
