// Reads GPX 1.0 and 1.1, and KML 2.2, through pugixml.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <pugixml.hpp>
#include <utility>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "server/tools/import/track/map_lines.h"

namespace switchback::importer {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,";
constexpr double kNoHeight = std::numeric_limits<double>::quiet_NaN();

// Without its namespace's prefix.
std::string_view tag_of(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

pugi::xml_node child_of(const pugi::xml_node& node, std::string_view tag) {
  return node.find_child([&](const pugi::xml_node& child) { return tag_of(child) == tag; });
}

// Takes the next word off the text.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kSeparators));
  text.remove_prefix(word.size());
  return word;
}

double number_from(std::string_view word, const char* noun) {
  try {
    return parse_number(word, -1e9, 1e9);
  } catch (const InputError& error) {
    throw InputError(fmt::format("a {}: {}", noun, error.what()));
  }
}

Vec3 point_from(std::string_view longitude, std::string_view latitude, std::string_view height) {
  return {number_from(longitude, "longitude"), number_from(latitude, "latitude"),
          height.empty() ? kNoHeight : number_from(height, "height")};
}

// Commas part the numbers of a point, and spaces alone part the points.
void add_kml_points(std::string_view text, MapLine& line) {
  const auto goes_on = [&] {
    return text.substr(0, text.find_first_not_of(kSeparators)).find(',') != std::string_view::npos;
  };
  for (std::string_view longitude = take_word(text); !longitude.empty();
       longitude = take_word(text)) {
    if (!goes_on())
      throw InputError("a point needs a comma between its longitude and its latitude");
    const std::string_view latitude = take_word(text);
    line.points.push_back(point_from(longitude, latitude, goes_on() ? take_word(text) : ""));
  }
}

Vec3 gpx_point(const pugi::xml_node& node) {
  std::string_view height = child_of(node, "ele").child_value();
  return point_from(trimmed(node.attribute("lon").value()), trimmed(node.attribute("lat").value()),
                    take_word(height));
}

class LineCollector final : public pugi::xml_tree_walker {
 public:
  MapLines found;
  std::ptrdiff_t offset = 0;  // of the element that it is reading

  // Elements come in the order of the file, so a point belongs to the line that began last.
  bool for_each(pugi::xml_node& node) override {
    offset = node.offset_debug();
    const std::string_view tag = tag_of(node);
    const std::string_view parent = tag_of(node.parent());
    if (tag == "Placemark" || tag == "trk" || tag == "rte") name_ = name_of(node);
    if (tag == "trk" || tag == "rte" || tag == "Track") found.lines.push_back({name_});
    if (tag == "wpt") {
      found.waypoints.points.push_back(gpx_point(node));
    } else if ((tag == "trkpt" || tag == "rtept") && !found.lines.empty()) {
      found.lines.back().points.push_back(gpx_point(node));
    } else if (tag == "coord" && parent == "Track") {
      std::string_view text = node.child_value();
      const std::string_view longitude = take_word(text);
      const std::string_view latitude = take_word(text);
      if (!longitude.empty())
        found.lines.back().points.push_back(point_from(longitude, latitude, take_word(text)));
    } else if (tag == "Point") {
      add_kml_points(child_of(node, "coordinates").child_value(), found.waypoints);
    } else if (tag == "LineString" || (tag == "LinearRing" && parent != "innerBoundaryIs")) {
      add_kml_line(node);
    }
    return true;
  }

 private:
  static std::string name_of(const pugi::xml_node& node) {
    constexpr std::size_t kMaxNameBytes = 200;  // any number of lines may share it
    return std::string(trimmed(child_of(node, "name").child_value()).substr(0, kMaxNameBytes));
  }

  void add_kml_line(const pugi::xml_node& node) {
    MapLine& line = found.lines.emplace_back(MapLine{name_});
    add_kml_points(child_of(node, "coordinates").child_value(), line);
    line.is_area = tag_of(node) == "LinearRing";
    if (!trimmed(child_of(node, "altitudeMode").child_value()).ends_with("ToGround")) return;
    for (Vec3& point : line.points) point.z = kNoHeight;
  }

  std::string name_;
};

}  // namespace

MapLines read_gpx_or_kml(std::string_view text) {
  const auto line_at = [&](std::ptrdiff_t offset) {
    return 1 + std::ranges::count(text.substr(0, static_cast<std::size_t>(offset)), '\n');
  };
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    throw InputError(fmt::format("is not valid XML, at line {}: {}", line_at(parsed.offset),
                                 parsed.description()));
  }
  if (const std::string_view root = tag_of(document.document_element());
      root != "gpx" && root != "kml" && root != "Document")
    throw InputError(
        "is XML, but neither GPX nor KML; export the track's line as one of those, GeoJSON or CSV");
  LineCollector collector;
  try {
    document.traverse(collector);
  } catch (const InputError& error) {
    throw InputError(fmt::format("line {}: {}", line_at(collector.offset), error.what()));
  }
  return std::move(collector.found);
}

}  // namespace switchback::importer
