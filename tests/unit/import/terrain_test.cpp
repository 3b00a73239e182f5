#include "server/tools/import/terrain/terrain.h"

#include <png.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>

#include "server/tools/import/terrain/mending.h"
#include "tests/unit/import/importing.h"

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

class Terrain : public Importing<add_terrain_options> {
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
  fill_holes(grid);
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
