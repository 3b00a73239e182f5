// Prediction and correction, from a client's seat.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "client/replica/correction_rule.h"
#include "tests/net/fixtures.h"

namespace switchback {
namespace {

void launch(Session& session, VehicleId id, Vec2 at, double heading, double speed) {
  session.authority.apply(Respawn{id, {at, heading, speed}});
}

// The server changes a body as no client could foresee, and not by a respawn.
void nudge(Session& session, VehicleId id, const Vec3& by) {
  VehicleState state = session.truth(id);
  state.body.position += by;
  const_cast<World&>(session.world()).put(state);  // NOLINT(*-const-cast)
}

TEST(OwnCar, HasNoErrorAtAllOnASteadyLink) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  launch(session, client.id(), {}, 0, 30);
  ErrorRecorder recorder(session);
  recorder.watch(client, weaving);
  session.run(2);
  recorder.samples.clear();
  const ReplicaStatistics before = client.statistics();
  session.run(20);
  EXPECT_EQ(recorder.error(1), 0);
  EXPECT_GT(recorder.samples.back().speed, 15);
  EXPECT_EQ(client.statistics().corrections.blended, before.corrections.blended);
  EXPECT_EQ(client.statistics().replay_steps, before.replay_steps);
  EXPECT_NEAR(client.statistics().rtt, 0.150, 0.02);
}

TEST(OwnCar, LacksTheAidsThatItsDriverOrTheServerTurnsOffWithNoError) {
  SessionSetup setup = setup_with({"sedan"});
  setup.settings.forbidden_aids.abs = true;
  Session session(setup);
  SessionClient& client = session.join(kSlowLink);
  launch(session, client.id(), {}, 0, 40);
  ErrorRecorder recorder(session);
  recorder.watch(client);
  session.run(2);
  recorder.samples.clear();
  client.input = {.brake = 1, .aids_off = {.steering = true}};
  session.run(2);
  EXPECT_EQ(session.truth(client.id()).controls.aids_off, (Aids{.steering = true, .abs = true}));
  EXPECT_EQ(recorder.error(1), 0);
}

TEST(OwnCar, StaysWithinACentimeterUnderJitterAndLoss) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink);
  launch(session, client.id(), {}, 0, 30);
  ErrorRecorder recorder(session);
  recorder.watch(client, weaving);
  session.run(2);
  recorder.samples.clear();
  session.run(120);
  EXPECT_LT(recorder.error(0.99), 0.01);
  EXPECT_EQ(client.statistics().corrections.teleported, 0U);
  EXPECT_EQ(client.statistics().bad_messages, 0U);
}

TEST(OwnCar, AdoptsAMoveByTheServerWithinARoundTripAndAQuarterSecond) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink);
  launch(session, client.id(), {}, 0, 30);
  ErrorRecorder recorder(session);
  recorder.watch(client);
  session.run(3);
  nudge(session, client.id(), {0, 10, 0});
  const Tick moved = session.world().tick();
  session.run(2);
  EXPECT_NEAR(recorder.error(1, [&](const ErrorSample& s) { return s.tick == moved + 1; }), 10,
              0.01);
  EXPECT_LT(recorder.error(1, [&](const ErrorSample& s) { return s.tick >= moved + 24; }), 0.01);
}

TEST(OwnCar, AnswersInputOnTheNextTick) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  client.input.throttle = 1;
  const Tick before = client.replica->tick();
  ASSERT_TRUE(session.run_until([&] { return client.replica->tick() > before; }, 1));
  EXPECT_EQ(client.own().state.controls.throttle, 1);
  EXPECT_EQ(session.truth(client.id()).controls.throttle, 0);
}

class Bands : public testing::TestWithParam<CorrectionMode> {
 protected:
  // A straight coast with no drag, which both modes predict to well within the ignore band.
  Bands() : session(setup_on()), client(session.join(kSlowLink, correcting(GetParam()))) {
    launch(session, client.id(), {}, 0, 4);
    client.input.clutch = 1;
    recorder.watch(client);
    session.run(5);
  }

  // What the next three seconds make of a sideways push.
  CorrectionCounts push(double meters) {
    const CorrectionCounts before = client.statistics().corrections;
    recorder.samples.clear();
    nudge(session, client.id(), {0, meters, 0});
    session.run(3);
    const CorrectionCounts& after = client.statistics().corrections;
    return {after.ignored - before.ignored, after.blended - before.blended,
            after.teleported - before.teleported, after.drawn - before.drawn};
  }
  double last_error() const { return recorder.samples.back().error; }

  Session session;
  SessionClient& client;
  ErrorRecorder recorder{session};
};

TEST_P(Bands, ATinyErrorIsLeftAlone) {
  const CorrectionCounts counts = push(0.003);
  EXPECT_EQ(counts.ignored, 60U);
  EXPECT_NEAR(last_error(), 0.003, 0.001);
}

