#include <gmock/gmock.h>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

using testing::HasSubstr;

const std::string kOldRecording = "tests/unit/recording/format-1.sbrec";

Arguments viewer(const std::string& file, const std::string& window = "320x180") {
  return {"--replay", file, "--quality", "low", "--window", window};
}

TEST_F(DesktopClient, ReplayOfACutFileShowsItsCarInAScreenshot) {
  const std::string whole = read_text(source_path(kOldRecording));
  const std::string on_time_jump = home.write("cut.sbrec", whole.substr(0, whole.size() - 100));
  const std::string picture = home.path("replay.png");
  const ProcessResult done = run_to_end(
      "switchback-client",
      joined(viewer(on_time_jump, "640x360"), {"--seconds", "0.5", "--screenshot", picture}),
      kOffscreen);
  ASSERT_EQ(done.status, 0) << done.errors;
  EXPECT_THAT(done.errors, HasSubstr("cut short, and plays up to 0:03.00"));
  // Vehicle 1 is painted red, and the ground beside it is gray.
  const Vec3 car = mean_color(picture, {0.46, 0.6}, {0.54, 0.75});
  const Vec3 ground = mean_color(picture, {0.26, 0.6}, {0.34, 0.75});
  EXPECT_GT(car.x - car.y, 30);
  EXPECT_LT(ground.x - ground.y, 10);
}

TEST_F(DesktopClient, ReplayKeysSeekStepAndFollowTheServersDrivers) {
  const std::string file = home.path("run.sbrec");
  const ProcessResult server =
      run_to_end("switchback-server", {"--bind", "127.0.0.1", "--port", "0", "--level", "circuit",
                                       "--ai", "2", "--fast", "--seconds", "20", "--record", file});
  ASSERT_EQ(server.status, 0) << server.errors;
  const Display display;
  ClientProcess client(viewer(file), display.environment());
  ASSERT_TRUE(client.reaches("following", testing::StartsWith("AI Alder")));
  display.keys({"key", "End"});
  ASSERT_TRUE(client.reaches("paused_at_tick", "1200"));
  display.keys({"key", "Left"});
  EXPECT_TRUE(client.reaches("paused_at_tick", "900"));
  display.keys({"key", "comma"});
  EXPECT_TRUE(client.reaches("paused_at_tick", "899"));
  display.keys({"key", "F2", "key", "F2", "key", "F2"});
  ASSERT_TRUE(client.reaches("camera", "free"));
  display.keys({"key", "Tab"});
  EXPECT_TRUE(client.reaches("camera", "following"));
  EXPECT_TRUE(client.reaches("following", testing::StartsWith("AI B")));
  display.keys({"key", "F2", "key", "F2", "key", "F2", "key", "F2"});
  EXPECT_TRUE(client.reaches("camera", "trackside"));
  display.keys({"key", "Escape"});
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_F(DesktopClient, ReplayOfAWrongFileIsRefused) {
  for (const auto& [file, cause] :
       {std::pair{home.write("notes.txt", "not a race at all"), "is not a Switchback recording"},
        {home.path("missing.sbrec"), "No such file"}}) {
    const ProcessResult done = run_to_end("switchback-client", viewer(file), kOffscreen);
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.errors, HasSubstr(file + ": " + cause));
  }
}

}  // namespace
}  // namespace switchback
