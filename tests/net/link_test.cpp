// Time, bandwidth and bad packets: what a link, or whoever is on it, can do to a session.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/core/random.h"
#include "common/sim/physics_version.h"
#include "proto/state/input_packet.h"
#include "proto/state/snapshot.h"
#include "tests/net/fixtures.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

// Two cars that weave near each other, each watched from both seats.
struct Pair {
  explicit Pair(std::string_view link, const SessionSetup& setup = setup_on())
      : session(setup), a(session.join(link)), b(session.join(link)) {
    session.authority.apply(Respawn{a.id(), {{0, 0}}});
    session.authority.apply(Respawn{b.id(), {{0, 25}}});
    recorder.watch(a, weaving);
    recorder.watch(b, weaving);
    session.run(5);
  }

  // Both brake to a stop, after which every copy of each must be in the same place.
  void expect_convergence() {
    for (SessionClient* client : {&a, &b}) {
      recorder.watch(*client, [](Tick) { return Input{.brake = 1}; });
    }
    session.run(12);
    recorder.samples.clear();
    session.run(1);
    EXPECT_EQ(a.replica->phase(), Phase::kPlaying);
    EXPECT_EQ(b.replica->phase(), Phase::kPlaying);
    EXPECT_EQ(recorder.samples.size(), 4U * session.world().tick_rate());
    EXPECT_LT(recorder.error(1, [](const ErrorSample&) { return true; }), 0.01);
  }

  void expect_exact_after(double seconds) {
    session.run(seconds);
    recorder.samples.clear();
    session.run(3);
    EXPECT_LT(recorder.error(1), 0.005);
  }

  Session session;
  SessionClient& a;
  SessionClient& b;
  ErrorRecorder recorder{session};
};

TEST(BadLink, HalfASecondWithAQuarterLostDropsNobody) {
  Pair pair("rtt=500,jitter=20,loss=25");
  pair.session.run(60);
  EXPECT_LT(pair.recorder.error(0.9), 0.01);
  pair.expect_convergence();
}

TEST(BadLink, BurstsReorderingAndDuplicatesDoNoHarm) {
  Pair pair("rtt=150,jitter=60,loss=5,burst=3,reorder=10,duplicate=10");
  pair.session.run(30);
  EXPECT_EQ(pair.a.statistics().bad_messages + pair.session.authority.statistics().bad_messages,
            0U);
  pair.expect_convergence();
}

TEST(BadLink, AMeasuredCellularLinkDropsNobody) {
  const auto trace = shared_path("data/network/cicv5g_s2w_n8_v50_run01.txt");
  if (!trace) GTEST_SKIP() << "the measured trace is absent";
  Pair pair("trace=" + *trace);
  pair.session.run(60);
  EXPECT_LT(pair.recorder.error(0.9), 0.01);
  pair.expect_convergence();
}

TEST(BadLink, AnOutageOfFourSecondsIsRecoveredFromWithinTwo) {
  // On about one seed in forty, the link's own losses make an input late in the seconds judged.
  SessionSetup setup = setup_on();
  setup.seed = 2;
  Pair pair(kRoughLink, setup);
  pair.a.link().cut = true;
  pair.session.run(4);
  EXPECT_GT(pair.a.replica->silence(), 3.5);
  pair.a.link().cut = false;
  pair.expect_exact_after(2);
  pair.expect_convergence();
}

TEST(Clock, AStalledClientSkipsAheadOnce) {
  Pair pair(kSlowLink);
  pair.a.stalled = true;
  pair.session.run(3);
  pair.a.stalled = false;
  pair.expect_exact_after(1.5);
  EXPECT_EQ(pair.a.statistics().clock_jumps, 1U);
}

TEST(Clock, ClientsFallBackInStepWithAStalledServer) {
  for (const double seconds : {0.1, 0.6, 5.0}) {
    Pair pair(kSlowLink);
    pair.session.server_stalled = true;
    pair.session.run(seconds);
    pair.session.server_stalled = false;
    // A client has shown as many ticks ahead as the server missed, and those are judged too.
    pair.expect_exact_after(seconds + 2);
    EXPECT_LT(pair.a.statistics().slack, 0.1) << seconds;
  }
}

