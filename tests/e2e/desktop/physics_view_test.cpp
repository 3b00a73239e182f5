// The physics view in the running client.
#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

// How many pixels to the right of the legend have a color, give or take the smoothing of lines.
int count_pixels(const std::string& file, const Vec3& color) {
  constexpr int kLegendRight = 480;
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free);
  int count = 0;
  for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{width} * height; ++i) {
    if (i % width < kLegendRight) continue;
    const stbi_uc* pixel = pixels.get() + 3 * i;
    if (distance({1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]}, color) < 25) ++count;
  }
  return count;
}

class PhysicsPicture : public DesktopClient {
 protected:
  static constexpr Vec3 kSuspensionGreen{120, 255, 130};
  static constexpr Vec3 kProbeYellow{235, 255, 90};

  std::string watch(const Server& server, const Arguments& more) {
    std::string file = home.path("picture.png");
    const ProcessResult client =
        run_to_end("switchback-client",
                   joined({"--connect", server.address(), "--quality", "low", "--window",
                           "1280x720", "--spectate", "--screenshot", file},
                          more),
                   kOffscreen);
    EXPECT_EQ(client.status, 0) << client.errors;
    return file;
  }
};

TEST_F(PhysicsPicture, HasForcesAndPlansOnlyWhenItIsOpen) {
  const Server server({"--ai", "1", "--ai-debug", "--seconds", "300"});
  std::string open;
  // A loaded machine may end a short visit before the first sketch has come.
  for (const char* seconds : {"1", "5", "25"}) {
    open = watch(server, {"--show", "physics", "--seconds", seconds});
    if (count_pixels(open, kProbeYellow) > 10 && count_pixels(open, kSuspensionGreen) > 20) break;
  }
  EXPECT_GT(count_pixels(open, kSuspensionGreen), 20);
  EXPECT_GT(count_pixels(open, kProbeYellow), 10);
  const std::string closed = watch(server, {"--seconds", "1"});
  EXPECT_EQ(count_pixels(closed, kSuspensionGreen), 0);
  EXPECT_EQ(count_pixels(closed, kProbeYellow), 0);
}

}  // namespace
}  // namespace switchback
