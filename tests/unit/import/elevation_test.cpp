// Terrain that is read through GDAL.
#include <cpl_conv.h>
#include <fmt/core.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include <ogr_spatialref.h>
#include "server/tools/import/job/subcommand.h"
#include "tests/unit/import/color_tiles.h"
#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {
namespace {

using testing::HasSubstr;

using Transform = std::array<double, 6>;
using Change = std::function<void(GDALDatasetH)>;

void fill_band(GDALDatasetH file, int band, const std::function<double(int, int)>& value_at) {
  const int columns = GDALGetRasterXSize(file);
  const int rows = GDALGetRasterYSize(file);
  std::vector<double> values;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) values.push_back(value_at(row, column));
  }
  EXPECT_EQ(GDALRasterIO(GDALGetRasterBand(file, band), GF_Write, 0, 0, columns, rows,
                         values.data(), columns, rows, GDT_Float64, 0, 0),
            CE_None);
}

class Elevation : public ImportFixture<add_terrain_options> {
 protected:
  std::string tiff(int columns, int rows, int bands, GDALDataType type, const Change& change) {
    const std::string path = folder.path("dem.tif");
    GDALRegister_GTiff();
    const std::array<const char*, 2> options{bands == 3 ? "PHOTOMETRIC=RGB" : nullptr, nullptr};
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), columns, rows, bands,
                                   type, options.data());
    change(file);
    GDALClose(file);
    return path;
  }

  static void place(GDALDatasetH file, const std::string& system_name, Transform transform) {
    OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
    EXPECT_EQ(OSRSetFromUserInput(system, system_name.c_str()), OGRERR_NONE);
    GDALSetSpatialRef(file, system);
    OSRRelease(system);
    GDALSetGeoTransform(file, transform.data());
  }

  // 30 by 20 samples, each 100 + its row + a quarter of its column.
  std::string geotiff(const std::string& system, Transform transform, const Change& change = {}) {
    return tiff(30, 20, 1, GDT_Float32, [&](GDALDatasetH file) {
      place(file, system, transform);
      fill_band(file, 1, [](int row, int column) { return 100 + row + column / 4.0; });
      if (change) change(file);
    });
  }
  std::string geotiff(int epsg, Transform transform) {
    return geotiff(fmt::format("EPSG:{}", epsg), transform);
  }

  std::string color_tiff(GDALDataType type, const ColorAt& color_at) {
    return tiff(kTileSide, kTileSide, 3, type, [&](GDALDatasetH file) {
      for (int band = 1; band <= 3; ++band) {
        fill_band(file, band, [&](int row, int column) {
          return (color_at(row, column) >> (24 - 8 * band) & 0xff) * (type == GDT_Byte ? 1 : 257);
        });
      }
    });
  }

  std::string webp_of(const std::string& source, const char* option) {
    GDALRegister_WEBP();
    const std::string path = folder.path("tile.png");  // as tile servers name it
    const std::array<const char*, 2> options{option, nullptr};
    GDALDatasetH from = GDALOpen(source.c_str(), GA_ReadOnly);
    GDALClose(GDALCreateCopy(GDALGetDriverByName("WEBP"), path.c_str(), from, 0, options.data(),
                             nullptr, nullptr));
    GDALClose(from);
    return path;
  }
};

constexpr Transform kUtmGrid{5e5, 10, 0, 5e6, 0, -10};
constexpr double kUsFoot = 1200.0 / 3937;

// GDAL's own projection says where the middle of a sample is.
TEST_F(Elevation, TheLevelSaysWhereItIsInDegreesAndOnItsMap) {
  // Far west in zone 32, where the grid's north is 2° off, and with its rows from the south.
  const Level level =
      run(geotiff(32632, {270000, 30, 0, 5040000, 0, 30}), "--crop 4,2,20,16 --step 2");
  const Vec2 on_map{270000 + 30 * 21.0, 5040000 + 30 * 5.0};
  const Vec2 expected{30 * (21 - 14), 30 * (5 - 10)};
  const MapTransform& map = level.georeference.map.value();
  EXPECT_LT(length(map.to_level(on_map - map.origin) - expected), 1e-3);
  OGRSpatialReference utm;
  OGRSpatialReference gps;
  utm.importFromEPSG(32632);
  gps.SetWellKnownGeogCS("CRS84");
  Vec2 at = on_map;
  ASSERT_TRUE(
      std::unique_ptr<OGRCoordinateTransformation>(OGRCreateCoordinateTransformation(&utm, &gps))
          ->Transform(1, &at.x, &at.y));
  const MapTransform& degrees = level.georeference.degrees.value();
  EXPECT_LT(length(degrees.to_level(at - degrees.origin) - expected), 0.05);
}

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

