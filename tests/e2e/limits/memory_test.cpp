// The peak memory of the real programs, given the costliest files that the limits allow.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/content/image/png_writer.h"
#include "common/content/load.h"
#include "common/core/bytes.h"
#include "common/level/level.h"
#include "tests/support/process/programs.h"
#include "tests/unit/gltf/gltf_builder.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;

// From docs/reference/limits.md.
constexpr long kMostMemory = 256'000'000;
constexpr std::size_t kFileBytes = (8 << 20) - 200;
constexpr std::size_t kValues = 2'600'000 - 100;

constexpr const char* kPlain = "format = 1\n[terrain]\nsize_m = [16000, 16000]\n";

// Each copy of `pattern` has its number in place of any {}.
std::string repeated(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

class Memory : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer adds to every block";
#endif
  }

  // Returns what the program wrote.
  static std::string run_within_limit(const char* program, const std::vector<std::string>& words,
                                      int status) {
    const ProcessResult run = run_to_end(program, words);
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    EXPECT_LT(usage.ru_maxrss * 1024, kMostMemory);
    EXPECT_EQ(run.status, status) << run.errors;
    return run.output + run.errors;
  }
  std::string check(const std::string& text, int status) const {
    return run_within_limit("switchback-lab", {"check", folder.write("a.toml", text)}, status);
  }
  std::string drive(const std::string& text, int status) const {
    return run_within_limit(
        "switchback-lab",
        {"drive", "--vehicle", "sedan", "--level", "proving-ground", "--seconds", "0.1", "--out",
         folder.path("out.csv"), "--inputs", folder.write("in.csv", text)},
        status);
  }

  TemporaryDirectory folder;
};

TEST_F(Memory, AListOfAnyShapeIsReadUpToTheLimitAndRefusedPastIt) {
  struct Shape {
    std::string_view item;
    std::size_t values;
  };
  for (const auto& [item, values] :
       std::vector<Shape>{{"1,", 1}, {"[1],", 3}, {"{{a=1}},", 5}, {"[[[]]],", 6}}) {
    SCOPED_TRACE(item);
    const std::string start = std::string(kPlain) + "x = [";
    EXPECT_THAT(check(start + repeated(item, kValues / values) + "]", 2), HasSubstr("unknown key"));
    EXPECT_THAT(check(start + repeated(item, kFileBytes / repeated(item, 1).size()) + "]", 2),
                HasSubstr("a.toml:4: takes the file past its limit of 2600000 values"));
  }
}

