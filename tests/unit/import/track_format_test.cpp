// The formats that a track is read from, and those that nothing is read from.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/content/road/center_line.h"
#include "tests/unit/import/import_fixture.h"
#include "tests/unit/import/track_files.h"

namespace switchback::importer {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class TrackFormats : public ImportFixture<add_track_options> {
 protected:
  Route route_from(const std::string& text, const std::string& options = "") {
    return run(folder.write("track", text), "--bare " + options).routes.at(0);
  }
  double length_from(const std::string& text, const std::string& options = "") {
    const Route route = route_from(text, options);
    return CenterLine(route).length();
  }
  std::string refusal_for(const std::string& text, const std::string& options = "") {
    return refusal(folder.write("track", text), options);
  }

  const TrackPath circle =
      path_around(60, [](double angle) { return Vec3{std::cos(angle), std::sin(angle), 0} * 200; });
};

TEST_F(TrackFormats, AHillyFigureEightIsTheSameLevelFromCsvGeoJsonGpxAndKml) {
  const TrackPath path = hilly_eight();
  double drawn = 0;
  for (std::size_t i = 0; i < path.size(); ++i)
    drawn += length((path[(i + 1) % path.size()] - path[i]).xy());
  for (const std::string& text : {as_csv(path), geojson_line(path), as_gpx(path), as_kml(path)}) {
    const Route route = route_from(text);
    EXPECT_TRUE(route.closed);
    EXPECT_NEAR(CenterLine(route).length(), drawn, 0.0005 * drawn);
    // Each of the file's points is on it, at its own height.
    for (const Vec3& point : path) {
      double miss = 1e9;
      double height = 0;
      for (std::size_t i = 0; i < route.points.size(); ++i) {
        const Vec2 at = route.points[i] - route.points[0] + path[0].xy();
        const double apart = distance({at.x, at.y, route.heights.at(i)}, point);
        if (apart < miss) height = route.heights[i];
        miss = std::min(miss, apart);
      }
      ASSERT_LT(miss, 1.6) << text.substr(0, 20);
      ASSERT_NEAR(height, point.z, 0.15);  // 1.5 m along a grade of 9%
    }
  }
}

TEST_F(TrackFormats, EveryUsualKindOfLineIsRead) {
  const std::string list = in_degrees(circle, "[{0:.8f}, {1:.8f}]", ",");
  const std::string pairs = in_degrees(circle, "{0:.8f}, {1:.8f}", "\r\n");
  std::string wide = "\xff\xfe";
  for (const char c : as_gpx(circle)) wide += {c, '\0'};
  for (
      const std::string& text :
      {R"({"type": "Polygon", "coordinates": [[)" + list + "]]}",
       "\xef\xbb\xbf"
       R"({"coordinates": [)" +
           list + R"(], "type": "MultiPoint"})",
       R"({"type": "GeometryCollection", "geometries": [{"type": "MultiLineString", "coordinates": [[)" +
           list + "]]}]}",
       "<gpx><rte>" + in_degrees(circle, R"(<rtept lat="{1:.8f}" lon="{0:.8f}"/>)") +
           "</rte></gpx>",
       "<gpx>" + in_degrees(circle, R"(<wpt lat="{1:.8f}" lon="{0:.8f}"/>)") + "</gpx>", wide,
       "<kml><Polygon><outerBoundaryIs><LinearRing><coordinates>" + pairs +
           "</coordinates></LinearRing></outerBoundaryIs></Polygon></kml>",
       "<kml><gx:Track>" + in_degrees(circle, "<when/><gx:coord>{:.8f} {:.8f} {}</gx:coord>") +
           "</gx:Track></kml>"}) {
    EXPECT_NEAR(length_from(text), 400 * kPi, 0.5) << text.substr(0, 60);
  }
  // Web Mercator stretches the map by 2 at 60° north.
  std::string mercator;
  for (const Vec3& at : circle)
    mercator +=
        fmt::format("{}[{}, {}]", mercator.empty() ? "" : ",", 2 * at.x, 8399738 + 2 * at.y);
  EXPECT_NEAR(
      length_from(
          R"({"type": "LineString", "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}, "coordinates": [)" +
          mercator + "]}"),
      400 * kPi, 4);
}

TEST_F(TrackFormats, PiecesAreJoinedPastAPitLaneAndAnotherLineCanBeChosen) {
  const auto piece = [&](int from, int to) {
    TrackPath part;
    for (int i = from; i != to; i += to > from ? 1 : -1) part.push_back(circle.begin()[i % 60]);
    part.push_back(circle.begin()[to % 60]);
    return part;
  };
  const std::string text =
      fmt::format(R"({{"type": "FeatureCollection", "features": [{}, {}, {}, {}, {}]}})",
                  geojson_line(piece(0, 10), R"("width": "9")"),
                  geojson_line({circle[10], {0, 260, 0}, circle[20]}, R"("name": "Pit Lane")"),
                  geojson_line(piece(25, 10)), geojson_line(piece(25, 60)),
                  geojson_line({{900, 0, 0}, {900, 100, 0}}, R"("name": "Drag strip")"));
  const Route lap = route_from(text);
  EXPECT_NEAR(CenterLine(lap).length(), 400 * kPi, 0.5);
  EXPECT_EQ(lap.width, 9);
  EXPECT_GT(lap.points[1].y, 2) << "north, from the first point of the first piece";
  EXPECT_LT(route_from(text, "--reverse").points[1].y, -2);
  EXPECT_THAT(refusal_for(text, "--line Drag"), HasSubstr("\"Drag strip\""));
  EXPECT_FALSE(
      route_from(text.substr(0, text.find(" strip")) + text.substr(text.find(" strip") + 6),
                 "--line Drag")
          .closed);
}

