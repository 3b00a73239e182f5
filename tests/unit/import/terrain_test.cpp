#include "server/tools/import/job/subcommand.h"

#include <png.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>

#include "server/tools/import/terrain/height_filters.h"
#include "tests/unit/import/color_tiles.h"
#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using ValueAt = std::function<std::uint32_t(int row, int column)>;

std::string bytes_of(int columns, int rows, int size, bool is_big, const ValueAt& value_at) {
  std::string bytes;
  for (int i = 0; i < columns * rows; ++i) {
    const std::uint32_t value = value_at(i / columns, i % columns);
    for (int byte = 0; byte < size; ++byte) {
      bytes += static_cast<char>(value >> 8 * (is_big ? size - 1 - byte : byte));
    }
  }
  return bytes;
}

std::uint32_t swell(int row, int column) {
  return static_cast<std::uint32_t>(30000 + 9000 * std::sin(row / 9.0) + 100 * column);
}

class Terrain : public ImportFixture<add_terrain_options> {
 protected:
  // `value_at` gives a pixel's bytes, the first lowest.
  std::string png(int columns, int rows, png_uint_32 format, const ValueAt& value_at,
                  const std::string& palette = "") {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(columns),
                    .height = static_cast<png_uint_32>(rows),
                    .format = format,
                    .colormap_entries = static_cast<png_uint_32>(palette.size() / 3)};
    const auto size = static_cast<int>(PNG_IMAGE_PIXEL_SIZE(format));
    const std::string pixels = bytes_of(columns, rows, size, false, value_at);
    const std::string path = folder.path("map.png");
    EXPECT_TRUE(png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, palette.data()));
    return path;
  }

  std::string color_png(const ColorAt& color_at) {
    return png(kTileSide, kTileSide, PNG_FORMAT_BGR, color_at);
  }

  // Its heights are row + column / 2 - 100, but for a void at row 30 and column 20.
  std::string srtm_tile(const std::string& name, int columns, int rows) {
    return folder.write(
        name, bytes_of(columns, rows, 2, true, [](int row, int column) {
          const bool is_no_data = row == 30 && column == 20;
          return static_cast<std::uint32_t>(is_no_data ? -32768 : row + column / 2 - 100);
        }));
  }
};

TEST_F(Terrain, APictureOfAnyShapeLiesNorthUpWithEveryOneOfItsSixteenBits) {
  const Level level =
      run(png(70, 41, PNG_FORMAT_LINEAR_Y, swell), "--cell 4 --height-range -10,50");
  EXPECT_EQ(level.terrain.size(), (Vec2{276, 160}));
  for (const auto& [row, column] : {std::pair{0, 0}, {40, 69}, {20, 10}}) {
    EXPECT_NEAR(probe(level, row, column), -10 + 60.0 * swell(row, column) / 65535, 5e-4);
  }
  expect_drives_off(level);
}

TEST_F(Terrain, GrayColorAndPaletteGiveTheSameHeights) {
  const auto shade = [](int row, int column) { return swell(row, column) >> 8; };
  const std::string options = "--cell 4 --height-range 0,25.5 --keep-steps";
  const Level gray = run(png(30, 20, PNG_FORMAT_GRAY, shade), options);
  EXPECT_NEAR(probe(gray, 3, 7), 0.1 * shade(3, 7), 1e-3);
  const auto color = [&](int row, int column) { return shade(row, column) * 0x010101; };
  EXPECT_EQ(run(png(30, 20, PNG_FORMAT_RGB, color), options).terrain.heights, gray.terrain.heights);
  const auto reversed = [](int /*row*/, int entry) { return (255U - entry) * 0x010101; };
  const auto entry = [&](int row, int column) { return 255 - shade(row, column); };
  const std::string indexed =
      png(30, 20, PNG_FORMAT_RGB_COLORMAP, entry, bytes_of(256, 1, 3, false, reversed));
  EXPECT_EQ(run(indexed, options).terrain.heights, gray.terrain.heights);
}

