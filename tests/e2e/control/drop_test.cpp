// Files that are dropped on the client's window.
#include "tests/e2e/control/in_process.h"

namespace switchback::desktop {
namespace {

void drop(const std::string& path) {
  SDL_Event event{.drop = {.type = SDL_DROPFILE, .file = SDL_strdup(path.c_str())}};
  SDL_PushEvent(&event);
}

void drop_files(const StatusFile& status) {
  const TemporaryDirectory downloads;
  ASSERT_TRUE(status.reaches("screen", "menu"));
  drop(downloads.write("broken.toml", "format = 1\n[body]\nmass_kg = -1\n"));
  ASSERT_TRUE(status.reaches("error", testing::HasSubstr("broken.toml")));
  drop(downloads.write("Old Mill.csv", "0,0\n100,0\n200,40\n200,160\n100,200\n0,200\n-60,100\n"));
  EXPECT_TRUE(status.reaches("my_things", "Old Mill"));
  EXPECT_TRUE(status.reaches("preview", "Old Mill"));
}

using DroppedFile = InProcess;

TEST_F(DroppedFile, IsRefusedWithItsCauseOrListedUnderItsOwnName) { run_while(drop_files); }

}  // namespace
}  // namespace switchback::desktop
