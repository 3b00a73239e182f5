// The real programs, over loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;
using Row = std::vector<double>;

std::vector<Row> rows_of(const std::string& path, const std::string& heading) {
  std::string text = read_text(path);
  EXPECT_THAT(text.substr(0, 50), testing::StartsWith(heading + "\n"));
  std::ranges::replace(text, ',', ' ');
  std::istringstream numbers(text.substr(heading.size()));
  std::vector<Row> rows;
  for (Row row(static_cast<std::size_t>(std::ranges::count(heading, ',')) + 1); numbers;) {
    for (double& cell : row) numbers >> cell;
    if (numbers) rows.push_back(row);
  }
  return rows;
}

class Bots : public testing::Test {
 protected:
  void serve(Words words = {}) {
    words.insert(words.end(), {"--state-dir", folder.path()});
    server = std::make_unique<ServerProcess>(words);
    address = server->address();
  }
  Words bot_arguments(Words words) const {
    words.insert(words.end(), {"--connect", address, "--report", folder.path("report")});
    return words;
  }
  ProcessResult drive(const Words& words) const {
    return run_to_end("switchback-bots", bot_arguments(words));
  }
  nlohmann::json report() const { return nlohmann::json::parse(read_text(folder.path("report"))); }

  TemporaryDirectory folder;
  std::unique_ptr<ServerProcess> server;
  std::string address;
};

