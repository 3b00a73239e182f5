// Seats, free cameras, gunners, and where a session's vehicles come from and go.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/net/fixtures.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kAnswerTime = 0.8;  // s: a round trip on a rough link, with retransmissions

Vec3 place_of(const Session& session, VehicleId id) { return session.truth(id).body.position; }

// Joins, gets out, and flies to `to`.
SessionClient& join_on_foot(Session& session, const Vec3& to, std::string_view link = kSlowLink) {
  SessionClient& client = session.join(link);
  client.replica->leave_seat();
  client.replica->move_camera(to);
  const auto arrived = [&] {
    return distance(client.replica->camera().value_or(kUp * 1e4), to) < 1;
  };
  EXPECT_TRUE(session.run_until(arrived, 10));
  return client;
}

SessionClient& join_aboard(Session& session, VehicleId vehicle, std::string_view link = kSlowLink) {
  for (const SessionClient& each : session.clients) {
    if (each.id() == vehicle && each.replica->seat()->drives) each.replica->set_locked(false);
  }
  SessionClient& client = join_on_foot(session, place_of(session, vehicle), link);
  client.replica->enter_nearest();
  session.run(kAnswerTime);
  EXPECT_EQ(client.id(), vehicle);
  return client;
}

TEST(Seats, AVehicleThatIsLeftBrakesStaysAndCanBeEnteredAgain) {
  Session session(setup_with({"sedan"}, sleepy_level()));
  SessionClient& client = session.join(kRoughLink);
  const VehicleId car = client.id();
  client.input.throttle = 1;
  session.run(3);
  client.replica->leave_seat();
  session.run(6);
  EXPECT_FALSE(client.replica->seat());
  EXPECT_EQ(client.replica->players()[0].vehicle, kNoVehicle);
  EXPECT_TRUE(session.truth(car).asleep);

  client.replica->move_camera(place_of(session, car));
  session.run(1);
  client.replica->enter_nearest();
  session.run(3);
  EXPECT_EQ(client.id(), car);
  EXPECT_FALSE(client.replica->camera());
  EXPECT_GT(session.truth(car).body.forward_speed(), 3);
}

TEST(Seats, OfTwoWhoAskAtOnceOneGetsTheLastSeat) {
  Session session(setup_with({"sedan", "turret"}));
  const VehicleId turret = session.authority.spawn(ModelId{1}, Placement{{100, 0}});
  SessionClient& a = join_on_foot(session, {100, 3, 1});
  SessionClient& b = join_on_foot(session, {100, -3, 1});
  a.replica->enter_nearest();
  b.replica->enter_nearest();
  session.run(kAnswerTime);
  ASSERT_NE(a.id() == turret, b.id() == turret);
  EXPECT_THAT((a.id() == turret ? b : a).replica->take_refusals(),
              ElementsAre("every seat within 12 m is taken"));
}

TEST(Seats, RefusalsSayWhy) {
  Session session(setup_with({"turret"}));
  SessionClient& client = session.join();
  SessionClient& spectator = session.join("", {.spectate = true});
  Replica& replica = *client.replica;
  replica.next_seat();
  replica.enter_nearest();
  replica.leave_seat();
  replica.next_seat();
  spectator.replica->enter_nearest();
  replica.move_camera({60, 0, 0});
  session.run(1);
  replica.enter_nearest();
  session.run(0.2);
  EXPECT_THAT(
      replica.take_refusals(),
      ElementsAre("this vehicle has no other seat", "you are in a vehicle already",
                  "you are not in a vehicle", "there is no vehicle with a seat within 12 m"));
  EXPECT_THAT(spectator.replica->take_refusals(), ElementsAre("a spectator cannot take a seat"));

  for (int i = 0; i < 20; ++i) replica.next_seat();
  session.run(0.2);
  EXPECT_EQ(replica.take_refusals().back(), "you are changing seats too quickly");
}

