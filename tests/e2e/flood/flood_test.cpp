// The real server and bots over loopback, under a bounded flood.
#include "tests/e2e/flood/flood.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "common/net/enet/eviction.h"
#include "tests/e2e/http/fixtures.h"

namespace switchback {
namespace {

// A flood ends after this many rounds, whatever it waits for: about two minutes.
constexpr int kMaxRounds = 24'000;
constexpr std::chrono::milliseconds kRoundPause{5};

class Flooded : public HttpServerFixture {
 protected:
  Words bots(const std::string& name, Words words) const {
    words.insert(words.end(), {"--connect", to_string(game), "--report", folder.path(name)});
    return words;
  }

  bool service(Flood& flood, const std::function<bool()>& done) {
    for (; rounds < kMaxRounds && !done(); ++rounds) {
      flood.round();
      std::this_thread::sleep_for(kRoundPause);
    }
    return rounds < kMaxRounds;
  }

  int rounds = 0;
};

TEST_F(Flooded, BotsKeepDrivingAndANewOneJoins) {
  start({"--level", "proving-ground", "--max-players", "8"});
  Flood flood(game.port);
  const std::string rejected = R"(switchback_rejected_packets_total{cause="transport"})";
  BotsProcess drivers(bots("drivers", {"--count", "3"}));
  ASSERT_TRUE(drivers.wait_for("connected", 3)) << drivers.errors();
  const double rejected_before = metric(rejected);

  // Until every slot is taken, and has been fought over.
  ASSERT_TRUE(service(flood, [&] { return flood.evicted() >= 100; }));
  [[maybe_unused]] const double memory_when_full = metric("process_resident_memory_bytes");
  BotsProcess newcomer(bots("newcomer", {"--seconds", "2", "--link", "rtt=150"}));
  ASSERT_TRUE(service(flood, [&] { return !newcomer.running() && flood.evicted() >= 400; }));
  // On a loaded machine, the later stages take longer to reach.
  for (std::size_t stage = 0; stage < kStageCount; ++stage) {
    EXPECT_TRUE(service(flood, [&] { return flood.reached(static_cast<FloodStage>(stage)) >= 50; }))
        << "stage " << stage;
  }

  EXPECT_EQ(newcomer.wait(), 0) << newcomer.errors();
  EXPECT_EQ(Json::parse(read_text(folder.path("newcomer")))["connected"], 1);
  ASSERT_EQ(drivers.stop(), 0) << drivers.errors();
  const Json report = Json::parse(read_text(folder.path("drivers")));
  EXPECT_EQ(report["dropped"], 0);
  EXPECT_GT(report["mean_speed_mps"], 2);

  // The kernel drops what a server on a loaded machine has no time to read.
  EXPECT_GT(metric(rejected) - rejected_before, static_cast<double>(flood.junk_sent()) / 10);
#ifndef __SANITIZE_ADDRESS__  // which holds on to what is freed
  // The heap grows by huge pages of 2 MiB.
  EXPECT_LT(metric("process_resident_memory_bytes") - memory_when_full, 5 << 20);
#endif
  ASSERT_EQ(server->stop(), 0) << server->errors();
  // Hundreds were refused. The log takes 20 of those and one in 5 s, beside its usual lines.
  EXPECT_LT(std::ranges::count(server->errors(), '\n'), 80) << server->errors();
}

TEST(Eviction, TakesTheOldestOfTheNetworkThatHasTheMost) {
  std::vector<EvictionCandidate> waiting{
      {0x0a000001, 1, 0}, {0x0b000001, 4, 1}, {0x0b000002, 3, 2}, {0x0c000001, 2, 3}};
  EXPECT_EQ(choose_to_evict(waiting), 2U);
  waiting.push_back({0x0c0000ff, 5, 4});
  EXPECT_EQ(choose_to_evict(waiting), 3U);
  EXPECT_EQ(choose_to_evict({}), std::nullopt);
}

}  // namespace
}  // namespace switchback