TEST_F(Terrain, TerrainRgbIsDecodedAndKeptToAMillimeterOverThreeKilometers) {
  const auto pixel = [](int row, int column) {
    const std::uint32_t code = 100'000 + 1000 * row + 7 * column;
    return code >> 16 | (code & 0xff00) | (code & 0xff) << 16;
  };
  const Level level = run(png(20, 31, PNG_FORMAT_RGB, pixel), "--encoding terrain-rgb --cell 500");
  for (int row = 0; row < 31; ++row) EXPECT_NEAR(probe(level, row, 9), 100 * row + 6.3, 1e-3);
}

TEST_F(Terrain, ColorCodedHeightsAreRecognizedOnGroundOfEveryKind) {
  const std::vector<HeightAt> grounds{
      tile_height,
      [](int row, int column) { return tile_height(row, column) - 300; },        // a coast
      [](int row, int column) { return 12 * tile_height(row, column) + 1000; },  // mountains
      [](int row, int column) { return 30 + (row + column) / 64.0; },            // a plain
      [](int row, int /*column*/) { return 120.0 + row; },                       // whole meters
      [](int /*row*/, int column) { return column < 30 ? 200 : 1000; },          // a cliff
      [](int /*row*/, int /*column*/) { return 0; },                             // the sea
  };
  for (std::size_t i = 0; i < grounds.size(); ++i) {
    SCOPED_TRACE(i);
    for (const auto& code : {terrarium_color, terrain_rgb_color}) {
      const auto color_at = [&](int row, int column) { return code(grounds[i](row, column)); };
      expect_tile_heights(run(color_png(color_at)), grounds[i]);
    }
  }
}

TEST_F(Terrain, AWrongEncodingIsRefusedWithAdviceThatFindsTheRightOne) {
  const std::string file =
      color_png([](int row, int column) { return terrarium_color(tile_height(row, column)); });
  expect_tile_heights(run(file, "--encoding terrarium"), tile_height);
  const std::vector<std::string> advice = suggestions_in(refusal(file, "--encoding terrain-rgb"));
  ASSERT_EQ(advice.size(), 1U);
  expect_tile_heights(run(file, advice[0]), tile_height);
}

TEST_F(Terrain, AnUnknownCodeOfColorsIsRefusedWithAdviceThatReadsIt) {
  const auto height = [](int row, int column) { return 0.5 * row + 0.25 * column; };
  const std::string file = color_png(
      [&](int row, int column) { return 0xb00000 + static_cast<int>(8000 * height(row, column)); });
  EXPECT_THAT(refusal(file), AllOf(HasSubstr("--encoding terrarium"), HasSubstr("--height-range")));
  expect_tile_heights(run(file, "--encoding terrarium --height-range 0,47.25"), height);
}

TEST_F(Terrain, BytesOfHeightsInAnotherOrderAreNotReadAsBrightness) {
  for (const double stretch : {1, 100}) {
    const auto color_at = [&](int row, int column) {
      return terrarium_color(stretch * tile_height(row, column));
    };
    EXPECT_THAT(refusal(png(kTileSide, kTileSide, PNG_FORMAT_RGB, color_at)),
                HasSubstr("look like a code of heights"));
  }
}

TEST_F(Terrain, ShadesInColorAreNotTakenForACode) {
  // Their reds are all within Terrarium's.
  const auto shade = [](int row, int column) { return 100 + (row + column) / 3; };
  for (const Vec3& tint : {Vec3{1, 1, 1}, {1, 0.8, 0.6}, {1, 0, 0}, {0, 1, 0}, {0.2, 0.5, 1}}) {
    const std::string file = color_png([&](int row, int column) {
      const Vec3 color = tint * shade(row, column);
      return static_cast<int>(std::lround(color.x) << 16 | std::lround(color.y) << 8 |
                              std::lround(color.z));
    });
    EXPECT_NEAR(probe(run(file, "--cell 20 --height-range 0,255 --keep-steps"), 30, 30),
                120 * dot(tint, {0.2126, 0.7152, 0.0722}), 0.01);
  }
}

TEST_F(Terrain, ALevelFileDoesNotReadAColorCodedTileAsBrightness) {
  color_png([](int row, int column) { return terrarium_color(tile_height(row, column)); });
  const std::string level = folder.write(
      "level.toml",
      "format = 1\n[terrain]\nheightmap = 'map.png'\ncell_m = 10\nheight_range_m = [0, 100]\n");
  EXPECT_THAT(refusal_of([&] { load_level(level); }), HasSubstr("switchback-import terrain"));
  color_png([](int row, int column) { return 0xb00000 + 4000 * row + 2000 * column; });
  EXPECT_THAT(refusal_of([&] { load_level(level); }), HasSubstr("packed = true"));
}