TEST(FreeCamera, CannotJumpButBringsItsViewAlong) {
  Session session(setup_with({"sedan"}));
  const VehicleId far_away = session.authority.spawn({}, Placement{{600, 0}});
  SessionClient& client = join_on_foot(session, {});
  Replica& replica = *client.replica;
  replica.move_camera({NAN, 0, 0});
  replica.watch(far_away);
  replica.move_camera({600, 0, 2});
  replica.enter_nearest();
  session.run(1);
  EXPECT_EQ(client.id(), kNoVehicle);
  EXPECT_EQ(replica.take_refusals().size(), 1U);
  EXPECT_EQ(replica.find(far_away), nullptr);
  EXPECT_LE(replica.camera().value().x, kCameraSpeed);

  session.run(600 / kCameraSpeed + 1);
  ASSERT_NE(replica.find(far_away), nullptr);
  EXPECT_TRUE(replica.find(far_away)->simulated);
  replica.enter_nearest();
  session.run(kAnswerTime);
  EXPECT_EQ(client.id(), far_away);
}

TEST(Seats, OnlyTheDriverDrivesAndEveryoneKnowsWhoSitsWhere) {
  Session session(setup_with({"sedan"}));
  SessionClient& driver = session.join(kSlowLink);
  const VehicleId car = driver.id();
  SessionClient& passenger = join_aboard(session, car);
  passenger.input = {.throttle = 1, .reset = 1};
  session.run(2);
  EXPECT_LT(length(session.truth(car).body.velocity), 0.1);
  EXPECT_EQ(session.truth(car).respawns, 0);
  EXPECT_EQ(driver.replica->players()[1].vehicle, car);
  EXPECT_EQ(driver.replica->players()[1].seat, 1);

  driver.replica->leave_seat();
  session.run(kAnswerTime);
  passenger.replica->next_seat();
  session.run(3);
  EXPECT_TRUE(passenger.replica->seat().value().drives);
  EXPECT_GT(session.truth(car).body.forward_speed(), 3);
}

// Far from where players start, so that it is the only one in reach.
VehicleId move_apart(Session& session, VehicleId vehicle) {
  session.authority.apply(Respawn{vehicle, {{200, 0}}});
  return vehicle;
}

TEST(Locks, AStrangerGetsNoSeatInACraneUntilItsDriverUnlocksIt) {
  Session session(setup_with({"crane"}));
  SessionClient& driver = session.join(kSlowLink);
  const VehicleId crane = move_apart(session, driver.id());
  SessionClient& stranger = join_on_foot(session, place_of(session, crane));
  stranger.replica->enter_nearest();
  session.run(kAnswerTime);
  EXPECT_EQ(stranger.id(), kNoVehicle);
  EXPECT_TRUE(driver.replica->seat().value().aims);
  EXPECT_TRUE(stranger.replica->players()[0].locked);
  EXPECT_THAT(stranger.replica->take_refusals(), ElementsAre(HasSubstr("has locked")));
  EXPECT_EQ(driver.replica->take_chat().at(0).text, "Unlock your vehicle to let Player (2) in.");

  // It stays locked while its driver works the arms from the other seat.
  driver.replica->next_seat();
  session.run(kAnswerTime);
  stranger.replica->enter_nearest();
  session.run(kAnswerTime);
  EXPECT_EQ(stranger.id(), kNoVehicle);

  driver.replica->set_locked(false);
  session.run(kAnswerTime);
  EXPECT_FALSE(stranger.replica->players()[0].locked);
  stranger.replica->enter_nearest();
  session.run(kAnswerTime);
  EXPECT_EQ(stranger.id(), crane);
  EXPECT_EQ(driver.id(), crane) << "a guest who takes the wheel puts nobody out";
}

TEST(Locks, LockingPutsTheGunnerOutAndOnlyTheDriverCan) {
  Session session(setup_with({"crane"}));
  SessionClient& driver = session.join(kSlowLink);
  const VehicleId crane = move_apart(session, driver.id());
  SessionClient& gunner = join_aboard(session, crane);
  gunner.replica->set_locked(true);
  session.run(kAnswerTime);
  EXPECT_THAT(gunner.replica->take_refusals(), ElementsAre(HasSubstr("only its driver")));
  ASSERT_FALSE(driver.replica->seat().value().aims);

  driver.input.throttle = 1;
  session.run(kAnswerTime);
  driver.replica->set_locked(true);
  session.after_server_tick = [&] { ASSERT_EQ(session.truth(crane).controls.throttle, 1); };
  session.run(kAnswerTime);
  EXPECT_TRUE(driver.replica->seat().value().aims);
  EXPECT_TRUE(gunner.replica->camera());
  EXPECT_THAT(gunner.replica->take_refusals(), ElementsAre(HasSubstr("has locked")));
}

