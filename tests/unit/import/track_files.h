// A track as each of the formats that people have it in.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback::importer {

using TrackPath = std::vector<Vec3>;

inline TrackPath path_around(int count, const std::function<Vec3(double angle)>& point_at) {
  TrackPath path;
  for (int i = 0; i < count; ++i) path.push_back(point_at(2 * kPi * i / count));
  return path;
}

// It crosses itself at the origin, at a height of 96 m and then of 104 m.
inline TrackPath hilly_eight(double size = 300) {
  return path_around(static_cast<int>(size), [&](double angle) {
    return Vec3{size * std::cos(angle), -0.42 * size * std::sin(2 * angle),
                100 - 4 * std::sin(angle) + 5 * std::cos(3 * angle)};
  });
}

// The origin is at 6.5° east and 45.5° north, where a degree is 78,158 by 111,142 m.
inline std::string in_degrees(const TrackPath& path, const char* pattern,
                              const char* separator = "") {
  std::string text;
  for (const Vec3& at : path) {
    text += (text.empty() ? "" : separator) +
            fmt::format(fmt::runtime(pattern), 6.5 + at.x / 78158, 45.5 + at.y / 111142, at.z);
  }
  return text;
}

inline std::string as_csv(const TrackPath& path) {
  std::string text = "x_m,y_m,z_m\n";
  for (const Vec3& at : path) text += fmt::format("{:.3f},{:.3f},{:.3f}\n", at.x, at.y, at.z);
  return text;
}

inline std::string geojson_line(const TrackPath& path, const std::string& properties = "") {
  return fmt::format(
      R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": [{}]}}}})",
      properties, in_degrees(path, "[{:.8f}, {:.8f}, {:.3f}]", ", "));
}

inline std::string as_gpx(const TrackPath& path) {
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><wpt lon="7" lat="46"/>
<trk><name>Lap</name><trkseg>{}</trkseg></trk></gpx>)",
      in_degrees(path, R"(<trkpt lon="{:.8f}" lat="{:.8f}"><ele>{:.3f}</ele></trkpt>)", "\n"));
}

inline std::string as_kml(const TrackPath& path) {
  return fmt::format(R"(<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder><Placemark>
<LineString><altitudeMode>absolute</altitudeMode><coordinates>
{}
</coordinates></LineString></Placemark></Folder></Document></kml>)",
                     in_degrees(path, "{:.8f},{:.8f},{:.3f}", " "));
}

}  // namespace switchback::importer