TEST_F(Terrain, AnSrtmTileIsSignedAndHasTheCellsOfItsLatitude) {
  // At 60° a degree is 55,800 m eastward and 111,412 m northward, and at 0° 111,319 and 110,574 m.
  struct Case {
    const char* name;
    int columns;
    int rows;
    Vec2 degree;  // at its northern edge
  };
  for (const auto& [name, columns, rows, degree] :
       {Case{"N59E010.hgt", 1201, 1201, {55800, 111412}},
        Case{"s61w071 (1).HGT", 1801, 3601, {55800, 111412}},
        Case{"S01E030.SRTMGL1.hgt", 3601, 3601, {111319, 110574}}}) {
    SCOPED_TRACE(name);
    const Level level = run(srtm_tile(name, columns, rows), "--crop 0,0,40,40 --keep-steps");
    EXPECT_NEAR(level.terrain.cell.x, degree.x / (columns - 1), 0.03);
    EXPECT_NEAR(level.terrain.cell.y, degree.y / (rows - 1), 0.01);
    EXPECT_NEAR(probe(level, 3, 8), -93, 1e-3);
    EXPECT_NEAR(probe(level, 30, 20), -60, 0.5);
  }
}

TEST_F(Terrain, TheAdviceForAWholeSrtmTileKeepsItsShape) {
  const std::string file = srtm_tile("N59E010.hgt", 1201, 1201);
  const std::vector<std::string> advice = suggestions_in(refusal(file));
  ASSERT_EQ(advice.size(), 2U);
  // At 59.5° north, 3 seconds of arc are 47.2 by 92.8 m.
  EXPECT_LT(length(run(file, advice[0]).terrain.cell - Vec2{47.2, 92.8}), 0.1);
  const Level whole = run(file, advice[1] + " --step 8");
  EXPECT_NEAR(whole.terrain.cell.x / whole.terrain.cell.y, 47.2 / 92.8, 0.002);
  EXPECT_NEAR((probe(whole, 100, 50) - probe(whole, 99, 50)) / whole.terrain.cell.y, 1 / 92.8,
              1e-4);
  EXPECT_NEAR(run(file, "--size 1201x1201 " + advice[0]).terrain.cell.y, 92.8, 0.1);
}

TEST_F(Terrain, AFileThatNoSizeCouldReadIsNotAdvisedOne) {
  EXPECT_THAT(refusal(srtm_tile("alps.hgt", 1201, 1201)), HasSubstr("its southwest corner"));
  EXPECT_THAT(refusal(srtm_tile("N45E006.hgt", 1000, 1000)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(folder.write("N45E006.hgt.zip", "PK\x03\x04....")), HasSubstr("unpack it"));
  EXPECT_THAT(refusal(folder.write("map.jpg", "\xff\xd8\xff\xe0....")), HasSubstr("as a PNG"));
}

TEST_F(Terrain, TheLayoutThatIsAdvisedForARawFileIsItsTrueOne) {
  const auto ground = [](int row, int column) {
    return 100 + 40 * std::sin(row / 9.0 + 1) + 50 * std::cos(column / 13.0);
  };
  // Each has the bytes of a square of 8-bit samples.
  const auto words = [&](int row, int column) {
    return static_cast<std::uint32_t>(257 * ground(row, column));
  };
  const auto floats = [&](int row, int column) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(ground(row, column)));
  };
  const auto bytes = [&](int row, int column) { return words(row, column) >> 8; };
  for (const auto& [content, advice] :
       {std::pair{bytes_of(64, 64, 4, false, floats), "--size 64x64 --bits 32"},
        {bytes_of(128, 64, 2, true, words), "--size 128x64"},
        {bytes_of(64, 128, 2, false, words), "--size 64x128"},
        {bytes_of(128, 128, 1, false, bytes), "--size 128x128 --bits 8"}}) {
    EXPECT_THAT(suggestions_in(refusal(folder.write("map.raw", content))),
                testing::ElementsAre(advice));
  }
}

