// The real programs, over loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;

class LightBots : public testing::Test {
 protected:
  nlohmann::json report() const { return nlohmann::json::parse(read_text(folder.path("report"))); }

  TemporaryDirectory folder;
  Process server{"switchback-server",
                 {"--bind", "127.0.0.1", "--port", "0", "--state-dir", folder.path(), "--level",
                  "proving-ground", "--vehicle", "sedan", "--max-players", "12", "--threads", "2",
                  "--seconds", "600"}};
  std::string address = server.wait_for_line("listening on ").value_or("");
};

TEST_F(LightBots, ShareOnePortAndThoseBeyondTheLimitAreToldWhy) {
  Process bots("switchback-bots", {"--connect", address, "--light", "--count", "14", "--report",
                                   folder.path("report")});
  ASSERT_TRUE(bots.wait_for_line("12 of 14 bots have joined")) << bots.errors();
  EXPECT_EQ(bots.stop(), 1);
  EXPECT_THAT(bots.errors(), HasSubstr("the server is full"));
  EXPECT_EQ(report()["failed"], 2);
  EXPECT_EQ(report()["dropped"], 0);
  const std::string from = server.wait_for_line("Bot 1 joined from ").value_or("nowhere");
  EXPECT_EQ(server.wait_for_line("Bot 2 joined from "), from);
  EXPECT_TRUE(server.wait_for_line("Bot 1 left"));
}

TEST_F(LightBots, OnAnEmulatedLinkAreDroppedWhenTheServerStops) {
  Process bots("switchback-bots", {"--connect", address, "--light", "--count", "2", "--link",
                                   "rtt=50", "--report", folder.path("report")});
  ASSERT_TRUE(bots.wait_for_line("2 of 2 bots have joined")) << bots.errors();
  EXPECT_EQ(server.stop(), 0);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_EQ(report()["dropped"], 2);
}

TEST(LightOptions, RefuseWhatNeedsPrediction) {
  for (const char* option : {"--draw-corrections", "--behavior=ram", "--correction=direct"}) {
    const ProcessResult bots =
        run_to_end("switchback-bots", {"--connect", "127.0.0.1:1", "--light", option});
    EXPECT_EQ(bots.status, 2);
    EXPECT_THAT(bots.errors, HasSubstr("--light bots"));
  }
}

}  // namespace
}  // namespace switchback