TEST_P(Bands, AMiddlingErrorIsBlendedAwaySmoothly) {
  const CorrectionCounts counts = push(0.5);
  EXPECT_GT(counts.blended, 3U);
  EXPECT_EQ(counts.teleported, 0U);
  for (std::size_t i = 1; i < recorder.samples.size(); ++i) {
    EXPECT_LT(recorder.samples[i - 1].error - recorder.samples[i].error, 0.07);
  }
  EXPECT_LE(last_error(), GetParam() == CorrectionMode::kReplay ? 0 : 0.005);
}

TEST_P(Bands, ALargeErrorIsTeleportedAway) {
  EXPECT_EQ(push(5).teleported, 1U);
  EXPECT_TRUE(std::ranges::all_of(recorder.samples, [](const ErrorSample& each) {
    return each.error < 0.01 || each.error > 4.99;
  }));
  EXPECT_LT(last_error(), 0.005);
}

TEST_P(Bands, DebugModeDrawsTheCorrectionAndAppliesNothing) {
  client.replica->correction().draw_only = true;
  World alone(setup_on().level);
  alone.add_model(reference_car());
  alone.restore({client.replica->tick(), {client.own().state}});

  const CorrectionCounts counts = push(5);
  while (alone.tick() < client.replica->tick()) alone.step();
  EXPECT_EQ(client.own().state, *alone.find(client.id()));
  EXPECT_EQ(counts.drawn, 60U);
  EXPECT_EQ(counts.ignored + counts.blended + counts.teleported, 0U);
  ASSERT_EQ(client.replica->ghosts().size(), 1U);
  const Ghost& ghost = client.replica->ghosts()[0];
  EXPECT_EQ(ghost.band, CorrectionBand::kTeleport);
  EXPECT_NEAR(ghost.state.body.position.y - client.own().state.body.position.y, 5, 0.01);

  client.replica->resync();
  session.run(0.5);
  EXPECT_LT(last_error(), 0.01);
}

INSTANTIATE_TEST_SUITE_P(Modes, Bands,
                         testing::Values(CorrectionMode::kReplay, CorrectionMode::kDirect),
                         [](const auto& each) {
                           const auto index = static_cast<std::size_t>(each.param);
                           return std::string(enum_names(each.param)[index]);
                         });

TEST(Correction, TeleportDistanceGrowsWithSpeed) {
  const auto band_at = [](double speed) {
    return classify({.velocity = {speed, 0, 0}}, {{5, 0, 0}, {}, {speed, 0, 0}}, {});
  };
  EXPECT_EQ(band_at(19), CorrectionBand::kTeleport);  // 4.75 m in a quarter of a second
  EXPECT_EQ(band_at(21), CorrectionBand::kBlend);
}

TEST(Correction, TeleportsAWideAngleOrAnyErrorAtRest) {
  const auto turned = [](double angle_deg) {
    return BodyState{{}, from_roll_pitch_yaw(0, 0, radians(angle_deg)), {5, 0, 0}};
  };
  EXPECT_EQ(classify(turned(0), turned(35), {}), CorrectionBand::kBlend);
  EXPECT_EQ(classify(turned(0), turned(37), {}), CorrectionBand::kTeleport);
  EXPECT_EQ(classify({}, {.position = {0.1, 0, 0}}, {}), CorrectionBand::kTeleport);
}

TEST(Correction, TeleportsABodyThatIsStuck) {
  const BodyState stuck{.velocity = {1, 0, 0}};
  const BodyState target{.position = {0, 1, 0}, .velocity = {1, 0, 0}};
  Correction correction;
  int ticks = 0;
  while (correction.band != CorrectionBand::kTeleport && ++ticks < 1000) {
    correction = correct(stuck, target, correction.blend, {}, 1.0 / 60);
  }
  EXPECT_NEAR(ticks / 60.0, CorrectionSettings().stuck_timeout, 0.02);
}

TEST(Correction, ABlendBothMovesTheBodyAndChangesItsVelocity) {
  const BodyState local{.velocity = {10, 0, 0}};
  const Correction correction = correct(local, {{0, 0.2, 0}, {}, {10, 0, 0}}, {}, {}, 1.0 / 60);
  EXPECT_GT(correction.body.position.y, 0);
  EXPECT_LT(correction.body.position.y, 0.2);
  EXPECT_GT(correction.body.velocity.y, 0);
  EXPECT_NEAR(correction.moved, correction.body.position.y + correction.body.velocity.y / 60,
              1e-12);
}

TEST(Contact, AGrazeOnTheClientIsAGrazeOnTheServer) {
  Level level = plane_level();
  add_box(level.scenery, {{-100, 5, 0}, {400, 6, 2}});
  Session session(setup_on(level));
  SessionClient& client = session.join(kRoughLink);
  std::map<Tick, double> shown_speed;
  client.after_tick = [&](SessionClient& each) {
    shown_speed[each.replica->tick()] = length(each.own().state.body.velocity);
  };
  session.run(0.5);  // the car is parked until its driver's first input arrives
  std::vector<double> exits;
  for (int offset = 0; offset < 100; ++offset) {
    launch(session, client.id(), {0, 2 + offset * 0.001}, radians(5), 30);
    session.run(1.5);
    const BodyState& body = session.truth(client.id()).body;
    ASSERT_LT(body.velocity.y, 1) << "the car has not met the wall";
    exits.push_back(length(body.velocity));
    EXPECT_NEAR(shown_speed.at(session.world().tick()), exits.back(), 1);
  }
  EXPECT_LT(std::ranges::max(exits) - std::ranges::min(exits), 1);
}

