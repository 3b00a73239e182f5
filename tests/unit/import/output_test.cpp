#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "common/content/image/png_reader.h"
#include "common/content/load.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/job/level_preview.h"
#include "tests/support/process/process.h"

namespace switchback::importer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

class Output : public testing::Test {
 protected:
  // Returns the name that the file was given.
  std::string commit(
      const std::string& level, const std::string& heights,
      const std::function<void(const std::string&)>& check = [](auto&) {}) {
    OutputFolder output(folder.path("a/b/"), kLevelFile, source);
    std::string name = output.add("heights.png", heights);
    output.commit(level, check);
    return name;
  }

  // Every file and folder.
  std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      found[entry.path().filename()] = entry.is_directory() ? "" : read_text(entry.path());
    }
    return found;
  }

  TemporaryDirectory folder;
  std::string source;
};

TEST_F(Output, AFailureChangesNothing) {
  const auto fail = [](auto&) { throw InputError("bad"); };
  EXPECT_THROW(commit("new", "new", fail), InputError);
  EXPECT_THAT(contents(), testing::IsEmpty());
  commit("old", "old heights");
  const auto before = contents();
  EXPECT_THROW(commit("new", "new", fail), InputError);
  EXPECT_EQ(contents(), before);
}

TEST_F(Output, ASignalChangesNothing) {
  commit("old", "old heights");
  const auto before = contents();
  const auto stop = [](auto&) { std::raise(SIGTERM); };
  EXPECT_EXIT(commit("new", "new", stop), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(contents(), before);
}

TEST_F(Output, AnEarlierImportIsReplacedAndAUsersFilesAreNot) {
  folder.write("a/b/heights.png", "mine");
  EXPECT_EQ(commit("first", "1"), "heights-2.png");
  EXPECT_EQ(commit("second", "2"), "heights-2.png");
  EXPECT_THAT(contents(),
              ElementsAre(Key(".switchback-import"), Key("a"), Key("b"), Pair("heights-2.png", "2"),
                          Pair("heights.png", "mine"), Pair("level.toml", "second")));
}

TEST_F(Output, AnEditedLevelIsKeptWithItsFiles) {
  commit("first", "1");
  folder.write("a/b/level.toml", "edited");
  commit("second", "2");
  EXPECT_THAT(contents(),
              testing::IsSupersetOf({Pair("level-old.toml", "edited"), Pair("heights.png", "1"),
                                     Pair("level.toml", "second")}));
}

TEST_F(Output, TheSourceIsNeverReplaced) {
  commit("first", "1");
  source = folder.path("a/b/heights.png");
  commit("second", "2");
  EXPECT_EQ(read_text(source), "1");
}

TEST_F(Output, AUsersNameStaysText) {
  const std::string name = "a\"\\ é\n[terrain]";
  ImportJob job({folder.write("in", ""), folder.path("out"), name});
  job.toml().table("terrain");
  job.toml().point("size_m", Vec2{10, 10});
  job.toml().table("surface", "wet \"road\".x");
  const Level level = job.finish_level();
  EXPECT_EQ(level.name, "a\"\\ é\\x0a[terrain]");
  EXPECT_EQ(level.surfaces.back().name, "wet \"road\".x");
}

TEST_F(Output, ThePreviewHasNorthAtTheTop) {
  const Level level = parse_level(
      "format = 1\nterrain = {size_m = [200, 100], cell_m = 1, surface = 'grass'}\n"
      "patch = [{center_m = [50, 25], size_m = [20, 20], surface = 'ice'}]",
      "f");
  const Picture picture = PngFile(folder.write("p.png", draw_preview(level))).read_all();
  ASSERT_EQ(picture.width(), 2 * picture.height());
  const int right = picture.width() * 3 / 4;
  EXPECT_EQ(picture.packed(right, picture.height() / 4), 0xcfe6f2);
  EXPECT_EQ(picture.packed(right, picture.height() * 3 / 4), 0x679644);
}

TEST_F(Output, TheProgramsFolderCanBeMovedAndDrivenOn) {
  const std::string raw = folder.write("flat.r16", std::string(5000, '\x01'));
  const ProcessResult refused =
      run_to_end("switchback-import", {"terrain", raw, "--size", "9x9", "--out", folder.path("a")});
  EXPECT_EQ(refused.status, 2);
  const ProcessResult imported =
      run_to_end("switchback-import", {"terrain", raw, "--out", folder.path("a")});
  ASSERT_EQ(imported.status, 0) << imported.errors;
  EXPECT_THAT(imported.errors, HasSubstr("assumed: it is 50 by 50 samples"));
  std::filesystem::remove(raw);
  std::filesystem::rename(folder.path("a"), folder.path("b"));
  EXPECT_GT(PngFile(folder.path("b/preview.png")).header().width, 500);
  const ProcessResult driven =
      run_to_end("switchback-lab", {"drive", "--vehicle", "sedan", "--level",
                                    folder.path("b/level.toml"), "--seconds", "1", "--out", "-"});
  EXPECT_EQ(driven.status, 0) << driven.errors;
}

}  // namespace
}  // namespace switchback::importer
