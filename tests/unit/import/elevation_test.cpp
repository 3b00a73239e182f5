// Terrain that is read through GDAL.
#include <cpl_conv.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>

#include "server/tools/import/terrain/terrain.h"
#include "tests/unit/import/importing.h"

namespace switchback::importer {
namespace {

using testing::HasSubstr;

class Elevation : public Importing<add_terrain_options> {
 protected:
  // 30 by 20 samples, each 100 + its row + a quarter of its column.
  std::string geotiff(int epsg, std::array<double, 6> transform) {
    const std::string path = folder.path("dem.tif");
    GDALRegister_GTiff();
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), 30, 20, 1, GDT_Float32, nullptr);
    OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
    EXPECT_EQ(OSRImportFromEPSG(system, epsg), OGRERR_NONE);
    GDALSetSpatialRef(file, system);
    OSRRelease(system);
    GDALSetGeoTransform(file, transform.data());
    std::vector<double> values;
    for (int row = 0; row < 20; ++row) {
      for (int column = 0; column < 30; ++column) values.push_back(100 + row + column / 4.0);
    }
    EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file, 1), GF_Write, 0, 0, 30, 20, values.data(), 30,
                           20, GDT_Float64, 0, 0),
              CE_None);
    GDALClose(file);
    return path;
  }
};

TEST_F(Elevation, UnequalCellsInDegreesBecomeMeters) {
  // At 60° north a degree is 55,800 m eastward and 111,412 m northward.
  const Level level = run(geotiff(4326, {10, 0.001, 0, 60.02, 0, -0.002}));
  EXPECT_NEAR(level.terrain.cell.x, 55.8, 0.01);
  EXPECT_NEAR(level.terrain.cell.y, 222.82, 0.01);
  EXPECT_NEAR(probe(level, 3, 6), 104.5, 1e-3);
}

TEST_F(Elevation, FeetMercatorAndSouthUpAreSetRight) {
  const Level feet = run(geotiff(2227, {6e6, 100, 0, 2e6, 0, 100}));
  EXPECT_NEAR(feet.terrain.cell.x, 30.48, 1e-3);
  EXPECT_NEAR(probe(feet, 19, 0), 30.48, 1e-3);
  // At 60° north, Mercator doubles every length.
  EXPECT_NEAR(run(geotiff(3857, {0, 20, 0, 8399938, 0, -20})).terrain.cell.x, 10, 0.03);
}

TEST_F(Elevation, BinaryGridsAreReadWithTheFilesBesideThem) {
  folder.write(
      "a.hdr",
      "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 8399718\ncellsize 20\nbyteorder MSBFIRST\n");
  const std::string floats =
      folder.write("a.flt", {"\x41\x28\0\0\x41\x38\0\0\x41\x48\0\0\x41\x58\0\0", 16});
  EXPECT_NEAR(probe(run(floats), 1, 0), 12.5, 1e-3);
  folder.write(
      "a.prj",
      R"(PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",)"
      R"(SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
      R"(UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator_Auxiliary_Sphere"],)"
      R"(PARAMETER["Auxiliary_Sphere_Type",0],UNIT["Meter",1]])");
  EXPECT_NEAR(run(floats).terrain.cell.x, 10, 0.03);  // at 60° north

  folder.write("b.hdr",
               "NCOLS 2\nNROWS 2\nNBITS 16\nPIXELTYPE SIGNEDINT\nBYTEORDER M\nULXMAP 5e5\n"
               "ULYMAP 4e6\nXDIM 30\nYDIM 20\n");
  const Level level = run(folder.write("b.bil", {"\xff\xfe\0\0\0\1\0\2", 8}), "--keep-steps");
  EXPECT_EQ(level.terrain.cell, (Vec2{30, 20}));
  EXPECT_NEAR(probe(level, 0, 0), -2, 1e-3);
}

TEST_F(Elevation, AGridIsFilledHoweverItWasSaved) {
  const std::string grid =
      "ncols 4\nnrows 3\nxllcorner 559705\nyllcorner 4380220\ncellsize 30\nNODATA_value -1\n"
      "10.5 11.5 12.5 13.5\n10.5 -1 12.5 13.5\n10.5 11.5 12.5 13.5\n";
  const Level level = run(folder.write("a.asc", grid));
  EXPECT_EQ(level.terrain.size(), (Vec2{90, 60}));
  EXPECT_NEAR(probe(level, 1, 1), 11.5, 1e-3);

  std::string commas = grid;
  std::ranges::replace(commas, '.', ',');
  std::string wide = "\xff\xfe";
  for (const char c : grid) wide += {c, '\0'};
  for (const std::string& text : {commas, wide, "\xef\xbb\xbf" + grid, "\n" + grid}) {
    EXPECT_EQ(run(folder.write("a.asc", text)).terrain.heights, level.terrain.heights);
  }
  EXPECT_THAT(refusal(folder.write("a.asc", grid.substr(0, grid.size() - 10))),
              HasSubstr("has 10 values, but 4 by 3 samples need 12"));
  EXPECT_THAT(refusal(folder.write("a.asc", std::string(grid).replace(grid.rfind("12"), 2, "l2"))),
              HasSubstr("a.asc:9: \"l2.5\" is not a number"));
}

TEST_F(Elevation, AFileThatNamesOtherFilesIsRefused) {
  const std::string vrt = folder.write(
      "dem.vrt",
      "<VRTDataset rasterXSize='30' rasterYSize='20'><VRTRasterBand dataType='Float32' band='1'>"
      "<SimpleSource><SourceFilename>" +
          geotiff(32633, {5e5, 10, 0, 5e6, 0, -10}) +
          "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
  EXPECT_THAT(refusal(vrt), HasSubstr("is no PNG, GeoTIFF or ESRI grid"));
}

TEST_F(Elevation, ARealGridKeepsItsKnownSampleAndCanBeDriven) {
  const auto file = shared_path("data/terrain/west_bijou_gully.asc");
  if (!file) GTEST_SKIP() << "../shared is absent";
  const Level level = run(*file);
  EXPECT_EQ(level.terrain.size(), (Vec2{42 * 3, 88 * 3}));
  EXPECT_NEAR(probe(level, 20, 10), 1723.41, 0.006);
  EXPECT_GT(std::ranges::min(level.terrain.heights), 1600);  // its no-data is 0
  expect_drives_off(level);
}

TEST_F(Elevation, ARealGeoTiffThatIsTooLargeFitsEachWayThatIsSuggested) {
  const auto file = shared_path("data/terrain/dem_portrait.tif");
  if (!file) GTEST_SKIP() << "../shared is absent";
  const std::vector<std::string> suggestions = suggestions_in(refusal(*file));
  EXPECT_EQ(suggestions.size(), 3U);
  for (const std::string& options : suggestions) expect_drives_off(run(*file, options));
  EXPECT_NEAR(probe(run(*file, "--cell 80"), 153, 111), 920.76, 0.006);
  EXPECT_NEAR(probe(run(*file, "--crop 100,140,20,20"), 13, 11), 920.76, 0.006);
}

}  // namespace
}  // namespace switchback::importer