TEST(Locks, AnOwnerWhoComesBackToTheWheelPutsOutAStrangerAtTheArms) {
  Session session(setup_with({"crane"}));
  SessionClient& owner = session.join();
  const VehicleId crane = move_apart(session, owner.id());
  session.run(kAnswerTime);
  owner.replica->leave_seat();
  session.run(kAnswerTime);
  SessionClient& stranger = join_aboard(session, crane);
  stranger.replica->next_seat();
  session.run(kAnswerTime);
  owner.replica->enter_nearest();
  session.run(kAnswerTime);
  EXPECT_TRUE(owner.replica->seat().value().aims);
  EXPECT_EQ(stranger.id(), kNoVehicle);
}

TEST(Locks, AGuestAtTheWheelCannotPutTheOwnerOutButTheOwnerCanPutTheGuestOut) {
  for (const bool steps_out : {false, true}) {
    Session session(setup_with({"crane"}));
    SessionClient& owner = session.join();
    const VehicleId crane = move_apart(session, owner.id());
    session.run(kAnswerTime);
    owner.replica->set_locked(steps_out);
    steps_out ? owner.replica->leave_seat() : owner.replica->next_seat();
    SessionClient& guest = join_on_foot(session, place_of(session, crane));
    guest.replica->enter_nearest();
    session.run(kAnswerTime);
    ASSERT_TRUE(guest.replica->seat().value().drives);
    if (steps_out) owner.replica->enter_nearest();
    session.run(kAnswerTime);
    EXPECT_FALSE(owner.replica->players()[0].locked || owner.replica->players()[1].locked);

    guest.replica->set_locked(true);
    session.run(kAnswerTime);
    EXPECT_THAT(guest.replica->take_refusals(), ElementsAre(HasSubstr("only its owner")));
    owner.replica->set_locked(true);
    session.run(kAnswerTime);
    guest.replica->enter_nearest();
    session.run(kAnswerTime);
    EXPECT_EQ(owner.id(), crane);
    EXPECT_EQ(guest.id(), kNoVehicle);
  }
}

TEST(Seats, TakingTheWheelFiresNoActionAndCausesNoError) {
  Session session(setup_with({"sedan"}));
  const VehicleId other = session.authority.spawn({}, Placement{{40, 0}});
  SessionClient& client = session.join(kSlowLink);
  client.input = {.flip = 3, .reset = 1};
  session.run(1);
  client.replica->leave_seat();
  client.replica->move_camera({40, 0, 2});
  session.run(1.5);
  ErrorRecorder recorder(session);
  recorder.watch(client, weaving);
  client.replica->enter_nearest();
  session.run(3);
  ASSERT_EQ(client.id(), other);
  EXPECT_EQ(session.truth(other).respawns, 0);
  EXPECT_EQ(session.truth(other).controls.flip, 0);
  EXPECT_LT(recorder.error(1), 0.01);
}

TEST(Seats, AReturningPlayerHasTheSameSeatOrCamera) {
  Session session(setup_with({"tank"}));
  SessionClient& driver = session.join();
  const auto reconnect = [&](SessionClient& old) -> SessionClient& {
    const ReplicaSettings settings{.resume = old.replica->resume_token()};
    const Identity identity = old.identity;
    session.kill(old);
    session.run(12);
    return session.join(kSlowLink, settings, identity);
  };
  SessionClient& gunner = reconnect(join_aboard(session, driver.id()));
  EXPECT_EQ(gunner.id(), driver.id());
  EXPECT_EQ(gunner.replica->seat().value().index, 1);

  gunner.replica->leave_seat();
  gunner.replica->move_camera({30, 40, 5});
  session.run(2);
  EXPECT_LT(distance(reconnect(gunner).replica->camera().value(), {30, 40, 5}), 1e-6);
  EXPECT_EQ(session.world().state().vehicles.size(), 2U);
}

TEST(Seats, APlayerWhoseVehicleIsRemovedBecomesACamera) {
  Session session(setup_with({"sedan"}));
  SessionClient& client = session.join(kSlowLink);
  session.authority.apply(Despawn{client.id()});
  session.run(kAnswerTime);
  EXPECT_TRUE(client.replica->camera());
  EXPECT_TRUE(client.replica->vehicles().empty());
}

