// Tells a lap from a track that runs from point to point, and takes one lap from a log of several.
#pragma once

#include <optional>
#include <vector>

#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/track_file.h"

namespace switchback::importer {

// Whether the points are a lap, unless `closed` says. Drops those that are no part of one lap.
bool trim_to_one_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, ImportJob& job);

}  // namespace switchback::importer