TEST(Contact, BothDriversSeeTheSameCrash) {
  Session session(setup_on());
  SessionClient& striker = session.join(kRoughLink);
  SessionClient& struck = session.join(kRoughLink);
  striker.input.clutch = struck.input.clutch = 1;
  launch(session, striker.id(), {-40, 0}, 0, 20);
  launch(session, struck.id(), {0, 0}, 0, 0);
  ErrorRecorder recorder(session);
  recorder.watch(struck);
  std::vector<Event> felt;
  recorder.watch(striker, [&](Tick) {
    for (const Event& event : striker.replica->events()) felt.push_back(event);
    return striker.input;
  });
  const auto total_speed = [&] {
    return session.truth(striker.id()).body.velocity.x + session.truth(struck.id()).body.velocity.x;
  };
  double before = 0;
  ASSERT_TRUE(session.run_until(
      [&] {
        if (session.truth(struck.id()).body.velocity.x > 1) return true;
        before = total_speed();
        return false;
      },
      4));
  EXPECT_NEAR(total_speed(), before, 0.02 * before);
  const Tick crash = session.world().tick();
  session.run(2);
  EXPECT_LT(recorder.error(1, [&](const ErrorSample& s) { return s.tick >= crash + 60; }), 0.1);

  // The crash was replayed many times, and is heard once.
  const auto at_crash = [&](const Event& event) { return std::abs(event.tick - crash) <= 1; };
  const auto reported = struck.replica->take_server_events();
  EXPECT_GE(std::ranges::count_if(reported, at_crash), 1);
  EXPECT_GE(std::ranges::count_if(felt, at_crash), 1);
  EXPECT_LE(felt.size(), reported.size() + 1);
}

TEST(OtherCars, ChangeBetweenInterpolationAndPredictionWithoutAJump) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink);
  launch(session, client.id(), {}, 0, 0);
  const VehicleId other = session.authority.spawn({}, Placement{{-200, 10}, 0, 25});
  session.authority.drive(other, {.clutch = 1});
  session.run(1);
  std::vector<bool> modes;
  client.after_tick = [&](SessionClient& each) {
    const ShownVehicle* shown = each.replica->find(other);
    ASSERT_NE(shown, nullptr);
    const BodyState& body = shown->state.body;
    // It gains or loses its lag at a quarter of its speed.
    const double step = distance(body.position, shown->before.body.position);
    // Past 75 m its position is rounded by up to 3 cm, which is under half a pixel there.
    const double rounding = length(body.position) > 75 ? 0.03 : 0;
    EXPECT_NEAR(step, length(body.velocity) / 60, 0.3 * length(body.velocity) / 60 + rounding);
    EXPECT_TRUE(shown->simulated || length(body.position) > 30);
    if (modes.empty() || modes.back() != shown->simulated) modes.push_back(shown->simulated);
  };
  session.run(14);
  EXPECT_EQ(modes, (std::vector{false, true, false}));
}

TEST(OtherCars, FarOnesAreSimulatedTooByASetting) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink, {.prediction = {.simulate_all = true}});
  const VehicleId other = session.authority.spawn({}, Placement{{200, 0}, kPi / 2, 20});
  session.run(1);
  ErrorRecorder recorder(session);
  recorder.watch(client);
  session.run(3);
  EXPECT_LT(recorder.error(1, [&](const ErrorSample& s) { return s.vehicle == other; }), 0.1);
}

TEST(OtherCars, TheirControlsAreHeldAndThenReleased) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  const VehicleId other = session.authority.spawn({}, Placement{{0, 20}});
  session.authority.drive(other, {.throttle = 1});
  session.run(1);
  client.link().cut = true;
  session.run(0.2);
  EXPECT_EQ(client.replica->find(other)->state.controls.throttle, 1);
  session.run(1);
  EXPECT_EQ(client.replica->find(other)->state.controls.throttle, 0);
}

TEST(OtherCars, ReplayKeepsWithinItsBudget) {
  constexpr int kBudget = 60;
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink, {.prediction = {.max_replay_steps = kBudget}});
  std::vector<VehicleId> others;
  for (int i = 0; i < 12; ++i)
    others.push_back(session.authority.spawn({}, Placement{{i * 3.0, 9}, 1.5}));
  session.after_server_tick = [&] {
    for (const VehicleId id : others)
      session.authority.drive(id, weaving(session.world().tick() * 5));
  };
  std::uint64_t last = 0;
  std::uint64_t most = 0;
  client.after_tick = [&](SessionClient& each) {
    most = std::max(most, each.statistics().replay_steps - last);
    last = each.statistics().replay_steps;
  };
  session.run(4);
  EXPECT_GT(most, kBudget / 2);
  EXPECT_LE(most, kBudget);
}

}  // namespace
}  // namespace switchback