TEST(Clock, FollowsAChangeOfRoute) {
  Pair pair("rtt=50");
  for (const double rtt_ms : {200.0, 700.0, 30.0}) {
    pair.a.link().rtt_ms = rtt_ms;
    pair.expect_exact_after(5);
    EXPECT_NEAR(pair.a.statistics().rtt * 1000, rtt_ms, 20);
  }
}

TEST(Clock, TheInputBufferIsAsDeepAsTheLinkNeeds) {
  const auto slack_on = [](std::string_view link) {
    Session session(setup_on());
    SessionClient& client = session.join(link);
    session.run(60);
    return client.statistics().slack;
  };
  EXPECT_LT(slack_on(kSlowLink), 2.0 / 60);
  EXPECT_GT(slack_on("rtt=150,jitter=60"), 0.04);
  EXPECT_GT(slack_on("rtt=150,loss=25"), 0.05);
}

TEST(Clock, OtherTickRatesPredictExactlyToo) {
  for (const auto& [ticks, snapshots] : {std::pair{20, 20}, {50, 15}, {240, 60}}) {
    SessionSetup setup = setup_on();
    setup.settings.tick_rate = ticks;
    setup.settings.snapshot_rate = snapshots;
    Pair pair(kSlowLink, setup);
    const auto before = pair.a.statistics().snapshots;
    pair.expect_exact_after(1);
    EXPECT_NEAR(static_cast<double>(pair.a.statistics().snapshots - before), 4 * snapshots, 1);
  }
}

// The first tick is also the first snapshot's number.
TEST(Clock, NoCounterWraps) {
  for (const auto& [first_tick, start_time] : {std::pair{Tick{1} << 16, 0x1p31 / 1000},
                                               {Tick{1} << 31, 0x1p32 / 1000},
                                               {Tick{1} << 32, 0x1p16 / 1000}}) {
    SessionSetup setup = setup_on();
    setup.settings.first_tick = first_tick - 300;
    setup.start_time = start_time - 8;
    Session session(setup);
    SessionClient& client = session.join(kSlowLink);
    ErrorRecorder recorder(session);
    recorder.watch(client, [](Tick tick) {
      Input input = weaving(tick);
      input.shift_up = static_cast<Presses>(tick);
      return input;
    });
    session.run(20);
    EXPECT_EQ(recorder.error(1), 0);
    const ReplicaStatistics& statistics = client.statistics();
    EXPECT_GE(statistics.corrections.ignored, 400U);
    EXPECT_EQ(statistics.corrections.blended + statistics.corrections.teleported, 0U);
    EXPECT_EQ(statistics.clock_jumps + statistics.bad_messages, 0U);
  }
}

class RawPlayer : public RawPeer {
 public:
  explicit RawPlayer(Session& session) : RawPeer(session), session_(session) {
    send(Hello{.physics = kPhysicsVersion});
    run(0.2);
    send_input(session.world().tick(), {});
    run(0.2);
    id = session.authority.players().back().vehicle;
  }

  void send_input(Tick tick, const Input& input) {
    InputPacket packet{{0, 1}, tick};
    packet.inputs.push_back(input);
    BitWriter bits;
    write_input_packet(bits, packet);
    send(Channel::kState, bits.bytes());
  }
  const VehicleState& state() const { return session_.truth(id); }

  VehicleId id = kNoVehicle;

 private:
  Session& session_;
};

TEST(Cheating, SendingInputsFasterGainsNothing) {
  const auto distance_with = [](int packets_per_tick) {
    Session session(setup_on());
    RawPlayer player(session);
    Tick stamp = session.world().tick() + 3;
    for (int tick = 0; tick < 120; ++tick) {
      for (int i = 0; i < packets_per_tick; ++i) player.send_input(stamp++, {.throttle = 1});
      player.tick();
    }
    return player.state().body.position.x;
  };
  EXPECT_GT(distance_with(1), 3);
  EXPECT_LE(distance_with(3), distance_with(1));
}

