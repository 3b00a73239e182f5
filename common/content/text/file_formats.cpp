#include "common/content/text/file_formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string_view>

#include <optional>
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {
namespace {

using namespace std::string_view_literals;

// What is done with a family of formats.
struct FormatFamily {
  std::string_view advice;
  std::array<std::optional<FileRole>, 2> read_as;
};

constexpr FormatFamily kGltf{
    "name it in a vehicle file's [model] table, or import it with switchback-import vehicle or "
    "mesh",
    {FileRole::kModel}};
constexpr FormatFamily kMapLines{"make a level of it with switchback-import track",
                                 {FileRole::kTrack}};
constexpr FormatFamily kPng{
    "if it holds heights, make a level of it with switchback-import terrain",
    {FileRole::kTerrain, FileRole::kPicture}};
constexpr FormatFamily kRasters{kPng.advice, {FileRole::kTerrain}};
constexpr FormatFamily kOtherModels{"export it as glTF 2.0 (.glb), as Blender can"};
constexpr FormatFamily kOtherLines{"export the track's line as GeoJSON, GPX or KML, as QGIS can"};
constexpr FormatFamily kRoadNetworks{
    "export one road's center line as CSV or GeoJSON, or the whole scene as glTF 2.0 (.glb)"};
constexpr FormatFamily kDrawings{"export the line's points as CSV, with columns x and y in meters"};
constexpr FormatFamily kOtherPictures{
    "export heights as a 16-bit gray PNG or a GeoTIFF, and any other picture as a PNG"};
constexpr FormatFamily kJpeg{
    "save it as a PNG if it is gray. Heights that are coded as colors do not survive JPEG, and "
    "need "
    "the lossless original"};
constexpr FormatFamily kOtherGrids{
    "export its heights as a GeoTIFF, as gdal_translate or QGIS can"};
constexpr FormatFamily kSpreadsheets{"save it as CSV"};
constexpr FormatFamily kKmz{"unzip it and import the doc.kml in it, or save it as KML"};
constexpr FormatFamily kArchives{"unpack it, and use the file in it"};

struct KnownFormat {
  std::string_view noun;
  const FormatFamily* family;
  // How it starts. One that starts with "<" is the root of an XML file.
  std::string_view signature;
  // For a format with no signature of its own, each between spaces.
  std::string_view endings;
};

// Formats that are zip files come before those.
constexpr auto kKnownFormats = std::to_array<KnownFormat>({
    {"a glTF model", &kGltf, "glTF", " .gltf "},
    {"a GPX track", &kMapLines, "<gpx"},
    {"a KML file", &kMapLines, "<kml"},
    {"a GeoJSON file", &kMapLines, "", " .geojson "},
    {"a PNG picture", &kPng, "\x89PNG"},
    {"a TIFF picture", &kRasters, "II*\0"sv},
    {"a TIFF picture", &kRasters, "MM\0*"sv},
    {"an FBX model", &kOtherModels, "Kaydara FBX", " .fbx "},
    {"a Wavefront OBJ model", &kOtherModels, "", " .obj "},
    {"a COLLADA model", &kOtherModels, "<COLLADA"},
    {"an X3D model", &kOtherModels, "<X3D"},
    {"a VRML model", &kOtherModels, "#VRML"},
    {"a Blender file", &kOtherModels, "BLENDER", " .blend "},
    {"a USD scene", &kOtherModels, "PXR-USDC", " .usd .usda .usdz "},
    {"an STL model", &kOtherModels, "", " .stl "},
    {"a PLY model", &kOtherModels, "", " .ply "},
    {"a 3ds Max model", &kOtherModels, "", " .3ds .max "},
    {"a SketchUp model", &kOtherModels, "", " .skp "},
    {"a STEP model", &kOtherModels, "ISO-10303-21"},
    {"a bare Draco mesh", &kOtherModels, "DRACO"},
    {"an Assetto Corsa model", &kOtherModels, "sc6969"},
    {"an OpenDRIVE road network", &kRoadNetworks, "<OpenDRIVE", " .xodr "},
    {"a LandXML file", &kRoadNetworks, "<LandXML"},
    {"an OpenCRG road surface", &kRoadNetworks, "", " .crg "},
    {"an OpenStreetMap file", &kOtherLines, "<osm", " .pbf "},
    {"a Shapefile", &kOtherLines, "\0\0\x27\x0a\0\0\0\0"sv},
    {"a GeoPackage", &kOtherLines, "", " .gpkg "},
    {"a TopoJSON file", &kOtherLines, "", " .topojson "},
    {"a Garmin TCX file", &kOtherLines, "<TrainingCenterDatabase"},
    {"a Garmin FIT file", &kOtherLines, "", " .fit "},
    {"an SVG drawing", &kDrawings, "<svg"},
    {"an AutoCAD drawing", &kDrawings, "", " .dxf .dwg "},
    {"an OpenEXR picture", &kOtherPictures, "v/1\x01"},
    {"a Radiance HDR picture", &kOtherPictures, "#?RADIANCE"},
    {"a Photoshop picture", &kOtherPictures, "8BPS"},
    {"a GIF picture", &kOtherPictures, "GIF8"},
    {"a DDS picture", &kOtherPictures, "DDS |"},
    {"a BMP picture", &kOtherPictures, "", " .bmp "},
    {"a TGA picture", &kOtherPictures, "", " .tga "},
    {"a JPEG picture", &kJpeg, "\xff\xd8\xff"},
    {"a JPEG 2000 picture", &kOtherGrids, "\0\0\0\x0cjP"sv},
    {"a LAS point cloud", &kOtherGrids, "LASF"},
    {"a NetCDF or HDF grid", &kOtherGrids, "\x89HDF", " .nc "},
    {"a Terragen terrain", &kOtherPictures, "TERRAGEN"},
    {"a spreadsheet", &kSpreadsheets, "", " .xlsx .xls .ods .numbers "},
    {"a KMZ file", &kKmz, "", " .kmz "},
    {"a zip archive", &kArchives, "PK\x03\x04"},
    {"a gzip archive", &kArchives, "\x1f\x8b\x08"},
    {"a 7z archive", &kArchives, "7z\xbc\xaf"},
    {"a RAR archive", &kArchives, "Rar!"},
});

// From the "<" of its first element on. Empty if the bytes do not start as XML does.
std::string xml_root(std::string start) {
  std::erase_if(start,
                [](unsigned char c) { return c == 0 || c > '~'; });  // of UTF-16 and its mark
  std::size_t at = start.find_first_not_of(" \t\r\n");
  while (at < start.size() && start[at] == '<') {
    const std::string_view rest = std::string_view(start).substr(at);
    if (!rest.starts_with("<?") && !rest.starts_with("<!")) return std::string(rest);
    at = start.find('<', start.find(rest.starts_with("<!--") ? "-->" : ">", at));
  }
  return "";
}

const KnownFormat* recognize(const std::string& start, const std::string& ending) {
  const std::string root = xml_root(start);
  const auto by_bytes = std::ranges::find_if(kKnownFormats, [&](const KnownFormat& format) {
    return !format.signature.empty() &&
           (format.signature.starts_with('<') ? root : start).starts_with(format.signature);
  });
  const auto by_name = std::ranges::find_if(kKnownFormats, [&](const KnownFormat& format) {
    return format.endings.find(" " + ending + " ") != std::string_view::npos;
  });
  const bool is_archive = by_bytes != kKnownFormats.end() && by_bytes->family == &kArchives;
  const bool name_wins =
      by_bytes == kKnownFormats.end() ||
      (is_archive && by_name != kKnownFormats.end() && !by_name->family->read_as[0]);
  const auto found = name_wins ? by_name : by_bytes;
  return found == kKnownFormats.end() ? nullptr : &*found;
}

}  // namespace

void refuse_other_formats(const std::string& path, FileRole role) {
  constexpr std::size_t kStartSize = 4096;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  std::string start(kStartSize, '\0');
  std::ifstream stream(path, std::ios::binary);
  start.resize(static_cast<std::size_t>(stream.read(start.data(), kStartSize).gcount()));
  const KnownFormat* format =
      recognize(start, lower_case(std::filesystem::path(path).extension().string()));
  if (format == nullptr || std::ranges::count(format->family->read_as, role) > 0) return;
  throw InputError(fmt::format("{}: is {}{}; {}", printable(path), format->noun,
                               format->family->read_as[0] ? "" : ", which Switchback does not read",
                               format->family->advice));
}

}  // namespace switchback
