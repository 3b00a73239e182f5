// What the programs do to the files around them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "proto/recording/reader.h"
#include "server/ops/store/sqlite.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The programs run in a folder with a level, a vehicle and its model.
class Outputs : public testing::Test {
 protected:
  Outputs() {
    fs::current_path(folder.path());
    for (const char* name : {"park.toml", "van.toml", "van.gltf", "imported"}) {
      fs::copy(source_path("tests/release/0.1.0/") + name, name);
    }
    setenv("XDG_STATE_HOME", home.path().c_str(), 1);
  }
  ~Outputs() override { fs::current_path("/"); }

  static std::map<std::string, std::string> files() {
    std::map<std::string, std::string> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(".")) {
      if (entry.is_regular_file()) found[entry.path()] = read_text(entry.path());
    }
    return found;
  }
  static void expect_refusal(const std::string& program, const Words& words,
                             const std::string& message) {
    const auto before = files();
    const ProcessResult finished = run_to_end(program, words);
    EXPECT_EQ(finished.status, 2) << testing::PrintToString(words);
    EXPECT_THAT(finished.errors, HasSubstr(message));
    EXPECT_TRUE(files() == before) << testing::PrintToString(words);
  }
  static int ticks_in(const std::string& report) {
    return nlohmann::json::parse(read_text(report))["ticks"];
  }

  TemporaryDirectory folder;
  TemporaryDirectory home;
  Words server{"--bind", "127.0.0.1", "--port", "0", "--level", "park.toml"};
  Words brief = server + Words{"--fast", "--seconds", "1"};
  Words all_three{"--record", "run.sbrec", "--trace", "run.csv", "--report", "run.json"};
  Words drive{"drive", "--vehicle", "van.toml", "--level", "imported/level.toml", "--seconds", "1"};
};

TEST_F(Outputs, TheServerRefusesAFileThatItReadsByAnyName) {
  ASSERT_EQ(
      run_to_end("switchback-server", brief + Words{"--state-dir", "st", "--key-file", "k"}).status,
      0);
  folder.write("settings.toml", "ai = 0\n");
  folder.write("pw", "secret\n");
  fs::create_symlink("van.toml", "soft");
  fs::create_hard_link("van.toml", "hard");
  fs::create_directory_symlink("st", "linked");
  for (const Words& words :
       std::vector<Words>{{"--state-dir", "st", "--record", "st/server.db"},
                          {"--state-dir", "st", "--trace", "linked/server.db-journal"},
                          {"--key-file", "k", "--report", "k"},
                          {"--password-file", "pw", "--trace", "st/../pw"},
                          {"--config", "settings.toml", "--report", "settings.toml"},
                          {"--vehicle", "van.toml", "--report", "van.toml"},
                          {"--report", "soft"},
                          {"--record", "hard"},
                          {"--record", "van.gltf"},
                          {"--level", "imported/level.toml", "--trace", "imported/heights.png"}}) {
    expect_refusal("switchback-server", brief + words, "which this run reads");
  }
  for (const char* of_another_server : {"st/server.db", "k"}) {
    expect_refusal("switchback-server", brief + Words{"--report", of_another_server},
                   "a database or a key");
  }
}

TEST_F(Outputs, TwoOutputsShareNoFileButMayShareADevice) {
  fs::create_symlink("unmade", "link");
  expect_refusal("switchback-server", brief + Words{"--trace", "a", "--report", "./a"},
                 "the same file");
  expect_refusal("switchback-server", brief + Words{"--record", "link", "--report", "unmade"},
                 "the same file");
  expect_refusal("switchback-bots", {"--connect", "127.0.0.1:1", "--trace", "a", "--progress", "a"},
                 "the same file");
  const ProcessResult finished = run_to_end(
      "switchback-server",
      brief + Words{"--trace", "/dev/null", "--record", "/dev/null", "--report", "/dev/stdout"});
  EXPECT_EQ(nlohmann::json::parse(finished.output)["ticks"], 60) << finished.errors;
}

TEST_F(Outputs, ToolsReplaceOnlyTheKindOfFileThatTheyWrite) {
  folder.write("pw", "secret\n");
  folder.write("notes.txt", "Do not lose this.\n");
  ServerProcess game(server + Words{"--password-file", "pw"});
  const Words bots{"--connect", game.address(), "--password-file", "pw", "--seconds", "1.5"};
  expect_refusal("switchback-bots", bots + Words{"--report", "pw"}, "which this run reads");
  expect_refusal("switchback-lab", drive + Words{"--out", "imported/heights.png"},
                 "which this run reads");
  expect_refusal("switchback-lab", drive + Words{"--out", "notes.txt"},
                 "is not the log of a drive");
  for (const char* option : {"--report", "--trace", "--progress"}) {
    expect_refusal("switchback-bots", bots + Words{option, "notes.txt"}, "so it stays");
  }
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(run_to_end("switchback-lab", drive + Words{"--out", "drive.csv"}).status, 0);
    const ProcessResult finished = run_to_end(
        "switchback-bots",
        bots + Words{"--report", "bots.json", "--trace", "bots.csv", "--progress", "bots.jsonl"});
    EXPECT_EQ(finished.status, 0) << finished.errors;
  }
  EXPECT_FALSE(fs::exists("bots-1.json"));
}