TEST_F(Bots, DriveOnABadLinkAndShowWhatTheServerHadAndTheRunVerifies) {
  serve({"--level", "proving-ground", "--trace", folder.path("truth"), "--record",
         folder.path("run")});
  BotsProcess bots(bot_arguments({"--count", "3", "--link", "rtt=150,jitter=20,loss=5", "--threads",
                                  "2", "--trace", folder.path("shown")}));
  ASSERT_TRUE(bots.wait_for("connected", 3)) << bots.errors();
  // Some four seconds of three views of three vehicles.
  ASSERT_TRUE(wait_until([&] { return read_text(folder.path("shown")).size() > 120'000; }));
  ASSERT_EQ(bots.stop(), 0) << bots.errors();
  ASSERT_EQ(server->stop(), 0) << server->errors();
  EXPECT_EQ(report()["connected"], 3);
  EXPECT_EQ(report()["dropped"], 0);
  EXPECT_GT(report()["corrections"]["ignored"], 0);
  EXPECT_GT(report()["kbits_down"], 1);
  EXPECT_GT(report()["mean_speed_mps"], 2);

  std::map<std::pair<double, double>, Row> truth;
  for (const Row& row : rows_of(folder.path("truth"), "tick,vehicle,x,y,z"))
    truth[{row[0], row[1]}] = row;
  std::vector<double> errors;
  std::set<Row> seen;
  for (const Row& row : rows_of(folder.path("shown"), "tick,viewer,vehicle,x,y,z")) {
    ASSERT_TRUE(seen.insert({row[0], row[1], row[2]}).second);
    const auto real = truth.find({row[0], row[2]});
    if (row[1] != row[2] || real == truth.end()) continue;
    errors.push_back(std::hypot(row[3] - real->second[2], row[4] - real->second[3]));
  }
  ASSERT_GT(errors.size(), 500);
  std::ranges::sort(errors);
  // Ticks that were numbered one apart would differ by several centimeters.
  EXPECT_LT(errors[errors.size() / 2], 0.01);

  const ProcessResult replayed =
      run_to_end("switchback-lab", {"replay", folder.path("run"), "--verify"});
  EXPECT_EQ(replayed.status, 0) << replayed.output << replayed.errors;
  EXPECT_THAT(replayed.output, HasSubstr("vehicles: at most 3"));
}

TEST_F(Bots, ChurnLeavesAndJoinsAgain) {
  serve();
  BotsProcess bots(bot_arguments({"--behavior", "churn", "--count", "4"}));
  ASSERT_TRUE(bots.wait_for("connected", 4));
  ASSERT_TRUE(bots.wait_for("joins", 5)) << server->errors();
  EXPECT_EQ(bots.stop(), 0) << bots.errors();
  EXPECT_EQ(report()["connected"], 4);
}

TEST_F(Bots, AFullServerIsAFailureWithItsReason) {
  serve({"--max-players", "1"});
  const ProcessResult bots = drive({"--count", "2", "--seconds", "0"});
  EXPECT_EQ(bots.status, 1);
  EXPECT_THAT(bots.errors, HasSubstr("could not join: the server is full"));
  EXPECT_EQ(report()["connected"], 1);
}

TEST_F(Bots, AServerThatStopsDropsThem) {
  serve();
  BotsProcess bots(bot_arguments({"--count", "2"}));
  ASSERT_TRUE(bots.wait_for("connected", 2));
  server->stop();
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.errors(), HasSubstr("was dropped: the server has shut down"));
  EXPECT_EQ(report()["dropped"], 2);
}

TEST_F(Bots, OneThatVanishesSaysNoGoodbyeAndShowsInTheProgress) {
  serve({"--level", "proving-ground", "--grace", "3600"});
  BotsProcess bots(bot_arguments({"--behavior", "churn", "--vanish", "100"}));
  ASSERT_TRUE(bots.wait_for("joins", 2)) << bots.errors();
  EXPECT_GE(bots.count("vanished"), 1);
  EXPECT_THAT(server->errors(), testing::Not(HasSubstr(" left\n")));
  EXPECT_EQ(bots.stop(), 0) << bots.errors();
}

TEST_F(Bots, WithRejoinTheyFailOnlyIfTheyAreNotBackAtTheEnd) {
  serve({"--level", "proving-ground"});
  BotsProcess bots(bot_arguments({"--rejoin"}));
  ASSERT_TRUE(bots.wait_for("connected", 1));
  server->stop();
  ASSERT_TRUE(bots.wait_for("dropped", 1));
  EXPECT_EQ(bots.stop(), 1);
  EXPECT_EQ(report()["failed"], 1);
}

TEST_F(Bots, NeedThePasswordAndCanInsistOnAKeyThatSurvivesARestart) {
  const std::string password = folder.write("password", "open sesame\n");
  serve();
  const std::string key = server->public_key();
  server->stop();
  serve({"--password-file", password});
  EXPECT_THAT(drive({}).errors, HasSubstr("password is missing or wrong"));
  EXPECT_THAT(drive({"--password-file", password, "--server-key", std::string(64, '1')}).errors,
              HasSubstr("key"));
  EXPECT_EQ(report()["connected"], 0);
  EXPECT_EQ(drive({"--password-file", password, "--server-key", key, "--seconds", "0"}).status, 0);
}

TEST_F(Bots, ARecordingSurvivesAKilledServer) {
  serve({"--level", "proving-ground", "--record", folder.path("run")});
  const auto replay = [&] {
    return run_to_end("switchback-lab", {"replay", folder.path("run"), "--verify"});
  };
  BotsProcess bots(bot_arguments({}));
  ASSERT_TRUE(bots.wait_for("connected", 1));
  ASSERT_TRUE(wait_until([&] { return replay().output.find("at most 1") != std::string::npos; }));
  server->signal(SIGKILL);
  server->wait();
  const ProcessResult replayed = replay();
  EXPECT_EQ(replayed.status, 0);
  EXPECT_THAT(replayed.output, HasSubstr("cut short\nvehicles: at most 1"));
}

TEST_F(Bots, AMixTakesEachOfferedVehicleThatHasASeat) {
  serve({"--vehicle", "crate", "--vehicle", "sedan", "--vehicle", "boat"});
  const ProcessResult bots = drive({"--vehicle", "mixed", "--count", "3", "--seconds", "0"});
  EXPECT_EQ(bots.status, 0) << bots.errors;
  EXPECT_THAT(bots.errors, HasSubstr("mixing sedan, boat\n"));
  EXPECT_EQ(report()["connected"], 3);
}

TEST_F(Bots, BadArgumentsExitWithTwo) {
  address = "127.0.0.1:1";  // never reached
  for (const Words& words :
       {Words{"--link", "loss=200"}, Words{"--behavior", "fly"}, Words{"--count", "0"},
        Words{"--vanish", "5"}, Words{"--trace", folder.path("no/folder")}}) {
    const ProcessResult bots = drive(words);
    EXPECT_EQ(bots.status, 2);
    EXPECT_THAT(bots.errors, HasSubstr(words[0] == "--trace" ? words[1] : words[0]));
  }
}

}  // namespace
}  // namespace switchback
