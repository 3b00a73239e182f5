// A server with many players: threads, staggering, joining, memory and overload.
#include "tests/scale/crowd.h"

#include <gtest/gtest.h>

#include "common/net/secure_transport.h"
#include "server/authority/replication/snapshot_phases.h"
#include "server/authority/snapshot_rate_controller.h"
#include "server/authority/tick_pacer.h"
#include "tests/support/allocations/allocations.h"

namespace switchback {
namespace {

std::vector<Bytes> snapshots_with(int threads) {
  BotCrowd crowd(threads);
  std::vector<Bytes> sent;
  crowd.spy->on_send = [&](Channel channel, ByteView bytes) {
    if (channel == Channel::kState) sent.emplace_back(bytes.begin(), bytes.end());
  };
  crowd.join(20);
  crowd.join(20, parse_link_spec("rtt=150,jitter=20,loss=5"));
  crowd.run(2);
  crowd.start_driving();
  crowd.run(3);
  for (LightBot& bot : crowd.bots) EXPECT_EQ(bot.counts().unreadable, 0);
  return sent;
}

TEST(BotCrowd, SnapshotsAreTheSameBytesOnAnyNumberOfThreads) {
  const std::vector<Bytes> alone = snapshots_with(1);
  EXPECT_GT(alone.size(), 40 * 20 * 3);
  EXPECT_TRUE(snapshots_with(2) == alone);
  EXPECT_TRUE(snapshots_with(5) == alone);
}

TEST(Threads, FollowTheNumberOfVehiclesUpToTheirLimit) {
  MemoryNetwork network;
  const std::unique_ptr<Transport> listener = network.listen();
  Authority authority(*listener, BotCrowd::lattice(), {{"sedan", load_vehicle("sedan")}},
                      {.threads = 3, .scales_threads = true});
  const auto threads_with = [&](std::size_t count) {
    const std::vector<VehicleState>& vehicles = authority.world().state().vehicles;
    while (vehicles.size() > count) authority.apply(Despawn{vehicles.back().id});
    for (std::size_t i = vehicles.size(); i < count; ++i) {
      const std::size_t row = i / 32;
      const Vec2 at{10.0 * static_cast<double>(i % 32), 10.0 * static_cast<double>(row)};
      authority.spawn(ModelId{0}, Placement{.at = at});
    }
    authority.tick(static_cast<double>(authority.world().tick()) / 60);
    return authority.threads();
  };
  EXPECT_EQ(threads_with(250), 1);
  EXPECT_EQ(threads_with(251), 2);
  EXPECT_EQ(threads_with(240), 2) << "one who comes and goes changes nothing";
  EXPECT_EQ(threads_with(1000), 3);
  EXPECT_EQ(threads_with(64), 1);
}

TEST(BotCrowd, BotsCircleWithFullViewsAndEachTickHasItsShareOfSnapshots) {
  BotCrowd crowd;
  crowd.join(30);
  crowd.run(1);
  crowd.start_driving();
  crowd.run(5);
  for (LightBot& bot : crowd.bots) bot.counts() = {};
  for (int tick = 0; tick < 600; ++tick) {
    const std::uint64_t before = crowd.authority.statistics().snapshots;
    crowd.run(0.01);
    ASSERT_EQ(crowd.authority.statistics().snapshots - before, 10);
    ASSERT_TRUE(crowd.authority.world().events().empty());
  }
  for (LightBot& bot : crowd.bots) {
    EXPECT_EQ(bot.counts().snapshots, 200);
    EXPECT_EQ(bot.counts().fewest_in_view, 8);
    EXPECT_NEAR(bot.counts().speeds / 200, 8.5, 1.5);
  }
}

TEST(SnapshotPhases, NeighborsShareATickAndEachTickHasAsMany) {
  Random random(1);
  std::vector<int> phases(120);
  std::vector<PlacedPhase> clients;
  clients.reserve(phases.size());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const std::size_t place = i * 49 % 120;  // shuffles them
    clients.push_back(
        {{random.between(0, 100), 10.0 * static_cast<double>(place)}, &phases[place]});
  }
  assign_phases_by_place(clients, 60, 20);
  for (std::size_t i = 0; i < phases.size(); ++i) EXPECT_EQ(phases[i], i / 40);
  assign_phases_by_place(clients, 60, 25);
  for (std::size_t i = 0; i < phases.size(); ++i) EXPECT_EQ(phases[i], i / 10);
}

TEST(BotCrowd, ACrowdThatIsRegroupedKeepsItsRateAndItsEvenTicks) {
  BotCrowd crowd;
  crowd.join(150);
  crowd.run(3);
  crowd.start_driving();
  for (LightBot& bot : crowd.bots) bot.counts() = {};
  for (int tick = 0; tick < 600; ++tick) {
    const std::uint64_t before = crowd.authority.statistics().snapshots;
    crowd.run(0.01);
    ASSERT_EQ(crowd.authority.statistics().snapshots - before, 50);
  }
  for (LightBot& bot : crowd.bots) {
    EXPECT_NEAR(static_cast<double>(bot.counts().snapshots), 200, 1);
    EXPECT_EQ(bot.counts().unreadable, 0);
  }
}

TEST(BotCrowd, ARushOfJoinersIsToldOfInBatchesAndEveryRosterEndsWhole) {
  BotCrowd crowd;
  crowd.join(192);
  crowd.run(1);
  int messages = 0;
  crowd.spy->on_send = [&](Channel channel, ByteView) {
    messages += channel == Channel::kMessages ? 1 : 0;
  };
  for (int tick = 0; tick < 60; ++tick) {
    crowd.join(1);
    crowd.run(0.01);
  }
  // 64 a tick about the joiners, and to each a welcome and four batches of the whole roster.
  EXPECT_LE(messages, 60 * (64 + 5));
  crowd.run(0.5);
  for (const LightBot& bot : crowd.bots) {
    ASSERT_EQ(bot.connection().players().size(), 252);
    ASSERT_NE(bot.connection().players().back().vehicle, kNoVehicle);
  }
}

TEST(BotCrowd, ASteadyTickAllocatesNothingAboveTheSocket) {
  BotCrowd crowd(1, [](auto inner) { return secure_server(std::move(inner)); });
  crowd.join(30, {}, [](auto inner) { return secure_client(std::move(inner)); });
  crowd.run(1);
  crowd.start_driving();
  crowd.run(8);
  std::uint64_t allocations = 0;
  std::uint64_t mark = 0;
  const auto cross = [&](bool into_network) {
    if (into_network) allocations += allocation_count() - mark;
    mark = allocation_count();
  };
  crowd.spy->on_network_call = cross;
  const std::uint64_t before = crowd.authority.statistics().snapshots;
  for (int tick = 0; tick < 300; ++tick) {
    crowd.run_bots();
    cross(false);
    crowd.authority.tick(crowd.now += 1.0 / 60);
    cross(true);
  }
  crowd.spy->on_network_call = {};
  EXPECT_EQ(crowd.authority.statistics().snapshots - before, 3000);
  EXPECT_EQ(allocations, 0);
}

// The server's loop, in which a tick takes as long as the test says.
class Overloaded : public testing::Test {
 protected:
  Overloaded() {
    crowd.join(12);
    crowd.run(1);
    crowd.start_driving();
    pacer = TickPacer(1.0 / 60, crowd.now);
  }