TEST(BadPackets, InputOutOfRangeNeverReachesTheSimulation) {
  Session session(setup_on());
  RawPlayer player(session);
  for (const Input& input : {Input{.throttle = 5}, Input{.brake = -1}, Input{.steer = 1e9F}}) {
    player.send_input(session.world().tick() + 3, input);
    player.run(0.1);
    EXPECT_EQ(player.state().controls, Input());
  }
  EXPECT_EQ(session.authority.statistics().bad_messages, 3U);
}

TEST(BadPackets, ANanFromTheGameIsSentAsZero) {
  Session session(setup_on());
  SessionClient& client = session.join();
  client.input = {.throttle = INFINITY, .steer = std::numeric_limits<float>::quiet_NaN()};
  session.run(1);
  EXPECT_EQ(session.truth(client.id()).controls, Input{.throttle = 1});
  EXPECT_TRUE(is_finite(client.own().state.body.position));
}

TEST(BadPackets, NoiseHarmsNobodyElse) {
  Session session(setup_on());
  SessionClient& honest = session.join(kSlowLink);
  session.authority.apply(Respawn{honest.id(), {{0, 200}}});
  ErrorRecorder recorder(session);
  session.run(1);
  recorder.watch(honest, weaving);
  RawPlayer player(session);
  Random random(1);
  for (int tick = 0; tick < 600; ++tick) {
    Bytes noise(1 + random.below(60));
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random.bits());
    player.send(Channel::kState, noise);
    player.tick();
    ASSERT_EQ(player.state().controls, sanitized(player.state().controls));
  }
  EXPECT_GT(session.authority.statistics().bad_messages, 500U);

  player.send(Fetch{0, 0xffffff00, 1024});
  player.run(0.5);
  EXPECT_TRUE(player.disconnected);
  EXPECT_EQ(session.world().find(player.id), nullptr);
  EXPECT_EQ(recorder.error(1), 0);
}

TEST(BadPackets, APeerThatSaysNothingLosesItsPlace) {
  Session session(setup_on());
  RawPeer mute(session);
  RawPeer idle(session);
  idle.send(Hello{.physics = kPhysicsVersion});
  for (int tick = 0; tick < 31 * 60; ++tick) {
    mute.tick();
    idle.tick();
  }
  ASSERT_NE(mute.received<Dismissal>(), nullptr);
  ASSERT_NE(idle.received<Dismissal>(), nullptr);
  EXPECT_TRUE(session.authority.players().empty());
}

TEST(BadPackets, AStateThatFitsNoModelNeverReachesTheClientsWorld) {
  Session session(setup_on());
  SessionClient& client = session.join();
  session.run(1);
  session.server_stalled = true;
  session.run(0.1);
  VehicleState wheelless = session.truth(client.id());
  wheelless.kind = {};
  VehicleState unknown = session.truth(client.id());
  unknown.id = VehicleId{50};
  unknown.model = ModelId{7};

  BitWriter bits;
  Bytes exact;
  encode_exact_part({client.id(), client.id(), {wheelless, unknown}}, bits, exact);
  SnapshotWriter writer(bits, {1000, session.world().tick() + 1});
  writer.write_exact(exact, {}, 0);
  writer.write_removals({});
  const auto before = client.statistics().snapshots;
  session.listener->send(PeerId{1}, Channel::kState, writer.finish());
  session.listener->flush(session.now());
  session.run(0.2);
  EXPECT_EQ(client.statistics().snapshots, before + 1);
  ASSERT_EQ(client.replica->vehicles().size(), 1U);
  EXPECT_TRUE(client.replica->world()->fits(client.own().state));
}

