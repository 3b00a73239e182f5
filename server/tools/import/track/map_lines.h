// The lines in a GeoJSON, GPX or KML file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/vec.h"

namespace switchback::importer {

struct MapLine {
  std::string name;
  std::vector<Vec3> points;  // longitude, latitude, and the height or NaN
  std::optional<double> width;
  bool is_area = false;     // the edge of a polygon
  bool is_raceway = false;  // by its tag in OpenStreetMap
};

struct MapLines {
  std::vector<MapLine> lines;
  MapLine waypoints;             // its single points, in order
  bool is_web_mercator = false;  // in place of degrees
};

// Both take UTF-8, and throw InputError with the reason.
MapLines read_geojson(std::string_view text);
MapLines read_gpx_or_kml(std::string_view text);

}  // namespace switchback::importer