TEST_F(Elevation, ACropHasTheCellsOfItsOwnLatitude) {
  // From 70° to 50° north, where a degree eastward is 38,187 and 71,696 m.
  const std::string file = geotiff(4326, {10, 0.001, 0, 71, 0, -1.1});
  const auto cell_of = [&](const char* crop) {
    return run(file, fmt::format("--scale 0.1 --crop {}", crop)).terrain.cell.x * 10;
  };
  EXPECT_NEAR(cell_of("0,0,30,2"), 38.187 * std::cos(radians(69.9)) / std::cos(radians(70)), 0.02);
  EXPECT_NEAR(cell_of("0,18,30,2"), 71.696 * std::cos(radians(50.1)) / std::cos(radians(50)), 0.02);
}

TEST_F(Elevation, EveryProjectionGivesTheCellsOnTheGround) {
  // On spheres, whose scales are in closed form. Each map has cells of 20 units.
  constexpr double kRadius = 6371000;
  struct Case {
    const char* projection;
    double northing;
    Vec2 cell;
  };
  for (const auto& [projection, northing, cell] : {
           Case{"eqc", kRadius * radians(60), {10, 20}},
           Case{"eqc +lat_ts=60", 0, {40, 20}},
           Case{"eqc +units=ft", kRadius * radians(-60) / 0.3048, {3.048, 6.096}},
           Case{"cea", kRadius * std::sin(radians(60)), {10, 40}},
           Case{"merc", kRadius * std::asinh(std::tan(radians(-60))), {10, 10}},
           Case{"stere +lat_0=90", -2 * kRadius * std::tan(radians(30)), {15, 15}},
           Case{"stere +lat_0=90", 0, {20, 20}},
           Case{"tmerc +k=0.8", 1e6, {25, 25}},
       }) {
    const Level level = run(geotiff(fmt::format("+proj={} +R={}", projection, kRadius),
                                    {-300, 20, 0, northing + 200, 0, -20}));
    EXPECT_LT(length(level.terrain.cell - cell), 0.005) << projection;
  }
  // A degree of the Moon is 30,323 m, and a grad of the Earth at the equator is 100,188 m.
  EXPECT_NEAR(run(geotiff("+proj=longlat +R=1737400", {0, 1e-3, 0, 0.01, 0, -1e-3})).terrain.cell.x,
              30.323, 0.005);
  EXPECT_NEAR(run(geotiff(4807, {0, 1e-3, 0, 0.01, 0, -1e-3})).terrain.cell.x, 100.188, 0.01);
  EXPECT_EQ(run(geotiff(32633, kUtmGrid)).terrain.cell, (Vec2{10, 10}));
}

TEST_F(Elevation, ASkewedMapIsSquaredUp) {
  // On a sinusoidal map, x is R λ cos φ. At 30° north and 2 radians east, a meridian leans west by
  // λ sin φ, which is one column a row. So ground that rises only eastward is a ramp on the
  // diagonal.
  const Vec2 middle = Vec2{2 * std::cos(radians(30)), radians(30)} * 6371000;
  const auto ramp = [](GDALDatasetH file) {
    fill_band(file, 1, [](int row, int column) { return 0.5 * (column - row); });
  };
  const Level level =
      run(geotiff("+proj=sinu +R=6371000", {middle.x - 300, 20, 0, middle.y + 200, 0, -20}, ramp));
  EXPECT_LT(length(level.terrain.cell - Vec2{20, 20}), 0.01);
  for (const double north : {-150, 0, 150}) {
    EXPECT_NEAR(level.terrain.height_at({100, north}), 2.5 + 100 * 0.5 / 20, 0.01) << north;
  }
}

TEST_F(Elevation, AFileOffTheGlobeTakesTheCellThatItsRefusalAsksFor) {
  const std::string file = geotiff(4326, kUtmGrid);
  EXPECT_THAT(refusal(file), HasSubstr("give --cell"));
  EXPECT_EQ(run(file, "--cell 10").terrain.cell, (Vec2{10, 10}));
}