TEST_F(Memory, KeysAndHeadersAreBounded) {
  EXPECT_THAT(check(kPlain + repeated("{:x}={{}}\n", kValues / 4), 2), HasSubstr("unknown key"));
  EXPECT_THAT(check(kPlain + repeated("[{:x}]\n", 1'000'000), 2), HasSubstr("table headers"));
  EXPECT_THAT(check(kPlain + repeated("{:x}.a.a.a.a.a.a.a.a.a=1\n", 300'000), 2),
              HasSubstr("dots in keys"));
  EXPECT_THAT(check(kPlain + ("[surface." + std::string(kFileBytes, 's') + "]"), 2),
              HasSubstr("64 KiB"));
}

TEST_F(Memory, VeryManyMistakesAreCountedAndNotKept) {
  const std::string surfaces = repeated("[surface." + std::string(60, 's') + "{}]\n", 200);
  const std::string solids =
      repeated("[[solid]]\nshape = 'box'\nsize_m = [1, 1, 1]\nsurface = 'q'\n", 50'000);
  EXPECT_THAT(check(kPlain + surfaces + solids, 2), HasSubstr("and 49950 more"));
  const std::string routes = repeated(
      "[[route]]\nname = 'r{}'\npoints_m = [" + repeated("1,", 99'000) + "]\n", kValues / 99'100);
  EXPECT_THAT(check(kPlain + routes, 2), HasSubstr("must be a list of 2 numbers"));
}

TEST_F(Memory, TheLargestLevelsOpen) {
  check(kPlain + repeated("[[solid]]\nshape = \"box\"\nsize_m = [2.5, 1.5, 3]\n"
                          "at_m = [{0}e-1, -1234.56]\nlift_m = 0.1\nheading_deg = 123.4\n"
                          "pitch_deg = 2\nroll_deg = 1\nsurface = \"rock\"\n",
                          50'000),
        0);
  const std::string points = repeated("[{}e-2,7],", 100'000);
  check(kPlain + repeated("[[route]]\nname = 'r{}'\npoints_m = [" + points + "]\n", 6), 0);
}

TEST_F(Memory, ARoadOverTheWholeOfTheLargestTerrainOpens) {
  std::string points;
  for (int row = 0; row < 12; ++row) {
    for (int step = -10; step <= 10; ++step) {
      points += fmt::format("[{}, {}],", step * (row % 2 == 0 ? 190 : -190), row * 340 - 1870);
    }
  }
  check(
      "format = 1\nterrain = { size_m = [4096, 4096], cell_m = 1 }\n"
      "[[road]]\nname = 'a'\nwidth_m = 9\nbank_m = 100\npoints_m = [" +
          points + "]",
      0);
}

TEST_F(Memory, ATableOfAnyShapeIsReadUpToTheLimitAndRefusedPastIt) {
  drive("time_s,steer\n" + repeated("0,0\n", 2'000'000), 0);
  EXPECT_THAT(drive("time_s\n" + repeated("0\n", 4'999'000), 2), HasSubstr("2000000 rows"));
  EXPECT_THAT(drive("time_s\n" + std::string(4'999'000, ',') + "1", 2), HasSubstr("256 KiB"));
  const std::string notes = folder.write("notes.csv", repeated("twelve bytes\n", 2'400'000));
  run_within_limit("switchback-import", {"track", notes, "--out", folder.path("track")}, 2);
}

constexpr const char* kMesh = "[[mesh]]\nfile = 'a.glb'\n";

TEST_F(Memory, AModelOfTooManyObjectsIsRefusedAndWhatIsNotUsedIsFree) {
  const auto check_with = [&](const char* list, const std::string& items, int status) {
    GltfBuilder file;
    file.box("a", {{}, {1, 1, 1}});
    file.add(list, items);
    folder.write("a.glb", file.glb());
    return check(std::string(kPlain) + kMesh, status);
  };
  check_with("materials", repeated("{{}},", 75'000) + "{}", 0);
  EXPECT_THAT(check_with("materials", repeated("{{}},", 499'000) + "{}", 2),
              HasSubstr("too many nodes, meshes and materials"));
  check_with("nodes", repeated("{{}},", 230'000) + "{}", 0);
  check_with(
      "nodes",
      repeated(R"({{"name": "Tree {}", "mesh": 0, "translation": [1.5, 2.5, 3.5]}},)", 150'000) +
          "{}",
      0);
  const std::string numbers = repeated("1,", 4'990'000) + "1";
  const std::string odd =
      R"({{"primitives": [{{"attributes": {{}}, "indices": [)" + repeated("1,", 999);
  check_with("meshes", repeated(odd + "1]}}]}},", 4000) + "{}", 2);
  check_with("extras", numbers, 0);
  check_with("nodes", R"({"extensions": {"X_other": [)" + numbers + "]}}", 0);
  check_with("nodes", R"({"extensions": {"offset": [)" + numbers + "]}}", 2);
}

TEST_F(Memory, ASceneOfThirtyThousandDistinctMeshesOpens) {
  GltfBuilder file;
  for (int i = 0; i < 30'000; ++i) file.box(fmt::format("Building {}", i), {{}, {1, 1, 1}});
  folder.write("a.glb", file.glb());
  check(std::string(kPlain) + kMesh, 0);
}

TEST_F(Memory, TwoMillionInstancesOpenInALevelAndAreRefusedAsAVehicle) {
  GltfBuilder file;
  const int mesh = file.mesh(file.floats({0, 0, 0, 0, 0, 1, 1, 0, 0}, 3));
  file.node("forest", mesh,
            fmt::format(R"(, "extensions": {{"EXT_mesh_gpu_instancing": {{"attributes": {{
                           "TRANSLATION": {}}}}}}})",
                        file.accessor(-1, 5126, "VEC3", 2'000'000)));
  folder.write("a.glb", file.glb());
  check(std::string(kPlain) + kMesh, 0);
  const std::string sedan = read_text(source_path("common/assets/vehicles/sedan.toml"));
  EXPECT_THAT(check(sedan + "[model]\nfile = 'a.glb'\n", 2), HasSubstr("over 100000 parts"));
}

// A grid of 2,000,000.
std::string model_of_the_most_triangles() {
  constexpr std::uint32_t kSide = 1001;
  std::vector<float> positions;
  std::vector<std::uint32_t> corners;
  for (std::uint32_t at = 0; at < kSide * kSide; ++at) {
    const std::uint32_t row = at / kSide;
    const std::uint32_t column = at % kSide;
    positions.insert(positions.end(), {static_cast<float>(column), 0, static_cast<float>(row)});
    if (row == 0 || column == 0) continue;
    corners.insert(corners.end(), {at, at - kSide, at - 1, at - 1, at - kSide, at - kSide - 1});
  }
  GltfBuilder file;
  const int indices = file.accessor(file.view(corners), 5125, "SCALAR", corners.size());
  file.node("a", file.mesh(file.floats(positions, 3), fmt::format(R"(, "indices": {})", indices)));
  return file.glb();
}

TEST_F(Memory, AServerWithAnAiDriverRunsOnALevelOfTheMostTriangles) {
  folder.write("a.glb", model_of_the_most_triangles());
  run_within_limit(
      "switchback-server",
      {"--bind", "127.0.0.1", "--port", "0", "--seconds", "0.1", "--ai", "1", "--state-dir",
       folder.path("state"), "--level", folder.write("a.toml", std::string(kPlain) + kMesh)},
      0);
}

TEST_F(Memory, AVehicleWhoseModelHasTheMostTrianglesOpens) {
  folder.write("a.glb", model_of_the_most_triangles());
  check(read_text(source_path("common/assets/vehicles/sedan.toml")) +
            "[model]\nfile = 'a.glb'\ncollision = 'convex'\n",
        0);
}

TEST_F(Memory, PicturesAreReducedAsTheyAreRead) {
  const auto add_pictures = [&](int side, int count) {
    const auto texels = static_cast<std::size_t>(side) * static_cast<std::size_t>(side);
    folder.write("a.png", encode_rgb_png(side, Bytes(3 * texels, 99)));
    GltfBuilder file;
    for (int i = 0; i < count; ++i)
      file.box("a", {{}, {1, 1, 1}}, file.textured(R"({"uri": "a.png"})"));
    folder.write("a.glb", file.glb());
  };
  add_pictures(512, 300);
  EXPECT_THAT(check(std::string(kPlain) + kMesh, 0), Not(HasSubstr("left out")));
  add_pictures(512, 1);
  check(kPlain + repeated(kMesh, 300), 0);
  add_pictures(6000, 1);
  EXPECT_THAT(check(std::string(kPlain) + kMesh, 0), Not(HasSubstr("left out")));
}

TEST_F(Memory, ALargeEmbeddedBufferOpens) {
  GltfBuilder file;
  file.view(Bytes(40'000'001));
  file.box("a", {{}, {1, 1, 1}});
  folder.write("a.glb", file.gltf());
  check(std::string(kPlain) + kMesh, 0);
}

TEST_F(Memory, AVehicleIsLoadedOnceHoweverItsPathIsSpelled) {
  folder.write("car.toml", read_text(source_path("common/assets/vehicles/sedan.toml")));
  const Level level = load_level(folder.write(
      "a.toml", std::string(kPlain) + "[[parked]]\nvehicle = 'car.toml'\nat_m = [0, 0]\n" +
                    "[[parked]]\nvehicle = './/./car.toml'\nat_m = [9, 0]\n"));
  EXPECT_EQ(level.parked.at(0).vehicle, level.parked.at(1).vehicle);
}

TEST_F(Memory, AReloadThatRunsOutOfItLeavesTheGameRunning) {
  const std::string sedan = read_text(source_path("common/assets/vehicles/sedan.toml"));
  const std::string car = folder.write("car.toml", sedan);
  ServerProcess server({"--level", "proving-ground", "--vehicle", car});
  ASSERT_NE(server.address(), "");
  const auto leave_room = [&](rlim_t bytes) {
    const rlim_t pages = std::stoul(read_text(fmt::format("/proc/{}/statm", server.pid())));
    rlimit limit{};
    ASSERT_EQ(prlimit(server.pid(), RLIMIT_AS, nullptr, &limit), 0);
    limit.rlim_cur = std::min(pages * static_cast<rlim_t>(getpagesize()) + bytes, limit.rlim_max);
    ASSERT_EQ(prlimit(server.pid(), RLIMIT_AS, &limit, nullptr), 0);
  };

  leave_room(2 << 20);  // less than a thread's stack
  folder.write("car.toml", "unknown = 1\n" + sedan);
  ASSERT_TRUE(server.wait_for_line("keeping the old car: ")) << server.errors();

  leave_room(60 << 20);
  folder.write("car.toml", "x = [" + repeated("1,", kValues - 1000) + "]\n" + sedan);
  ASSERT_TRUE(server.wait_for_line("keeping the old car: out of memory")) << server.errors();

  leave_room(1 << 30);
  folder.write("car.toml", read_text(source_path("common/assets/vehicles/truck.toml")));
  EXPECT_TRUE(server.wait_for_line("reloaded ")) << server.errors();
  EXPECT_EQ(server.stop(), 0) << server.errors();
}

}  // namespace
}  // namespace switchback
