// Reads GeoJSON (RFC 7946), through nlohmann's JSON library.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "server/tools/import/track/map_lines.h"

namespace switchback::importer {
namespace {

using Json = nlohmann::json;

// Null if there is none.
const Json& json_member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

Vec3 position_from(const Json& numbers) {
  if (!numbers.is_array() || numbers.size() < 2 || !numbers[0].is_number() ||
      !numbers[1].is_number())
    throw InputError("has a position that is not a list of two or three numbers");
  const bool has_height = numbers.size() > 2 && numbers[2].is_number();
  return {numbers[0], numbers[1],
          has_height ? numbers[2].get<double>() : std::numeric_limits<double>::quiet_NaN()};
}

MapLine line_with(const Json& properties) {
  constexpr std::size_t kMaxNameBytes = 200;  // any number of lines may share it
  MapLine line;
  for (const auto& item : properties.items()) {
    const std::string key = lower_case(item.key());
    const Json& value = item.value();
    if (key == "name" && value.is_string())
      line.name = value.get<std::string>().substr(0, kMaxNameBytes);
    if (key == "highway") line.is_raceway = value == "raceway";
    // OpenStreetMap's tags are text.
    const Json number = key == "width" && value.is_string()
                            ? Json::parse(value.get<std::string>(), nullptr, false)
                            : Json();
    if (key == "width" && (value.is_number() || number.is_number()))
      line.width = (value.is_number() ? value : number).get<double>();
  }
  return line;
}

void add_geometry(const Json& object, const MapLine& blank, int depth, MapLines& found) {
  constexpr int kMaxDepth = 8;
  if (depth > kMaxDepth) throw InputError("has collections that are nested too deep");
  const Json& type = json_member(object, "type");
  const Json& coordinates = json_member(object, "coordinates");
  const auto add_line = [&](const Json& positions) {
    if (positions.empty()) return;
    MapLine& line = found.lines.emplace_back(blank);
    for (const Json& position : positions) line.points.push_back(position_from(position));
  };
  const auto add_outer_ring = [&](const Json& rings) {
    if (rings.empty() || rings.front().empty()) return;
    add_line(rings.front());
    found.lines.back().is_area = true;
  };
  if (type == "Feature") {
    add_geometry(json_member(object, "geometry"), line_with(json_member(object, "properties")),
                 depth + 1, found);
  } else if (type == "FeatureCollection" || type == "GeometryCollection") {
    for (const Json& each :
         json_member(object, type == "FeatureCollection" ? "features" : "geometries"))
      add_geometry(each, blank, depth + 1, found);
  } else if (type == "LineString") {
    add_line(coordinates);
  } else if (type == "MultiLineString") {
    std::ranges::for_each(coordinates, add_line);
  } else if (type == "Polygon") {
    add_outer_ring(coordinates);
  } else if (type == "MultiPolygon") {
    std::ranges::for_each(coordinates, add_outer_ring);
  } else if (type == "Point") {
    found.waypoints.points.push_back(position_from(coordinates));
  } else if (type == "MultiPoint") {
    for (const Json& position : coordinates)
      found.waypoints.points.push_back(position_from(position));
  }
}

}  // namespace

MapLines read_geojson(std::string_view text) {
  Json root;
  try {
    root = Json::parse(text, nullptr, true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte - 1);
    throw InputError(
        fmt::format("is not valid JSON, at line {}", 1 + std::ranges::count(before, '\n')));
  } catch (const Json::out_of_range&) {
    throw InputError("has a number that is too large");
  }
  const Json& type = json_member(root, "type");
  if (!type.is_string() || type == "Topology")
    throw InputError(
        "is JSON, but not GeoJSON; export the track's line as GeoJSON, GPX, KML or CSV");
  MapLines found;
  add_geometry(root, {}, 0, found);
  // Older files name a coordinate system. Only this one is far from true to scale.
  const Json& system = json_member(json_member(json_member(root, "crs"), "properties"), "name");
  found.is_web_mercator = system.is_string() && system.get<std::string>().ends_with(":3857");
  return found;
}

}  // namespace switchback::importer