TEST_F(Elevation, HeightsAreInTheUnitThatTheirBandNames) {
  const auto named = [&](const char* unit) {
    return geotiff("EPSG:2227", {6e6, 100, 0, 2e6, 0, -100}, [&](GDALDatasetH file) {
      GDALSetRasterUnitType(GDALGetRasterBand(file, 1), unit);
      GDALSetRasterScale(GDALGetRasterBand(file, 1), 0.1);
      GDALSetRasterOffset(GDALGetRasterBand(file, 1), -4);
    });
  };
  for (const auto& [name, meters] : {std::pair{"cm", 0.01},
                                     {"Millimetres", 0.001},
                                     {"dm", 0.1},
                                     {"km", 1000.0},
                                     {"Foot_US", kUsFoot},
                                     {"US survey foot", kUsFoot},
                                     {"height in feet", 0.3048},
                                     {"metres above sea level", 1.0},
                                     {"unknown", kUsFoot}}) {
    EXPECT_NEAR(probe(run(named(name)), 0, 0), 6 * meters, 1e-3) << name;
  }
  EXPECT_THAT(refusal(named("cubit")), HasSubstr("give --height-scale"));
  EXPECT_NEAR(probe(run(named("cubit"), "--height-scale 0.45"), 0, 0), 6 * 0.45, 1e-3);
}

TEST_F(Elevation, AVerticalSystemGivesTheUnitAndDirectionOfHeights) {
  EXPECT_NEAR(probe(run(geotiff("EPSG:26910+6360", kUtmGrid)), 0, 0), 100 * kUsFoot, 1e-3);
  EXPECT_NEAR(probe(run(geotiff("EPSG:2227+5703", {6e6, 100, 0, 2e6, 0, -100})), 0, 0), 100, 1e-3);
  EXPECT_NEAR(probe(run(geotiff("EPSG:32633+5715", kUtmGrid)), 0, 0), -100, 1e-3);  // depths
}

TEST_F(Elevation, AGeoTiffsOwnVerticalUnitOverridesThatOfItsSystem) {
  // Keys are four 16-bit numbers. This makes the vertical system (4096) NAVD88 in meters (5703),
  // and the unit of angles (2054) into the vertical unit (4099) of US survey feet (9003).
  std::string bytes = read_text(geotiff("EPSG:26910", kUtmGrid));
  const auto key = [](int id, int value) {
    const auto word = [](int number) {
      return std::string{static_cast<char>(number), static_cast<char>(number >> 8)};
    };
    return word(id) + word(0) + word(1) + word(value);
  };
  bytes.replace(bytes.find(key(3076, 9001)), 8, key(4096, 5703));
  bytes.replace(bytes.find(key(2054, 9102)), 8, key(4099, 9003));
  EXPECT_NEAR(probe(run(folder.write("dem.tif", bytes)), 0, 0), 100 * kUsFoot, 1e-3);
}

TEST_F(Elevation, APrjFileOfEitherFormGivesTheUnitOfHeights) {
  const std::string grid = folder.write(
      "a.asc",
      "ncols 2\nnrows 2\nxllcorner 5e5\nyllcorner 4e6\ncellsize 10\n100.5 100.5\n100.5 100.5\n");
  const auto height_with = [&](const std::string& system) {
    folder.write("a.prj", system);
    return probe(run(grid), 0, 0) / 100.5;
  };
  const auto older = [](const char* z_units, const char* units) {
    return fmt::format("Projection UTM\r\nZone 10\r\nDatum NAD83\r\nZunits {}\r\nUnits {}\r\n",
                       z_units, units);
  };
  EXPECT_NEAR(height_with(older("FEET", "METERS")), 0.3048, 1e-5);
  EXPECT_NEAR(height_with(older("METERS", "FEET")), 1, 1e-5);
  EXPECT_NEAR(height_with(older("100", "METERS")), 0.01, 1e-5);  // units to a meter
  EXPECT_NEAR(height_with(older("NO", "METERS")), 1, 1e-5);
  const auto newer = [](int direction) {
    return fmt::format(
        R"(PROJCS["UTM",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,)"
        R"(298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],)"
        R"(PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000],UNIT["Meter",1]],)"
        R"(VERTCS["Local",VDATUM["Local"],PARAMETER["Vertical_Shift",0],)"
        R"(PARAMETER["Direction",{}],UNIT["Foot",0.3048]])",
        direction);
  };
  EXPECT_NEAR(height_with(newer(1)), 0.3048, 1e-5);
  EXPECT_NEAR(height_with(newer(-1)), -0.3048, 1e-5);
  EXPECT_NEAR(height_with("\xef\xbb\xbf\r\n" + newer(1)), 0.3048, 1e-5);
  folder.write("a.prj", newer(1).substr(0, 90));
  EXPECT_THAT(refusal(grid), HasSubstr(".prj file that is no coordinate system"));
}