// Vehicles on a grid, each driving in a tight circle.
void add_traffic(Session& session, int count, Vec2 corner) {
  for (int i = 0; i < count; ++i) {
    const Vec2 at = corner + Vec2{14.0 * (i % 10), 14.0 * static_cast<int>(i / 10)};
    session.authority.drive(session.authority.spawn({}, Placement{at}),
                            {.throttle = 0.15F, .steer = 1});
  }
}

TEST(Bandwidth, ACrowdKeepsToTheBudgetAndNearVehiclesToTenHertz) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink);
  session.authority.apply(Respawn{client.id(), {{0, -3}}});
  add_traffic(session, 150, {-63, 7});
  session.run(3);
  std::map<VehicleId, int> updates;
  client.after_tick = [&](SessionClient& each) {
    for (const Reconciliation& one : each.replica->reconciliations()) ++updates[one.vehicle];
  };
  const auto bytes_before = client.statistics().bytes_down;
  session.run(5);

  EXPECT_LE(static_cast<double>(client.statistics().bytes_down - bytes_before) * 8 / 5, 128'000);
  EXPECT_LE(session.authority.statistics().largest_snapshot,
            session.listener->max_unreliable_size());
  EXPECT_EQ(client.replica->vehicles().size(), InterestSettings().max_in_view);
  int near = 0;
  for (const ShownVehicle& shown : client.replica->vehicles()) {
    if (distance(shown.state.body.position, client.own().state.body.position) > 30) continue;
    ++near;
    EXPECT_GE(updates[shown.state.id], 50);
  }
  EXPECT_GT(near, 4);
}

TEST(Bandwidth, ASleepingVehicleCostsNothingUntilItWakes) {
  Level level = plane_level();
  level.sleep = true;
  Session session(setup_on(level));
  SessionClient& client = session.join(kRoughLink);
  const VehicleId other = session.authority.spawn({}, Placement{{0, 20}});
  session.run(5);
  const ReplicaStatistics before = client.statistics();
  session.run(5);
  EXPECT_EQ(client.statistics().remote_updates, before.remote_updates);
  EXPECT_EQ(client.statistics().replay_steps, before.replay_steps);
  EXPECT_TRUE(client.replica->find(other)->state.asleep);

  session.authority.drive(other, {.throttle = 1});
  session.run(0.5);
  EXPECT_GT(client.replica->find(other)->state.body.velocity.x, 0.5);
}

TEST(Interest, HasHysteresisAndLooksAhead) {
  Session session(setup_on());
  SessionClient& client = session.join();
  session.authority.apply(Respawn{client.id(), {}});
  const VehicleId other = session.authority.spawn({}, Placement{{1000, 0}});
  const auto seen_at = [&](double x, double speed_toward = 0) {
    session.authority.apply(Respawn{other, {{x, 0}, kPi, speed_toward}});
    session.run(0.25);
    return client.replica->find(other) != nullptr;
  };
  EXPECT_FALSE(seen_at(320));
  EXPECT_TRUE(seen_at(290));
  EXPECT_TRUE(seen_at(320));
  EXPECT_FALSE(seen_at(360));
  EXPECT_TRUE(seen_at(400, 40));
}

TEST(TickRecord, ReproducesEveryTickOfASession) {
  const SessionSetup setup = setup_on();
  Session session(setup);
  World copy(setup.level);
  copy.add_model(reference_car());
  session.after_server_tick = [&] {
    const TickRecord& record = session.authority.last_tick();
    for (const Command& command : record.commands) copy.apply(command.change);
    for (const auto& [vehicle, input] : record.inputs) copy.set_input(vehicle, input);
    copy.step();
    ASSERT_EQ(copy.state(), session.world().state());
  };
  SessionClient& first = session.join(kRoughLink);
  first.input = {.throttle = 1, .reset = 1};
  session.join(kRoughLink).input.throttle = -1;
  session.run(1);
  first.replica->leave();
  session.run(2);
  EXPECT_EQ(copy.state().vehicles.size(), 1U);
}

}  // namespace
}  // namespace switchback