TEST_F(TrackFormats, ARowOfUnitsGivesTheColumnsTheirUnits) {
  std::string rows;
  for (const Vec3& at : circle)
    rows += fmt::format("{},{},30,{}\n", at.x / 0.3048, at.y / 0.3048, 9.81 + at.x);
  const Route route = route_from("x,y,width,accel_z\n[ft],[ft],[ft],m/s2\n" + rows);
  EXPECT_NEAR(CenterLine(route).length(), 400 * kPi, 0.5);
  EXPECT_NEAR(route.width, 9.144, 1e-3);
  EXPECT_TRUE(route.heights.empty());
}

TEST_F(TrackFormats, AGamesTableHasYUp) {
  std::string rows = "pos_x,pos_y,pos_z\n";
  for (const Vec3& at : circle) rows += fmt::format("{},{},{}\n", at.x, 50 + at.x / 40, -at.y);
  const Route route = route_from(rows);
  EXPECT_NEAR(CenterLine(route).length(), 400 * kPi, 0.5);
  EXPECT_NEAR(route.heights.at(0), 55, 0.05);
  EXPECT_THAT(refusal_for(rows + "200,55,NA\n"), HasSubstr("has a row with no z"));
  EXPECT_GT(route.points[1].y, 2);
}

TEST_F(TrackFormats, AFlawIsNamedOnce) {
  EXPECT_THAT(refusal_for("{\n\"type\": \"LineString\",\n oops"),
              HasSubstr("is not valid JSON, at line 3"));
  EXPECT_THAT(refusal_for(R"({"points": []})"), HasSubstr("is JSON, but not GeoJSON"));
  EXPECT_THAT(refusal_for(R"({"type": "Point", "coordinates": [1, 2]})"), HasSubstr("has no line"));
  EXPECT_THAT(refusal_for(R"({"type": "LineString", "coordinates": [[35, 136], [35.1, 136]]})"),
              HasSubstr("the longitude must come first"));
  EXPECT_THAT(refusal_for("<gpx>\n<trk></gpx>"), HasSubstr("is not valid XML, at line 2"));
  EXPECT_THAT(refusal_for("<gpx><trk>\n<trkpt lat='x' lon='1'/></trk></gpx>"),
              HasSubstr("line 2: a latitude"));
  EXPECT_THAT(refusal_for("<html/>"), HasSubstr("neither GPX nor KML"));
  EXPECT_THAT(refusal_for(as_gpx(circle), "--without curb"), HasSubstr("did you mean \"curbs\""));
}

TEST(OtherFormats, AreNamedWithWhatToExportWhereverTheyAreGiven) {
  const TemporaryDirectory folder;
  for (const auto& [name, bytes, noun, advice] :
       {std::tuple{"a.xml", "<?xml version='1.0'?>\n<!-- <gpx> -->\n<OpenDRIVE>",
                   "an OpenDRIVE road network", "center line as CSV"},
        {"a.exr", "v/1\x01\x02", "an OpenEXR picture", "16-bit gray PNG"},
        {"a.glb", "Kaydara FBX Binary  ", "an FBX model", "glTF 2.0"},
        {"a.OBJ", "v 0 0 0\nv 100 0 0\nv 0 100 0\n", "a Wavefront OBJ model", "glTF 2.0"},
        {"a.kmz", "PK\x03\x04", "a KMZ file", "doc.kml"},
        {"a.xlsx", "PK\x03\x04", "a spreadsheet", "as CSV"}}) {
    const std::string path = folder.write(name, bytes);
    const auto names_it = AllOf(
        HasSubstr(fmt::format("is {}, which Switchback does not read", noun)), HasSubstr(advice));
    for (const AddOptions kind :
         {add_track_options, add_terrain_options, add_mesh_options, add_vehicle_options})
      EXPECT_THAT(refusal_of([&] { converted(kind, {path, folder.path("out")}, ""); }), names_it);
    EXPECT_THAT(refusal_of([&] { load_vehicle(path); }), names_it);
    const std::string level = fmt::format(
        "format = 1\n[terrain]\nheightmap = '{}'\ncell_m = 1\nheight_range_m = [0, 1]", name);
    EXPECT_THAT(refusal_of([&] { load_level(folder.write("level.toml", level)); }), names_it);
  }
  EXPECT_THAT(refusal_of([&] { load_level(folder.write("a.gpx", as_gpx(hilly_eight()))); }),
              HasSubstr("is a GPX track; make a level of it with switchback-import track"));
}

}  // namespace
}  // namespace switchback::importer
