// Reads a track's center line from a table, or from a file of lines on a map.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/vec.h"
#include "server/tools/import/job/import_job.h"

namespace switchback::importer {

// In meters.
struct TrackPoint {
  Vec2 at;
  double right = 0;  // to the road's edges
  double left = 0;
  // As they are read, these two are NaN where the file has none.
  double height = 0;
  double banking = 0;  // degrees
};
inline constexpr std::array kTrackValues{&TrackPoint::right, &TrackPoint::left, &TrackPoint::height,
                                         &TrackPoint::banking};

struct TrackFile {
  std::vector<TrackPoint> points;
  bool in_degrees = false;  // its places are longitudes and latitudes
  bool has_widths = false;
  std::string advice_for_degrees;  // for a table whose places may be in degrees after all
};

// `header` stands in for the file's own.
TrackFile read_csv_track(std::string_view bytes, const std::optional<std::string>& header,
                         ImportJob& job);

// Whether the bytes start as JSON or XML does.
bool is_map_file(std::string_view bytes);
// From GeoJSON, GPX or KML. `name` picks among its lines.
TrackFile read_map_track(std::string_view bytes, const std::optional<std::string>& name,
                         ImportJob& job);

}  // namespace switchback::importer