TEST_F(Outputs, AToolThatIsKilledLeavesItsEarlierResults) {
  ServerProcess game(server);
  const Words bots{"--connect", game.address(), "--report", "bots.json", "--trace", "bots.csv"};
  ASSERT_EQ(run_to_end("switchback-bots", bots + Words{"--seconds", "0.5"}).status, 0);
  const std::string before = read_text("bots.json") + read_text("bots.csv");
  BotsProcess killed(bots);
  ASSERT_TRUE(killed.wait_for("connected", 1));
  killed.signal(SIGKILL);
  killed.wait();
  EXPECT_TRUE(read_text("bots.json") + read_text("bots.csv") == before);
}

TEST_F(Outputs, ARestartKeepsEarlierResultsAndAFailedStartMovesNothing) {
  fs::create_directory("kept");
  fs::create_symlink("kept/trace.csv", "run.csv");
  for (const char* seconds : {"1", "2", "3"}) {
    ASSERT_EQ(
        run_to_end("switchback-server", brief + all_three + Words{"--seconds", seconds}).status, 0);
  }
  for (const auto& [number, ticks] :
       {std::pair<std::string, int>{"-1", 60}, {"-2", 120}, {"", 180}}) {
    EXPECT_EQ(ticks_in("run" + number + ".json"), ticks);
    EXPECT_EQ(Recording("run" + number + ".sbrec").last_tick(), ticks);
    const std::string trace = read_text("kept/trace" + number + ".csv");
    EXPECT_EQ(std::stoi(trace.substr(trace.rfind('\n', trace.size() - 2))), ticks);
  }
  expect_refusal("switchback-server", brief + all_three + Words{"--record", "kept"}, "is a folder");
  expect_refusal("switchback-server", brief + all_three + Words{"--level", "van.toml"}, "van.toml");
}

TEST_F(Outputs, TwoServersOnOnePathKeepAllThatEachWrote) {
  Process first("switchback-server", server + all_three);
  ASSERT_TRUE(wait_until([] { return fs::exists("run.sbrec"); }));
  ASSERT_EQ(run_to_end("switchback-server", brief + all_three).status, 0);
  ASSERT_EQ(first.stop(), 0);
  EXPECT_EQ(Recording("run.sbrec").last_tick(), 60);
  EXPECT_EQ(ticks_in("run-1.json"), 60);
  EXPECT_TRUE(Recording("run-1.sbrec").complete());
  EXPECT_EQ(Recording("run-1.sbrec").last_tick(), ticks_in("run.json"));
}

TEST_F(Outputs, AKillLeavesNoEmptyReportAndNoHalfRow) {
  Process killed("switchback-server", server + all_three + Words{"--fast", "--seconds", "3000"});
  ASSERT_TRUE(
      wait_until([] { return fs::exists("run.csv") && fs::file_size("run.csv") > 100'000; }));
  killed.signal(SIGKILL);
  killed.wait();
  EXPECT_FALSE(fs::exists("run.json"));
  const std::string trace = read_text("run.csv");
  EXPECT_EQ(trace.back(), '\n');
  // These are all the places at which Linux can cut a write.
  for (std::size_t end = 4096; end <= trace.size(); end += 4096) ASSERT_EQ(trace[end - 1], '\n');
}

TEST_F(Outputs, SighupEndsARunLikeSigtermExceptUnderNohup) {
  ServerProcess game(server + all_three);
  Process bots("nohup", {program_path("switchback-bots"), "--connect", game.address(), "--progress",
                         "bots.jsonl"});
  ASSERT_TRUE(wait_until([] { return fs::exists("bots.jsonl"); }));
  bots.signal(SIGHUP);
  ASSERT_TRUE(
      wait_until([] { return fs::exists("bots.jsonl") && fs::file_size("bots.jsonl") > 1000; }));
  game.signal(SIGHUP);
  EXPECT_EQ(game.wait(), 0);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.errors(), HasSubstr("the server has shut down"));
  EXPECT_EQ(Recording("run.sbrec").last_tick(), ticks_in("run.json"));
}

TEST_F(Outputs, AServerThatCannotUseItsDefaultDatabaseDoesNotStart) {
  ASSERT_EQ(run_to_end("switchback-server", brief).status, 0);
  {
    sqlite::Connection other(home.path("switchback/server.db"), {});
    other.run("BEGIN EXCLUSIVE");
    expect_refusal("switchback-server", brief, "locked");
  }
  home.write("switchback/server.db", "");
  expect_refusal("switchback-server", brief, "is empty");
  setenv("XDG_STATE_HOME", folder.path("van.toml").c_str(), 1);
  expect_refusal("switchback-server", brief, "give --state-dir");
}

TEST_F(Outputs, AKeyFileWithAChangedDigitIsRefused) {
  ASSERT_EQ(run_to_end("switchback-server", brief + Words{"--key-file", "k"}).status, 0);
  std::string text = read_text("k");
  char& digit = text[text.find('\n') + 20];
  digit = digit == '0' ? '1' : '0';
  folder.write("k", text);
  expect_refusal("switchback-server", brief + Words{"--key-file", "k"}, "is damaged");
}

TEST_F(Outputs, AnEmptyPasswordVariableOpensNoServer) {
  for (const std::string name : {"SWITCHBACK_PASSWORD", "SWITCHBACK_PASSWORD_FILE"}) {
    const Words started{name + "=", program_path("switchback-server")};
    expect_refusal("env", started + brief, name + " is set but empty");
    EXPECT_EQ(run_to_end("env", started + brief + Words{"--password-file", folder.write("pw", "x")})
                  .status,
              0);
  }
}

}  // namespace
}  // namespace switchback
