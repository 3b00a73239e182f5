// switchback-server beside a stand-in for Agones' sidecar.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/e2e/agones/stand_in.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Manner = StandIn::Manner;

class ServerInAFleet : public testing::Test {
 protected:
  void start(const std::string& variable, const std::string& idle = "0") {
    server.emplace(
        "switchback-server",
        std::vector<std::string>{"--bind", "127.0.0.1", "--port", "0", "--seconds", "300",
                                 "--vehicle", "sedan", "--level", "proving-ground", "--max-players",
                                 "5", "--agones-idle", idle, "--state-dir", folder.path()},
        Process::Environment{{"AGONES_SDK_HTTP_PORT", variable}});
  }
  Process join(const std::string& count) {
    return Process("switchback-bots", {"--connect", server->wait_for_line("listening on ").value(),
                                       "--light", "--count", count, "--seconds", "300"});
  }

  TemporaryDirectory folder;
  StandIn agones;
  const std::string port = std::to_string(agones.port());
  std::optional<Process> server;
};

TEST_F(ServerInAFleet, GoesFromReadyToAllocatedToShutdown) {
  agones.behave(Manner::kCutOff);
  start(port, "0.5");
  ASSERT_TRUE(server->wait_for_line("waiting for the Agones sidecar"));
  agones.behave(Manner::kSound);
  ASSERT_TRUE(wait_until([&] { return agones.now().state == "Ready"; }));
  ASSERT_TRUE(wait_until([&] { return agones.calls("POST /health") >= 2; }));

  Process bots = join("2");
  ASSERT_TRUE(wait_until([&] { return agones.now().players.size() == 2; }));
  EXPECT_TRUE(wait_until([&] { return agones.now().state == "Allocated"; }));
  EXPECT_EQ(agones.now().capacity, 5);

  bots.stop();
  EXPECT_EQ(server->wait(), 0);
  EXPECT_THAT(server->errors(), HasSubstr("has stayed empty"));
  EXPECT_TRUE(wait_until([&] { return agones.now().state == "Shutdown"; }));
}

TEST_F(ServerInAFleet, SaysShutdownOnSigterm) {
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.now().state == "Ready"; }));
  EXPECT_EQ(server->stop(), 0);
  EXPECT_TRUE(wait_until([&] { return agones.now().state == "Shutdown"; }));
}

TEST_F(ServerInAFleet, SidecarThatNeverFinishesHoldsUpNeitherPlayersNorTheExit) {
  agones.behave(Manner::kEndless);
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") > 0; }));
  Process bots = join("1");
  EXPECT_TRUE(bots.wait_for_line("1 of 1 bots have joined"));
  EXPECT_EQ(server->stop(), 0);
  EXPECT_THAT(server->errors(), HasSubstr("Agones was not told of the shutdown"));
}

TEST_F(ServerInAFleet, StaysHealthyWhileKubernetesStallsAndThenCatchesUp) {
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.now().state == "Ready"; }));
  agones.behave(Manner::kStalled);
  const int readings = agones.calls("GET /gameserver");
  const Process bots = join("1");
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") > readings; }));
  const int reports = agones.calls("POST /health");
  ASSERT_TRUE(wait_until([&] { return agones.calls("POST /health") >= reports + 4; }));
  EXPECT_EQ(agones.now().state, "Ready");

  agones.behave(Manner::kSound);
  EXPECT_TRUE(wait_until([&] { return agones.now().state == "Allocated"; }));
  EXPECT_TRUE(wait_until([&] { return agones.now().players.size() == 1; }));
}

TEST_F(ServerInAFleet, HealthWaitsBehindNoCallThatNeverEnds) {
  agones.edit([](auto& game_server) { game_server.only_call = "GET /gameserver"; });
  agones.behave(Manner::kEndless);
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") > 0; }));
  const int reports = agones.calls("POST /health");
  EXPECT_TRUE(wait_until([&] { return agones.calls("POST /health") >= reports + 3; }));
}

TEST_F(ServerInAFleet, RefusesWhatIsNoPort) {
  for (const char* text : {"http", "0", "65536", "-1", "80x"}) {
    start(text);
    EXPECT_EQ(server->wait(), 2) << text;
    EXPECT_THAT(server->errors(), HasSubstr("AGONES_SDK_HTTP_PORT"));
  }
}

}  // namespace
}  // namespace switchback
