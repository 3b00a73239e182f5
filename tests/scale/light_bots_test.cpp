// The real programs, over loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include "common/net/query/status_query.h"
#include "common/platform/clock.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::HasSubstr;

class LightBots : public testing::Test {
 protected:
  nlohmann::json report() const { return nlohmann::json::parse(read_text(folder.path("report"))); }

  // Until so many have been on the server for two seconds, by when they have its level.
  bool wait_for_players(std::ptrdiff_t count) {
    StatusQuery query;
    return wait_until([&] {
      query.ask(resolve_address(address), steady_seconds());
      query.poll(steady_seconds());
      return count ==
             std::ranges::count_if(query.find(resolve_address(address))->status.players,
                                   [](const ListedPlayer& each) { return each.seconds >= 2; });
    });
  }

  TemporaryDirectory folder;
  ServerProcess server{{"--level", "proving-ground", "--vehicle", "sedan", "--max-players", "12",
                        "--threads", "2", "--seconds", "600"}};
  std::string address = server.address();
};

TEST_F(LightBots, ShareOnePortAndThoseBeyondTheLimitAreToldWhy) {
  Process bots("switchback-bots", {"--connect", address, "--light", "--count", "14", "--seconds",
                                   "2", "--report", folder.path("report")});
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.errors(), HasSubstr("the server is full"));
  EXPECT_EQ(report()["failed"], 2);
  EXPECT_EQ(report()["dropped"], 0);
  server.stop();
  const std::string log = server.errors();
  const auto origin_of = [&](const std::string& bot) {
    const std::size_t from = log.find(" joined from ", log.find(bot + " joined"));
    return log.substr(from, log.find('\n', from) - from);
  };
  EXPECT_EQ(origin_of("Bot 1"), origin_of("Bot 2"));
  EXPECT_THAT(log, HasSubstr("Bot 1 left"));
}

TEST_F(LightBots, OnAnEmulatedLinkAreDroppedWhenTheServerStops) {
  Process bots("switchback-bots", {"--connect", address, "--light", "--count", "2", "--link",
                                   "rtt=50", "--report", folder.path("report")});
  ASSERT_TRUE(wait_for_players(2)) << bots.errors();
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