  // Each cost is in ticks: that of all else, and that of the snapshots at the full rate.
  void run(double seconds, double fixed_cost, double snapshot_cost) {
    ticks = late = 0;
    for (LightBot& bot : crowd.bots) bot.counts() = {};
    for (const double end = crowd.now + seconds; crowd.now < end; ++ticks) {
      pass(pacer.due() - crowd.now);
      late += pacer.begin(crowd.now) ? 1 : 0;
      const std::uint64_t before = crowd.authority.statistics().snapshots;
      crowd.authority.tick(crowd.now);
      const auto sent = static_cast<double>(crowd.authority.statistics().snapshots - before);
      const double took = (fixed_cost + snapshot_cost * sent / 4) / 60;
      pass(took);
      governor.add_tick(took);
      crowd.authority.limit_snapshot_rate(governor.snapshot_rate());
      ASSERT_LT(crowd.now - pacer.due(), TickPacer::kMaxCatchUp + took);
    }
  }
  void pass(double seconds) {
    for (; seconds > 0; seconds -= 0.01) {
      crowd.now += std::min(seconds, 0.01);
      crowd.run_bots();
    }
  }

  BotCrowd crowd;
  TickPacer pacer{1, 0};
  SnapshotRateController governor{60, 20};
  int ticks = 0;
  int late = 0;
};

TEST_F(Overloaded, SnapshotsGiveWaySoThatTicksKeepTheirRateAndThenComeBack) {
  run(5, 0.3, 1);
  run(10, 0.3, 1);
  EXPECT_EQ(governor.snapshot_rate(), 10) << "the highest at which 0.3 + rate / 20 is under 0.95";
  EXPECT_NEAR(ticks, 600, 2);
  EXPECT_EQ(late, 0);
  EXPECT_NEAR(static_cast<double>(crowd.bots[0].counts().snapshots), 100, 1);

  run(6, 0.2, 0.3);
  run(2, 0.2, 0.3);
  EXPECT_NEAR(static_cast<double>(crowd.bots[0].counts().snapshots), 40, 1);
  EXPECT_EQ(governor.overload().episodes, 1);
  EXPECT_EQ(governor.overload().lowest_snapshot_rate, 10);
}

TEST_F(Overloaded, ALoadThatCannotBeShedSlowsTicksAndLeavesNoDebt) {
  run(12, 3, 1);
  EXPECT_EQ(governor.snapshot_rate(), 5);
  run(2, 0.1, 0.1);
  EXPECT_LE(ticks, 120 + 16 + 4) << "it catches up by a quarter of a second and a tick at most";
  run(10, 0.1, 0.1);
  EXPECT_EQ(late, 0);
  EXPECT_EQ(governor.snapshot_rate(), 20);
  for (const LightBot& bot : crowd.bots) EXPECT_FALSE(bot.connection().ended());
}

TEST(SnapshotRateController, ReturnsToTheFullRateWhenThatFits) {
  SnapshotRateController governor(60, 20);
  for (int tick = 0; tick < 60; ++tick) governor.add_tick(1.0 / 60);
  ASSERT_EQ(governor.snapshot_rate(), 15);
  // A load of 88% at the full rate, of which snapshots are half.
  for (int tick = 0; tick < 60 * 60; ++tick)
    governor.add_tick(0.44 * (1 + governor.snapshot_rate() / 20.0) / 60);
  EXPECT_LE(governor.overload().ticks, 3 * 60);
}

TEST(SnapshotRateController, IgnoresOneStallAndSeldomRetriesARateThatFailed) {
  SnapshotRateController governor(60, 20);
  for (int tick = 0; tick < 300; ++tick) governor.add_tick(tick == 100 ? 2 : 0.005);
  EXPECT_EQ(governor.overload().episodes, 0);
  for (int tick = 0; tick < 60 * 120; ++tick)
    governor.add_tick(governor.snapshot_rate() == 20 ? 0.016 : 0.01);
  EXPECT_LE(governor.overload().episodes, 8) << "after waits of 2, 4, 8, 16 and then 32 s";
}

}  // namespace
}  // namespace switchback