TEST_F(Terrain, EightBitsMakeASlopeAndNoStairs) {
  // A step of 0.2 m every ten samples is a slope of 2%.
  const auto stairs = [](int /*row*/, int column) { return (column + 5U) / 10; };
  const auto doubled = [&](int row, int column) { return 257 * stairs(row, column); };
  for (const bool is_wide : {false, true}) {
    const Level level = run(is_wide ? png(200, 30, PNG_FORMAT_LINEAR_Y, doubled)
                                    : png(200, 30, PNG_FORMAT_GRAY, stairs),
                            "--cell 1 --height-range 0,51");
    for (int column = 1; column < 200; ++column) {
      EXPECT_NEAR(probe(level, 15, column) - probe(level, 15, column - 1), 0.02, 0.004);
      EXPECT_NEAR(probe(level, 15, column), 0.2 * stairs(15, column), 0.101);
    }
  }
}

TEST_F(Terrain, EightBitsLeaveNoTerracesAroundHilltopsAndHollows) {
  const auto hills = [](int row, int column) {
    return 100 + 8 * std::sin(column / 25.0) + 5 * std::cos(row / 17.0);
  };
  const auto rounded = [&](int row, int column) {
    return static_cast<std::uint32_t>(std::lround(hills(row, column)));
  };
  const Level level = run(png(160, 110, PNG_FORMAT_GRAY, rounded), "--cell 5 --height-range 0,255");
  const auto error = [&](int row, int column) {
    return probe(level, row, column) - hills(row, column);
  };
  double worst = 0;
  for (int row = 10; row < 100; ++row) {
    for (int column = 10; column < 150; ++column) {
      worst = std::max(worst, std::abs(error(row, column) - error(row - 1, column)));
    }
  }
  EXPECT_LT(worst, 0.2);  // of a step of 1 m
}

TEST_F(Terrain, ARawFileIsReadInEitherByteOrderAndAsFloats) {
  const std::string options = "--cell 8 --height-range 0,65.535";
  for (const bool is_big : {false, true}) {
    const Level level = run(folder.write("map.r16", bytes_of(33, 33, 2, is_big, swell)), options);
    EXPECT_NEAR(probe(level, 20, 10), swell(20, 10) / 1000.0, 1e-3);
    EXPECT_THAT(assumed, AllOf(HasSubstr("33 by 33"), HasSubstr(is_big ? "big-" : "little-")));
    const auto meters = [](int row, int column) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(swell(row, column)) / 1000);
    };
    const std::string floats = folder.write("map.r32", bytes_of(40, 25, 4, is_big, meters));
    EXPECT_NEAR(probe(run(floats, "--size 40x25 --cell 8"), 20, 10), swell(20, 10) / 1000.0, 1e-3);
  }
}

TEST_F(Terrain, FloatsFromZeroToOneAreShades) {
  const auto shade = [](int row, int column) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(swell(row, column)) / 65535);
  };
  const Level words = run(folder.write("map.r16", bytes_of(40, 40, 2, false, swell)), "--cell 8");
  const Level floats = run(folder.write("map.r32", bytes_of(40, 40, 4, false, shade)), "--cell 8");
  EXPECT_NEAR(probe(floats, 20, 10), probe(words, 20, 10), 1e-3);
  EXPECT_THAT(assumed, HasSubstr("are shades"));
}

TEST_F(Terrain, AWrongRawSizeGivesBothByteCounts) {
  const std::string file = folder.write("map.r16", bytes_of(32, 32, 2, false, swell));
  EXPECT_THAT(refusal(file, "--size 33x33"),
              AllOf(HasSubstr("2048 bytes"), HasSubstr("2178 bytes"), HasSubstr("--size 32x32")));
  EXPECT_THAT(refusal(folder.write("map.raw", bytes_of(40, 25, 2, false, swell))),
              AllOf(HasSubstr("2000 bytes"), HasSubstr("--size")));
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
}