TEST(Gunner, AimsAtOnceWhileTheDriverStaysExact) {
  Session session(setup_with({"tank"}));
  SessionClient& driver = session.join(kSlowLink);
  const VehicleId tank = driver.id();
  driver.input.aim_yaw = -0.25F;
  session.run(1.5);
  EXPECT_NEAR(session.truth(tank).turret.yaw, -kPi / 4, 1e-3);

  SessionClient& gunner = join_aboard(session, tank);
  EXPECT_FALSE(driver.replica->seat().value().aims);
  ErrorRecorder recorder(session);
  recorder.watch(
      driver, [](Tick tick) { return with_gunner_controls(weaving(tick), {.aim_yaw = -0.25F}); });
  std::map<Tick, TurretState> shown;
  gunner.after_tick = [&](SessionClient& each) {
    const Tick tick = each.replica->tick();
    shown[tick] = each.own().state.turret;
    each.input = {.throttle = -1, .aim_yaw = tick / 40 % 2 == 0 ? 0.5F : -0.5F};
  };
  session.run(1);
  for (int i = 0; i < 180; ++i) {
    session.tick();
    ASSERT_EQ(shown.at(session.world().tick()), session.truth(tank).turret);
  }
  EXPECT_EQ(recorder.error(1), 0);

  gunner.after_tick = {};
  gunner.input.aim_yaw = 0.5F;
  session.run(4);
  EXPECT_NEAR(driver.own().state.turret.yaw, kPi / 2, 1e-3);
}

TEST(Ownership, AVehicleOutlastsItsOwnerOnlyWhileSomeoneSitsInIt) {
  Session session(setup_with({"sedan", "trailer"}));
  SessionClient& owner = session.join(kSlowLink, {.vehicle = "trailer"});
  const VehicleId car = owner.id();
  SessionClient& guest = join_aboard(session, car);
  owner.replica->leave();
  session.run(1);
  EXPECT_EQ(guest.id(), car);
  EXPECT_EQ(session.world().state().vehicles.size(), 3U);
  guest.replica->leave_seat();
  session.run(1);
  EXPECT_EQ(session.world().state().vehicles.size(), 1U);
  EXPECT_EQ(guest.replica->vehicles().size(), 1U);
}

TEST(Ownership, ChurnLeavesNothingBehind) {
  SessionSetup setup = setup_with({"sedan", "trailer"});
  setup.settings.grace_seconds = 1;
  Session session(setup);
  for (int i = 0; i < 12; ++i) {
    SessionClient& client = session.join("", {.vehicle = i % 3 == 0 ? "trailer" : "sedan"});
    if (i % 4 < 2) client.replica->leave_seat();
    if (i % 4 == 0) client.replica->enter_nearest();
    if (i % 2 == 0) client.replica->leave();
    session.run(0.2);
    session.kill(client);
  }
  session.run(13);
  EXPECT_TRUE(session.authority.players().empty());
  EXPECT_TRUE(session.world().state().vehicles.empty());
}

TEST(Offers, TheLevelsVehiclesAreParkedAndCanBeEnteredButNotAskedFor) {
  Level level = plane_level();
  level.parked = {{"tank", {50, 0}, 90}, {"crate", {0, 50}}};
  SessionSetup setup = setup_with({"sedan", "tank", "crate"}, level);
  setup.vehicles[1].availability = Availability::kParkedOnly;
  setup.vehicles[2].availability = Availability::kOnRequest;
  Session session(setup);
  SessionClient& client = join_aboard(session, VehicleId{1});
  EXPECT_NEAR(heading(client.own().state.body.orientation), kPi / 2, 0.01);
  EXPECT_EQ(client.replica->vehicles().size(), 3U);
  EXPECT_THAT(client.replica->offered_vehicles(), ElementsAre("sedan"));

  SessionClient& wants_tank = session.connect("", {.vehicle = "tank"});
  SessionClient& wants_crate = session.connect("", {.vehicle = "crate"});
  session.run(1);
  EXPECT_THAT(wants_tank.replica->end_reason(), HasSubstr("has no vehicle \"tank\""));
  EXPECT_EQ(wants_crate.replica->end_reason(),
            "\"crate\" has no seat, and cannot be hitched behind \"sedan\"");
}

TEST(Offers, ATrailerAloneIsRefused) {
  Session session(setup_with({"trailer"}));
  SessionClient& client = session.connect();
  session.run(1);
  EXPECT_THAT(client.replica->end_reason(), HasSubstr("offers nothing to tow it"));
}

}  // namespace
}  // namespace switchback
