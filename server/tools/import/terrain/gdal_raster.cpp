// GeoTIFF, WebP and ESRI grids as heights, through GDAL.
#include <cpl_conv.h>
#include <cpl_error.h>
#include <cpl_vsi.h>
#include <fmt/core.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/text/csv.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/text/text_decoder.h"
#include "server/tools/import/terrain/gdal_metadata.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {
namespace {

using Dataset = std::shared_ptr<void>;

// GDAL knows a text grid only by a keyword in its first bytes. This gives the plain text of one
// that starts with a byte order mark or blank space, and nothing for any other file.
std::string recoded_text(const std::string& path) {
  std::string start(64, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const bool is_plain = lower_case(start).starts_with("ncols");
  std::erase_if(start, [](unsigned char c) { return c <= ' ' || c > '~'; });
  if (is_plain || !lower_case(start).starts_with("ncols")) return "";
  const std::string text = decode_text(read_file(path, 1024 * kMebibyte), path);
  return text.substr(text.find_first_not_of(" \t\n"));
}

bool is_value(std::string_view word) {
  if (looks_like_number(word)) return true;
  const std::string lower = lower_case(word);
  return lower == "nan" || lower == "-nan" || word == "null";
}

// GDAL reads a typo in a text grid as 0, and ignores spare values. This throws InputError unless
// the header is followed by one number for each sample.
void check_ascii_grid(std::istream& text, const std::string& file, int columns, int rows) {
  constexpr std::string_view kSpaces = " \t\n\x1a";
  std::int64_t count = 0;
  int line_number = 0;
  for (std::string lines; std::getline(text, lines);) {
    if (!lines.ends_with('\r')) lines += '\r';
    // Classic Mac OS ends a line with a carriage return alone.
    for (std::string_view rest = lines; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(line.size() + 1);
      ++line_number;
      for (std::size_t from = line.find_first_not_of(kSpaces); from != std::string_view::npos;) {
        const std::size_t to = std::min(line.find_first_of(kSpaces, from), line.size());
        const std::string_view word = line.substr(from, to - from);
        if (!is_value(word)) {
          if (count == 0 && word.find_first_of("0123456789") == std::string_view::npos) break;
          throw InputError(
              fmt::format("{}:{}: {} is not a number", file, line_number, in_quotes(word)));
        }
        ++count;
        from = line.find_first_not_of(kSpaces, to);
      }
    }
  }
  if (const std::int64_t needed = std::int64_t{columns} * rows; count != needed) {
    throw InputError(fmt::format("{}: has {} values, but {} by {} samples need {}", file, count,
                                 columns, rows, needed));
  }
}

// Returns the name of a file in GDAL's memory, with the coordinate system of `source` beside it.
std::string put_in_memory(const std::string& text, std::filesystem::path source) {
  const auto put = [](const char* name, const std::string& bytes) {
    VSILFILE* file = VSIFOpenL(name, "wb");
    VSIFWriteL(bytes.data(), 1, bytes.size(), file);
    VSIFCloseL(file);
    return name;
  };
  source.replace_extension(".prj");
  put("/vsimem/grid.prj", std::filesystem::exists(source) ? read_file(source, kMebibyte) : "");
  return put("/vsimem/grid.asc", text);
}

// No other driver is registered, so no file can lead to a server or, as a VRT does, to any file.
Dataset open_dataset(const std::string& recoded, const ImportJob& job) {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  OSRSetPROJEnableNetwork(0);
  GDALRegister_GTiff();
  GDALRegister_AAIGrid();
  GDALRegister_AIGrid();
  GDALRegister_EHdr();
  GDALRegister_WEBP();
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");  // or it drops the unit of heights
  CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");   // or it guesses from the first rows
  CPLErrorReset();
  // GDAL gives some names a meaning of their own, but not that of a file which exists, in full.
  const std::string path = recoded.empty() ? std::filesystem::absolute(job.source()).string()
                                           : put_in_memory(recoded, job.source());
  void* handle = GDALOpenEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr);
  if (handle == nullptr && CPLGetLastErrorType() >= CE_Failure) {
    job.refuse(fmt::format("is damaged: {}", CPLGetLastErrorMsg()));
  }
  if (handle == nullptr) {
    job.refuse(
        "is no PNG, GeoTIFF or ESRI grid. Save a picture as PNG, and convert other elevation data "
        "to GeoTIFF, as gdal_translate does. If it is raw samples with no header, name it .raw");
  }
  Dataset dataset(handle, GDALClose);
  if (GDALGetRasterCount(handle) == 0) job.refuse("has no band of samples");
  return dataset;
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

void read_band(GDALRasterBandH band, int row, int column, std::span<double> values,
               const std::string& path) {
  const auto count = static_cast<int>(values.size());
  if (GDALRasterIO(band, GF_Read, column, row, count, 1, values.data(), count, 1, GDT_Float64, 0,
                   0) != CE_None) {
    throw InputError(fmt::format("{}: is damaged or cut short: {}", path, CPLGetLastErrorMsg()));
  }
}

bool is_lossy(GDALDatasetH dataset) {
  const auto item = [&](const char* key) {
    return text_of(GDALGetMetadataItem(dataset, key, "IMAGE_STRUCTURE"));
  };
  return item("COMPRESSION_REVERSIBILITY") == "LOSSY" || item("COMPRESSION").ends_with("JPEG");
}

// The first band, with its holes.
ReadRow value_reader(const Dataset& dataset, const std::string& path) {
  GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
  const bool is_signed_byte =
      text_of(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE")) == "SIGNEDBYTE";
  return [dataset, band, is_signed_byte, path](int row, int column, std::span<double> values) {
    read_band(band, row, column, values, path);
    std::vector<double> mask(values.size(), 1);
    if (GDALGetMaskFlags(band) != GMF_ALL_VALID) {
      read_band(GDALGetMaskBand(band), row, column, mask, path);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (is_signed_byte && values[i] > 127) values[i] -= 256;
      if (mask[i] == 0) values[i] = kNoData;
    }
  };
}

// Null unless the file has a palette, or bands of red, green and blue.
ReadRow color_reader(const Dataset& dataset, const std::string& path) {
  GDALRasterBandH first = GDALGetRasterBand(dataset.get(), 1);
  const ReadRow read_first = value_reader(dataset, path);
  if (GDALColorTableH palette = GDALGetRasterColorTable(first)) {
    return [=](int row, int column, std::span<double> values) {
      read_first(row, column, values);
      for (double& value : values) {
        const GDALColorEntry* color = value >= 0 && value < GDALGetColorEntryCount(palette)
                                          ? GDALGetColorEntry(palette, static_cast<int>(value))
                                          : nullptr;
        value = color != nullptr ? color->c1 * 65536 + color->c2 * 256 + color->c3 : kNoData;
      }
    };
  }
  const GDALDataType type = GDALGetRasterDataType(first);
  const bool is_wide = type == GDT_UInt16 && GDALGetRasterColorInterpretation(first) == GCI_RedBand;
  if (GDALGetRasterCount(dataset.get()) < 3 || (type != GDT_Byte && !is_wide)) return nullptr;
  return [=](int row, int column, std::span<double> values) {
    const auto high_byte = [&](double value) { return is_wide ? std::floor(value / 256) : value; };
    read_first(row, column, values);
    for (double& value : values) value = high_byte(value);
    std::vector<double> next(values.size());
    for (const int band : {2, 3}) {
      read_band(GDALGetRasterBand(dataset.get(), band), row, column, next, path);
      for (std::size_t i = 0; i < next.size(); ++i)
        values[i] = values[i] * 256 + high_byte(next[i]);
    }
  };
}

}  // namespace

Raster open_with_gdal(const TerrainOptions& options, ImportJob& job) {
  const std::string recoded = recoded_text(job.source());
  const Dataset dataset = open_dataset(recoded, job);
  Raster raster{.columns = GDALGetRasterXSize(dataset.get()),
                .rows = GDALGetRasterYSize(dataset.get()),
                .is_lossy = is_lossy(dataset.get()),
                .read = value_reader(dataset, job.source())};
  read_georeference(dataset.get(), raster, job);
  decode_colors(color_reader(dataset, job.source()), options, raster, job);
  if (raster.is_color_coded) return raster;

  read_height_unit(dataset.get(), options, raster, job);
  if (const int bands = GDALGetRasterCount(dataset.get()); bands > 1) {
    job.assume(fmt::format("the first of its {} bands holds the heights", bands));
  }
  if (text_of(GDALGetDriverShortName(GDALGetDatasetDriver(dataset.get()))) == "AAIGrid") {
    raster.check = [recoded, path = job.source(), columns = raster.columns, rows = raster.rows] {
      std::istringstream memory(recoded);
      std::ifstream disk(path, std::ios::binary);
      check_ascii_grid(recoded.empty() ? static_cast<std::istream&>(disk) : memory, path, columns,
                       rows);
    };
  }
  return raster;
}

}  // namespace switchback::importer
