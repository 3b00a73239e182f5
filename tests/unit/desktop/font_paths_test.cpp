// Where the client finds its fonts.
#include "client/desktop/platform/font_paths.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/process/files.h"

namespace switchback::desktop {
namespace {

// In a child process, since it changes the environment.
TEST(FontsDeathTest, AreFoundInTheUsersFolderAndThenInTheSharedOnes) {
  const TemporaryDirectory folder;
  const std::string own = folder.write("home/fonts/Inter-Made.otf", "");
  folder.write("second/fonts/inter/Inter-Made.otf", "");
  const std::string shared = folder.write("second/fonts/inter/Inter-Up.otf", "");
  const auto finds_them = [&] {
    setenv("XDG_DATA_HOME", folder.path("home").c_str(), 1);
    setenv("XDG_DATA_DIRS", (folder.path("first") + "::" + folder.path("second")).c_str(), 1);
    return find_font("Made") == own && find_font("Up") == shared && !find_font("Absent");
  };
  EXPECT_EXIT(std::_Exit(finds_them() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace switchback::desktop
