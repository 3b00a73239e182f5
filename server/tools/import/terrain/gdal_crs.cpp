#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "common/content/text/text_file.h"
#include "common/text/text_decoder.h"
#include "server/tools/import/terrain/gdal_metadata.h"

namespace switchback::importer {

std::string prj_text(const std::string& source) {
  std::filesystem::path path = source;
  const auto grid = lower_case(path.extension().string()) == ".adf" ? path.parent_path() : path;
  const auto ending_in = [&](const char* ending) { return path.replace_extension(ending); };
  for (const auto& prj :
       {grid / "prj.adf", grid / "PRJ.ADF", ending_in(".prj"), ending_in(".PRJ")}) {
    if (!std::filesystem::is_regular_file(prj)) continue;
    const std::string text = decode_text(read_file(prj.string(), kMebibyte), prj.string());
    return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
  }
  return "";
}

OGRSpatialReference crs_of(GDALDatasetH dataset, const ImportJob& job) {
  if (const auto* known = OGRSpatialReference::FromHandle(GDALGetSpatialRef(dataset))) {
    return *known;
  }
  // GDAL silently passes over a .prj file beside a TIFF, and one that an editor has saved.
  OGRSpatialReference system;
  std::array<double, 6> transform{};
  if (GDALGetGeoTransform(dataset, transform.data()) != CE_None) return system;
  CPLStringList lines(CSLTokenizeString2(prj_text(job.source()).c_str(), "\n", 0));
  if (!lines.empty() && system.importFromESRI(lines.List()) != OGRERR_NONE) {
    job.refuse(
        "has a .prj file that is no coordinate system; replace it, or remove it if distances and "
        "heights are in meters");
  }
  return system;
}

}  // namespace switchback::importer
