// Counts the real client's draw calls where they arrive: in the trace that Mesa's driver writes.
#include <fmt/core.h>

#include <fstream>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

constexpr auto kShipped = std::to_array<std::string_view>(
    {"sedan", "arcade", "offroader", "truck", "tank", "motorcycle", "trailer", "turret",
     "helicopter", "hovercraft", "boat", "barge", "crate", "barrel", "cone"});

// Eight rows of eight, all within 30° of the spawn point's heading.
std::string car_park() {
  std::string level =
      "format = 1\nname = \"Car park\"\n[terrain]\nsize_m = [260, 260]\n"
      "surface = \"grass\"\n[[spawn]]\nat_m = [-70, 0]\n";
  for (std::size_t i = 0; i < 64; ++i) {
    level += fmt::format("[[parked]]\nvehicle = \"{}\"\nat_m = [{}, {}]\n",
                         kShipped[i % kShipped.size()], 17 * static_cast<int>(i / 8) - 25,
                         7 * static_cast<int>(i % 8) - 24);
  }
  return level;
}

// A frame clears the shadow map and then the picture.
int most_draws_in_a_frame(const std::string& trace) {
  std::ifstream lines(trace);
  int most = 0;
  int draws = 0;
  int clears = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string_view start = std::string_view(line).substr(0, 100);
    if (start.find("method='clear'") != std::string::npos && clears++ % 2 == 0) draws = 0;
    if (start.find("method='draw_vbo'") != std::string::npos) most = std::max(most, ++draws);
  }
  return most;
}

// 0 if the graphics driver is not Mesa.
int count_draws(const std::string& address, const TemporaryDirectory& home) {
  Process::Environment environment = kOffscreen;
  environment.emplace_back("LIBGL_ALWAYS_SOFTWARE", "1");
  environment.emplace_back("GALLIUM_TRACE", home.path("trace.xml"));
  const ProcessResult client = run_to_end(
      "switchback-client",
      {"--connect", address, "--quality", "high", "--draw-corrections", "--show", "network,physics",
       "--window", "320x180", "--seconds", "1", "--screenshot", home.path("park.png")},
      environment);
  EXPECT_EQ(client.status, 0) << client.errors;
  const int draws = most_draws_in_a_frame(home.path("trace.xml"));
  std::printf("%d draw calls\n", draws);
  return draws;
}

TEST_F(DesktopClient, SixtyFourMixedVehiclesTakeUnder300DrawCallsWithGhostsAndViews) {
  ServerProcess server({"--vehicle", "sedan", "--level", home.write("park.toml", car_park())});
  const int draws = count_draws(server.address(), home);
  if (draws == 0) GTEST_SKIP() << "the graphics driver is not Mesa";
  EXPECT_GT(draws, 3 * kShipped.size());  // each has a body and its shadow, and most have more
  EXPECT_LT(draws, 300);
}

TEST_F(DesktopClient, SixtyFourVehiclesTakeUnder300DrawCallsOnTheShippedLevels) {
  for (const char* level : {"circuit", "coast", "rally", "scrapyard", "valley"}) {
    ServerProcess server({"--level", level, "--ai", "63", "--view-distance", "2000"});
    const int draws = count_draws(server.address(), home);
    if (draws == 0) GTEST_SKIP() << "the graphics driver is not Mesa";
    EXPECT_LT(draws, 300) << level;
  }
}

}  // namespace
}  // namespace switchback
