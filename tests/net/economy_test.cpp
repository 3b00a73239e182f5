// What is left unsent because the other side has it, or has no use for it, and what is sent early.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "client/replica/prediction/input_guess.h"
#include "server/authority/sessions/input_queue.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

double bytes_per_snapshot(Session& session, const SessionClient& client) {
  const ReplicaStatistics before = client.statistics();
  session.run(5);
  return static_cast<double>(client.statistics().bytes_down - before.bytes_down) /
         static_cast<double>(client.statistics().snapshots - before.snapshots);
}

TEST(OwnVehicle, IsNotSentWhileTheClientPredictsIt) {
  // Headers, and less than the vehicle's position alone would take.
  constexpr double kLimit = 50 + 3 * sizeof(double);
  for (const auto& [ticks, snapshots] : {std::pair{60, 20}, {50, 15}}) {
    for (const std::string_view link : {std::string_view(), kSlowLink}) {
      SessionSetup setup = setup_on();
      setup.settings.tick_rate = ticks;
      setup.settings.snapshot_rate = snapshots;
      Session session(setup);
      SessionClient& client = session.join(link);
      ErrorRecorder recorder(session);
      recorder.watch(client, weaving);
      session.run(3);
      EXPECT_LT(bytes_per_snapshot(session, client), kLimit) << ticks << " Hz, " << link;
      EXPECT_EQ(recorder.error(0.9), 0);
    }
  }
}

TEST(OwnVehicle, IsCorrectedByTheFirstSnapshotAfterItWasMispredicted) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  client.input = {.throttle = 0.5F};
  session.run(3);
  const Tick moved_at = session.world().tick() + 1;
  session.authority.apply(Respawn{client.id(), {{0, 100}}});
  std::optional<Reconciliation> first;
  client.after_tick = [&](SessionClient& each) {
    for (const Reconciliation& one : each.replica->reconciliations()) {
      if (!first && one.tick >= moved_at) first = one;
    }
  };
  session.run(1);
  EXPECT_LT(first.value_or(Reconciliation{.tick = moved_at + 3}).tick, moved_at + 3);
  EXPECT_NEAR(first.value_or(Reconciliation()).truth.y, 100, 0.1);
}

// Meters from where a viewer was last told that a car is, at worst, and the bits of each update.
struct Sighting {
  double error = 0;
  double bits = 0;
};

Sighting watch_from(double range, const Input& input) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  session.authority.apply(Respawn{client.id(), {}});
  const VehicleId other = session.authority.spawn({}, Placement{{range + 0.01, 0.02}});
  session.authority.drive(other, input);
  std::map<Tick, Vec3> path;
  session.after_server_tick = [&] {
    path[session.world().tick()] = session.truth(other).body.position;
  };
  session.run(4);
  Sighting sighting;
  client.after_tick = [&](SessionClient& each) {
    for (const Reconciliation& one : each.replica->reconciliations()) {
      if (!one.own) sighting.error = std::max(sighting.error, distance(one.truth, path[one.tick]));
    }
  };
  const ReplicaStatistics before = client.statistics();
  session.run(4);
  const ReplicaStatistics& after = client.statistics();
  sighting.bits = static_cast<double>(after.remote_update_bits - before.remote_update_bits) /
                  static_cast<double>(after.remote_updates - before.remote_updates);
  return sighting;
}

TEST(FarVehicle, CostsLessAndErrsByUnderAThousandthOfItsRange) {
  const Input circling{.throttle = 0.3F, .steer = 1};
  const Sighting near = watch_from(25, circling);
  EXPECT_LT(near.error, CorrectionSettings().ignore_distance);
  for (const double range : {80.0, 200.0}) {
    const Sighting far = watch_from(range, circling);
    EXPECT_LT(far.error, range / 1000);
    EXPECT_LT(far.bits, near.bits);
  }
}

TEST(FarVehicle, IsSentInFullOnceItStands) {
  EXPECT_LT(watch_from(200, {.brake = 1}).error, CorrectionSettings().ignore_distance);
}

InputPacket steering_packet(Tick last, std::initializer_list<float> steers) {
  InputPacket packet{{0, 1}, last};
  for (const float steer : steers) packet.inputs.push_back({.steer = steer});
  return packet;
}

TEST(UpcomingControls, GiveAnotherClientTheTickOfAChangeThatWaitsOnTheServer) {
  InputQueue queue(60);
  queue.receive(steering_packet(14, {0.25F, 0.25F, 0.25F, -0.5F, -0.5F}), 10);
  const Input applied = queue.take(10).value_or(Input());
  InputGuess guess;
  EXPECT_TRUE(guess.observe(10, applied, queue.upcoming(10), 60));
  EXPECT_EQ(guess.at(12, {}, 60).steer, 0.25F);
  EXPECT_EQ(guess.at(13, {}, 60).steer, -0.5F);

  for (Tick tick = 11; tick <= 13; ++tick) queue.take(tick);
  EXPECT_FALSE(queue.upcoming(13).is_change());
}

TEST(InputGuess, HoldsSteadySteeringAndLetsASuddenTurnFade) {
  InputGuess guess;
  for (Tick tick = 0; tick <= 60; tick += 3) guess.observe(tick, {.steer = 0.125F}, {}, 60);
  EXPECT_EQ(guess.at(80, {}, 60).steer, 0.125F);
  guess.observe(63, {.steer = 1}, {}, 60);
  EXPECT_EQ(guess.at(64, {}, 60).steer, 1);
  EXPECT_NEAR(guess.at(82, {}, 60).steer, 0.6, 0.1);
}

TEST(InputPackets, RepeatOnlyWhatCanStillArriveInTime) {
  const auto bytes_up_on = [](std::string_view link) {
    Session session(setup_on());
    SessionClient& client = session.join(link);
    client.after_tick = [](SessionClient& each) {
      each.input.steer = static_cast<float>(each.replica->tick() % 7) / 8;
    };
    session.run(5);
    const std::uint64_t before = client.statistics().bytes_up;
    session.run(5);
    EXPECT_EQ(session.authority.statistics().missed_inputs, 0U);
    return static_cast<double>(client.statistics().bytes_up - before);
  };
  EXPECT_LT(bytes_up_on("rtt=500"), 1.02 * bytes_up_on("rtt=50"));
}

TEST(Join, TakesUnderSixSecondsOnALinkOfHalfASecondThatLosesAQuarter) {
  Session session(setup_on());
  for (int client = 0; client < 16; ++client) session.connect("rtt=500,jitter=20,loss=25");
  const auto shows_own = [](const SessionClient& each) {
    return each.replica->find(each.id()) != nullptr;
  };
  EXPECT_TRUE(
      session.run_until([&] { return std::ranges::all_of(session.clients, shows_own); }, 6));
}

}  // namespace
}  // namespace switchback