TEST_F(Terrain, CropStepAndScaleApplyInThatOrder) {
  const auto ramp = [](int row, int column) { return 1000U * row + 10U * column; };
  const std::string file = png(50, 40, PNG_FORMAT_LINEAR_Y, ramp);
  const Level level =
      run(file, "--crop 10,4,30,20 --step 2 --scale 3 --height-scale 0.5 --height-range 0,65.535");
  EXPECT_EQ(level.terrain.size(), (Vec2{14 * 6, 9 * 6}));
  EXPECT_NEAR(probe(level, 0, 0), 1.5 * (4.5 + 0.105), 1e-3);
  EXPECT_THAT(refusal(file, "--crop 30,0,30,20"), HasSubstr("has 50 columns"));
}

TEST_F(Terrain, EverySuggestionOfARefusalWorks) {
  const std::string wide = folder.write("wide.raw", bytes_of(9000, 6, 2, false, swell));
  for (const std::string options : {"--cell 1", "--cell 30", "--cell 3 --scale 2", "--cell 0.001",
                                    "--step 2 --height-range 0,90000"}) {
    const std::string given = "--size 9000x6 " + options;
    const std::vector<std::string> suggestions = suggestions_in(refusal(wide, given));
    EXPECT_FALSE(suggestions.empty()) << options;
    for (const std::string& more : suggestions) {
      EXPECT_EQ(refusal(wide, given + " " + more), "accepted") << options << " " << more;
    }
  }
}

TEST_F(Terrain, ALimitIsRefusedFromTheHeaderAlone) {
  const std::string whole = read_text(png(9000, 4, PNG_FORMAT_LINEAR_Y, swell));
  const std::string cut = folder.write("cut.png", whole.substr(0, whole.find("IDAT") + 8));
  EXPECT_THAT(refusal(cut), HasSubstr("`--step 2`"));
  EXPECT_THAT(refusal(cut, "--step 2"), HasSubstr("cut short"));
  EXPECT_EQ(run(folder.path("map.png"), "--step 2").terrain.columns, 4500);
}

TEST_F(Terrain, GroundThatIsSteepEverywhereGetsALevelPlaceToStart) {
  const auto ramp = [](int /*row*/, int column) { return 600U * column; };
  const Level level = run(png(100, 100, PNG_FORMAT_LINEAR_Y, ramp), "--height-range 0,65");
  EXPECT_GT(level.terrain.normal_at(level.spawns.at(0).at).z, 0.999);
  EXPECT_THAT(assumed, HasSubstr("leveled"));
}

TEST(Filling, AHoleInAPlaneBecomesThatPlane) {
  HeightGrid grid{.columns = 301, .rows = 203, .cell = {1, 1}};
  const auto plane = [](int column, int row) { return 500 + 0.1 * column - 0.05 * row; };
  for (int i = 0; i < grid.columns * grid.rows; ++i) {
    const int column = i % grid.columns;
    const int row = i / grid.columns;
    const bool is_hole = std::hypot(column - 140, row - 90) < 70;
    grid.heights.push_back(is_hole ? std::nanf("") : static_cast<float>(plane(column, row)));
  }
  fill_nodata(grid);
  // The plane rises 15.7 m across the hole.
  for (int column = 1; column < grid.columns; ++column) {
    EXPECT_NEAR(grid.vertex(column, 90).z, plane(column, 90), 0.3);
    EXPECT_NEAR(grid.vertex(column, 90).z - grid.vertex(column - 1, 90).z, 0.1, 0.03);
  }
}

TEST_F(Terrain, RealHeightmapsKeepTheirKnownSamplesAndCanBeDriven) {
  const auto picture = shared_path("data/terrain/heightmap_16bit.png");
  const auto raw = shared_path("data/terrain/gameplay_256x256.r16");
  if (!picture || !raw) GTEST_SKIP() << "../shared is absent";
  const std::string options = "--cell 2 --height-range 0,60";
  EXPECT_NEAR(probe(run(*picture, options), 20, 10), 60.0 * 17009 / 65535, 1e-3);
  const Level level = run(*raw, options);
  EXPECT_NEAR(probe(level, 20, 10), 60.0 * 19336 / 65535, 1e-3);
  EXPECT_EQ(std::set(level.terrain.heights.begin(), level.terrain.heights.end()).size(), 31087U);
  EXPECT_THAT(refusal(*raw, "--size 257x257"), AllOf(HasSubstr("131072"), HasSubstr("132098")));
  expect_drives_off(run(*picture));
  expect_drives_off(run(*raw));
}

}  // namespace
}  // namespace switchback::importer