TEST_F(Elevation, AScaleMakesHeightsOfATiffThatHasNoPlace) {
  const std::string path = tiff(4, 4, 1, GDT_UInt16, [](GDALDatasetH file) {
    fill_band(file, 1, [](int /*row*/, int /*column*/) { return 1234; });
    GDALSetRasterScale(GDALGetRasterBand(file, 1), 0.01);
  });
  EXPECT_NEAR(probe(run(path), 0, 0), 12.34, 1e-3);
}

TEST_F(Elevation, TheAdviceForHeightsPastTheLimitNamesTheirCause) {
  const auto with = [&](const std::function<double(int, int)>& value_at) {
    return geotiff("EPSG:32633", kUtmGrid,
                   [&](GDALDatasetH file) { fill_band(file, 1, value_at); });
  };
  for (const double mark : {65535.0, -88888.8}) {
    const std::string file =
        with([&](int row, int column) { return row == 5 && column == 5 ? mark : 100.25 + row; });
    const std::vector<std::string> advice = suggestions_in(refusal(file));
    ASSERT_EQ(advice.size(), 1U);
    EXPECT_NEAR(probe(run(file, advice[0]), 5, 5), 105.25, 0.05);
    EXPECT_NEAR(probe(run(file, fmt::format("--no-data {}", mark)), 5, 5), 105.25, 0.05);
  }
  EXPECT_THAT(refusal(with([](int row, int /*column*/) { return 120'000 + 50 * row; })),
              HasSubstr("`--height-scale 0.01` is right if they are in centimeters"));
}

TEST_F(Elevation, ColorCodedHeightsAreRecognizedInTiffAndWebp) {
  for (const auto& code : {terrarium_color, terrain_rgb_color}) {
    const auto color_at = [&](int row, int column) { return code(tile_height(row, column)); };
    expect_tile_heights(run(color_tiff(GDT_UInt16, color_at)), tile_height);
    const std::string file = color_tiff(GDT_Byte, color_at);
    expect_tile_heights(run(file), tile_height);
    expect_tile_heights(run(webp_of(file, "LOSSLESS=YES")), tile_height);
    EXPECT_THAT(refusal(webp_of(file, "QUALITY=90")), HasSubstr("compressed with loss"));
  }
  const auto gray = [](int row, int /*column*/) { return (100 + row) * 0x010101; };
  EXPECT_NEAR(probe(run(color_tiff(GDT_Byte, gray), "--height-range 0,255 --keep-steps"), 7, 0),
              107, 1e-3);
}

TEST_F(Elevation, ColorCodedHeightsAreRecognizedThroughAPalette) {
  const std::string path = tiff(8, 40, 1, GDT_Byte, [](GDALDatasetH file) {
    GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
    for (short i = 0; i < 40; ++i) {
      const GDALColorEntry color{130, i, 64, 255};
      GDALSetColorEntry(palette, i, &color);
    }
    GDALSetRasterColorTable(GDALGetRasterBand(file, 1), palette);
    GDALDestroyColorTable(palette);
    fill_band(file, 1, [](int row, int /*column*/) { return row; });
    place(file, "EPSG:32633", kUtmGrid);
  });
  EXPECT_NEAR(probe(run(path), 9, 0), 512 + 9.25, 1e-3);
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
      R"(PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],)"
      R"(PARAMETER["Central_Meridian",0],PARAMETER["Standard_Parallel_1",0],)"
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
  EXPECT_EQ(suggestions.size(), 2U);  // a crop and a scale, which both keep its slopes
  for (const std::string& options : suggestions) expect_drives_off(run(*file, options));
  EXPECT_NEAR(probe(run(*file, "--cell 80"), 153, 111), 920.76, 0.006);
  EXPECT_NEAR(probe(run(*file, "--crop 100,140,20,20"), 13, 11), 920.76, 0.006);
}

}  // namespace
}  // namespace switchback::importer
