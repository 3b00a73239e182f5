#include <gmock/gmock.h>

#include <filesystem>

#include "client/desktop/settings/settings_file.h"
#include "common/core/error.h"
#include "tests/support/process/files.h"

namespace switchback::desktop {
namespace {

using testing::HasSubstr;

ClientOptions options_of(std::vector<const char*> flags) {
  flags.insert(flags.begin(), "switchback-client");
  return parse_client_options(static_cast<int>(flags.size()), flags.data()).value();
}

class SavedSettings : public testing::Test {
 protected:
  SettingsFile open(const std::vector<const char*>& flags = {}) {
    options = options_of(flags);
    return {folder.path(), options};
  }

  TemporaryDirectory folder;
  ClientOptions options;
};

TEST(StartOptions, OpenTheMenuUnlessThereIsAServerOrARecording) {
  EXPECT_TRUE(options_of({}).menu);
  EXPECT_TRUE(options_of({"--name", "Ada"}).menu);
  EXPECT_FALSE(options_of({"--connect", "127.0.0.1:7777"}).menu);
  EXPECT_FALSE(options_of({"--replay", "run.sbr"}).menu);
  EXPECT_THROW(options_of({"--replay", "run.sbr", "--connect", "127.0.0.1"}), InputError);
}

TEST_F(SavedSettings, AdminTokenIsOnlyForANamedServer) {
  const std::string token = folder.write("token", std::string(32, 't'));
  EXPECT_THROW(options_of({"--admin-token-file", token.c_str()}), InputError);
  EXPECT_EQ(options_of({"--admin-token-file", token.c_str(), "--connect", "127.0.0.1"}).admin_token,
            std::string(32, 't'));
}

TEST_F(SavedSettings, EveryValueComesBackInTheNextRun) {
  const Settings chosen{.name = "\"Ada\" \\ 愛達 {0}\t",
                        .vehicle = "tank",
                        .spectate = true,
                        .language = Language::kTraditionalChinese,
                        .quality = Quality::kHigh,
                        .volume = 0.3,
                        .host = {"circuit", "race", "laps=5", 7, 0.6, "buggy", true, 7000},
                        .recent = {{"127.0.0.1:1"}, {"127.0.0.1:2"}}};
  SettingsFile first = open();
  first.settings() = chosen;
  first.save();
  EXPECT_THAT(read_text(folder.path("settings.toml")), HasSubstr("\nformat = 1\n"));
  EXPECT_EQ(open().settings(), chosen);
  EXPECT_EQ(options.replica.name, chosen.name);
  EXPECT_EQ(options.language, chosen.language);
  EXPECT_EQ(options.quality, chosen.quality);
  EXPECT_EQ(options.volume, chosen.volume);
  EXPECT_EQ(options.replica.vehicle, "");
}

TEST_F(SavedSettings, PreferencesComeBackButNotTheTelemetryFlag) {
  EXPECT_EQ(open().settings().preferences.telemetry, "");
  Preferences chosen{70, 1.5, true, 0.2, true, 0, "127.0.0.1:5300"};
  SettingsFile first = open();
  first.settings().preferences = chosen;
  first.save();
  SettingsFile second = open({"--telemetry", "localhost:5301"});
  EXPECT_EQ(options.preferences.telemetry, "localhost:5301");
  second.settings().preferences.mph = chosen.mph = false;
  second.save();
  open();
  EXPECT_EQ(options.preferences, chosen);
  for (const char* wrong : {"127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:53x", ":53"})
    EXPECT_THROW(options_of({"--telemetry", wrong}), InputError) << wrong;
}

TEST_F(SavedSettings, FlagsWinAndAreNotSaved) {
  folder.write("settings.toml", "format = 1\nname = 'Ada'\nvolume = 0.5\nlanguage = 'zh-Hant'\n");
  SettingsFile file = open({"--name", "Bob", "--language", "en", "--vehicle", "truck"});
  EXPECT_EQ(options.replica.name, "Bob");
  EXPECT_EQ(options.language, Language::kEnglish);
  EXPECT_EQ(file.settings().vehicle, "truck");
  file.settings().volume = 0.7;
  file.save();
  EXPECT_EQ(open().settings(),
            (Settings{.name = "Ada", .language = Language::kTraditionalChinese, .volume = 0.7}));
}

TEST_F(SavedSettings, TwoClientsKeepEachOthersChanges) {
  SettingsFile first = open();
  SettingsFile second = open();
  first.settings().name = "Ada";
  second.settings().volume = 0;
  first.save();
  second.save();
  EXPECT_EQ(open().settings(), (Settings{.name = "Ada", .volume = 0}));
}

TEST_F(SavedSettings, BrokenFileIsReportedAndKept) {
  for (const auto& [text, cause] :
       {std::pair{"format = 1\nvolume = 11\n", "settings.toml:2: volume"},
        {"format = 1\nnmae = 'Ada'\n", "\"name\""},
        {"format = 2\n", "newer Switchback"},
        {"format = 1\nname = Ada\n", "settings.toml:2"}}) {
    const std::string path = folder.write("settings.toml", text);
    SettingsFile file = open();
    EXPECT_THAT(file.error_text(), HasSubstr(cause));
    EXPECT_EQ(file.settings(), Settings{});
    file.settings().name = "Bob";
    file.save();
    EXPECT_EQ(read_text(path), text);
  }
}

TEST_F(SavedSettings, FileFromAWindowsEditorReads) {
  folder.write("settings.toml",
               "\xef\xbb\xbf"
               "format = 1\r\nname = \"Zoë\"\r\n\r\n[host]\r\nai = 5\r\n");
  EXPECT_EQ(open().settings(), (Settings{.name = "Zoë", .host = {.ai = 5}}));
}

TEST_F(SavedSettings, LinkToTheFileStaysALink) {
  const std::string real = folder.write("dotfiles/mine.toml", "format = 1\n");
  std::filesystem::create_symlink(real, folder.path("settings.toml"));
  SettingsFile file = open();
  file.settings().name = "Ada";
  file.save();
  EXPECT_THAT(read_text(real), HasSubstr("name = \"Ada\""));
}

TEST(RecentServers, LatestComesFirstOnceAndTheOldestGoes) {
  Settings settings;
  for (int port = 1; port <= 9; ++port) settings.remember("localhost:" + std::to_string(port));
  settings.remember("LocalHost:5");
  ASSERT_EQ(settings.recent.size(), kMaxRecentServers);
  EXPECT_EQ(settings.recent[0].address, "LocalHost:5");
  EXPECT_EQ(settings.recent[1].address, "localhost:9");
  EXPECT_EQ(settings.recent.back().address, "localhost:2");
}

TEST_F(SavedSettings, KeepAnEditedFileOnce) {
  const std::string edited = "format = 1\n# For the stream.\nname = 'Ada'\n";
  folder.write("settings.toml", edited);
  SettingsFile file = open();
  for (const char* name : {"Grace", "Edith"}) {
    file.settings().name = name;
    file.save();
  }
  EXPECT_EQ(open().settings().name, "Edith");
  EXPECT_EQ(read_text(folder.path("settings-1.toml")), edited);
  EXPECT_FALSE(std::filesystem::exists(folder.path("settings-2.toml")));
}

}  // namespace
}  // namespace switchback::desktop
