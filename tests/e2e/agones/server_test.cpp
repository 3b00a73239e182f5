// switchback-server beside a fake of Agones' sidecar.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/e2e/agones/fake_sidecar.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using RoamBehavior = FakeSidecar::RoamBehavior;

class ServerInAFleet : public testing::Test {
 protected:
  void start(const std::string& variable, const std::string& idle = "0") {
    server.emplace(
        std::vector<std::string>{"--seconds", "300", "--vehicle", "sedan", "--level",
                                 "proving-ground", "--max-players", "5", "--agones-idle", idle},
        Process::Environment{{"AGONES_SDK_HTTP_PORT", variable}});
  }
  BotsProcess join(const std::string& count) {
    return BotsProcess({"--connect", server->address(), "--count", count, "--seconds", "300"});
  }

  FakeSidecar agones;
  const std::string port = std::to_string(agones.port());
  std::optional<ServerProcess> server;
};

TEST_F(ServerInAFleet, GoesFromReadyToAllocatedToShutdown) {
  agones.set_behavior(RoamBehavior::kCutOff);
  start(port, "0.5");
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") >= 2; }));
  agones.set_behavior(RoamBehavior::kNormal);
  ASSERT_TRUE(wait_until([&] { return agones.game_server().state == "Ready"; }));
  ASSERT_TRUE(wait_until([&] { return agones.calls("POST /health") >= 2; }));

  BotsProcess bots = join("2");
  ASSERT_TRUE(wait_until([&] { return agones.game_server().players.size() == 2; }));
  EXPECT_TRUE(wait_until([&] { return agones.game_server().state == "Allocated"; }));
  EXPECT_EQ(agones.game_server().capacity, 5);

  bots.stop();
  EXPECT_EQ(server->wait(), 0);
  EXPECT_THAT(server->errors(), HasSubstr("has stayed empty"));
  EXPECT_TRUE(wait_until([&] { return agones.game_server().state == "Shutdown"; }));
}

TEST_F(ServerInAFleet, SaysShutdownOnSigterm) {
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.game_server().state == "Ready"; }));
  EXPECT_EQ(server->stop(), 0);
  EXPECT_TRUE(wait_until([&] { return agones.game_server().state == "Shutdown"; }));
}

TEST_F(ServerInAFleet, SidecarThatNeverFinishesHoldsUpNeitherPlayersNorTheExit) {
  agones.set_behavior(RoamBehavior::kEndless);
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") > 0; }));
  BotsProcess bots = join("1");
  EXPECT_TRUE(bots.wait_for("connected", 1));
  EXPECT_EQ(server->stop(), 0);
  EXPECT_THAT(server->errors(), HasSubstr("Agones was not told of the shutdown"));
}

TEST_F(ServerInAFleet, StaysHealthyWhileKubernetesStallsAndThenCatchesUp) {
  start(port);
  ASSERT_TRUE(wait_until([&] { return agones.game_server().state == "Ready"; }));
  agones.set_behavior(RoamBehavior::kStalled);
  const int readings = agones.calls("GET /gameserver");
  const BotsProcess bots = join("1");
  ASSERT_TRUE(wait_until([&] { return agones.calls("GET /gameserver") > readings; }));
  const int reports = agones.calls("POST /health");
  ASSERT_TRUE(wait_until([&] { return agones.calls("POST /health") >= reports + 4; }));
  EXPECT_EQ(agones.game_server().state, "Ready");

  agones.set_behavior(RoamBehavior::kNormal);
  EXPECT_TRUE(wait_until([&] { return agones.game_server().state == "Allocated"; }));
  EXPECT_TRUE(wait_until([&] { return agones.game_server().players.size() == 1; }));
}

TEST_F(ServerInAFleet, HealthWaitsBehindNoCallThatNeverEnds) {
  agones.edit([](auto& game_server) { game_server.only_call = "GET /gameserver"; });
  agones.set_behavior(RoamBehavior::kEndless);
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
