// Reads a track's center line from a table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/core/vec.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/track/columns.h"

namespace switchback::importer {

// In meters.
struct TrackPoint {
  Vec2 at;
  double right = 0;  // to the road's edges
  double left = 0;
};

struct TrackFile {
  std::vector<TrackPoint> points;
  Columns columns;
  bool has_widths = false;
  std::optional<Vec2> origin_deg;  // the longitude and latitude of 0, 0, if it was in degrees
};

// `header` stands in for the file's own.
TrackFile read_track(ImportJob& job, const std::optional<std::string>& header);

}  // namespace switchback::importer
