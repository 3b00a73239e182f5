// Empty vehicles that drive to their players, over an emulated link.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/modes/match.h"
#include "tests/net/fixtures.h"
#include "tests/unit/navigation/test_levels.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double kAnswerTime = 1;  // s
constexpr Vec3 kFarSide{60, 0, 3};

Level starting_at(Level level, Vec2 start) {
  level.spawns = {{start}, {start + Vec2{0, -20}}};
  return level;
}

struct RecallScenario {
  explicit RecallScenario(const std::string& name, const Level& level, double stray_distance = 0,
                          Vec2 start = {-60, 0})
      : session(setup_with({name}, starting_at(level, start))),
        match(session.authority, {.recall = {.stray_distance = stray_distance}}),
        client(session.join(kRoughLink)),
        vehicle(client.id()),
        home(place()) {
    session.after_server_tick = [this] {
      collisions +=
          std::ranges::count(session.world().events(), EventType::kCollision, &Event::type);
      match.update();
    };
  }

  Vec3 place() const { return session.truth(vehicle).body.position; }
  double speed() const { return length(session.truth(vehicle).body.velocity); }

  void walk(SessionClient& who, const Vec3& to) {
    if (who.replica->seat()) who.replica->leave_seat();
    who.replica->move_camera(to);
    const auto there = [&] {
      return distance(who.replica->camera().value_or(kUp * 1e4), to) < 0.1;
    };
    EXPECT_TRUE(session.run_until(there, 10));
  }
  void call_from(const Vec3& from) {
    walk(client, from);
    client.replica->call_vehicle();
  }
  // It parks by itself, short of the player, who can then get in.
  void expect_to_be_fetched(const Vec3& at) {
    const auto parked = [&] {
      return distance(place(), at) < 20 && speed() < 0.5 &&
             session.truth(vehicle).controls.handbrake;
    };
    EXPECT_TRUE(session.run_until(parked, 120));
    session.run(2);
    EXPECT_GT(length((place() - at).xy()), session.world().spec({}).chassis.max.x);
    client.replica->enter_nearest();
    session.run(kAnswerTime);
    EXPECT_EQ(client.id(), vehicle);
    EXPECT_THAT(client.replica->take_refusals(), IsEmpty());
    EXPECT_EQ(collisions, 0);
    EXPECT_EQ(session.truth(vehicle).respawns, 0);
  }

  Session session;
  Match match;
  SessionClient& client;
  VehicleId vehicle;
  Vec3 home;
  std::ptrdiff_t collisions = 0;
};

TEST(ComeToMe, ACalledVehicleFindsItsWayAndStopsWithinReach) {
  for (const char* name : {"offroader", "tank", "hovercraft", "helicopter"}) {
    SCOPED_TRACE(name);
    RecallScenario scenario(name, walled_level(0, 12));
    scenario.call_from(kFarSide);
    scenario.expect_to_be_fetched(kFarSide);
  }
}

TEST(ComeToMe, ABoatComesToTheBank) {
  RecallScenario scenario("boat", river_level(), 0, {5, -60});
  scenario.call_from({29, 60, 2});
  scenario.expect_to_be_fetched({29, 60, 2});
}

TEST(ComeToMe, ItFollowsAPlayerWhoMovesOn) {
  RecallScenario scenario("offroader", field_level());
  scenario.call_from(kFarSide);
  scenario.session.run(3);
  scenario.walk(scenario.client, {-20, 80, 2});
  scenario.expect_to_be_fetched({-20, 80, 2});
}

TEST(ComeToMe, ItComesUnaskedOnlyPastTheStrayDistance) {
  RecallScenario scenario("offroader", field_level(), 100);
  scenario.walk(scenario.client, {35, 0, 3});
  scenario.session.run(5);
  EXPECT_LT(distance(scenario.place(), scenario.home), 0.1);
  scenario.walk(scenario.client, {45, 0, 3});
  scenario.expect_to_be_fetched({45, 0, 3});

  RecallScenario never("offroader", field_level(), 0);
  never.walk(never.client, {90, 90, 3});
  never.session.run(5);
  EXPECT_LT(distance(never.place(), never.home), 0.1);
}

TEST(ComeToMe, WhoeverTakesTheWheelHasIt) {
  RecallScenario scenario("offroader", field_level());
  SessionClient& other = scenario.session.join(kSlowLink);
  scenario.walk(other, {-30, 0, 2});
  scenario.call_from(kFarSide);
  ASSERT_TRUE(scenario.session.run_until([&] { return scenario.place().x > -38; }, 20));
  other.input.brake = 1;
  other.replica->enter_nearest();
  scenario.session.run(4);
  ASSERT_EQ(other.id(), scenario.vehicle);
  EXPECT_LT(scenario.speed(), 0.1);

  other.replica->leave_seat();
  scenario.session.run(kAnswerTime);
  scenario.client.replica->call_vehicle();
  scenario.session.run(3);
  EXPECT_LT(scenario.speed(), 0.1);
  EXPECT_THAT(scenario.client.replica->take_refusals(), ElementsAre(HasSubstr("has taken it")));
}

TEST(ComeToMe, ItParksWhenItsPlayerIsLost) {
  RecallScenario scenario("offroader", plane_level());
  scenario.call_from({700, 0, 3});
  scenario.session.run(4);
  EXPECT_GT(scenario.speed(), 5);
  scenario.session.kill(scenario.client);
  scenario.session.run(20);
  EXPECT_LT(scenario.speed(), 0.1);
  EXPECT_LT(scenario.place().x, 400);
}

TEST(ComeToMe, ACallThatCannotBeMetIsAnsweredOnce) {
  RecallScenario scenario("sedan", river_level(), 50);
  Replica& replica = *scenario.client.replica;
  replica.call_vehicle();
  scenario.session.run(kAnswerTime);
  EXPECT_THAT(replica.take_refusals(), ElementsAre("you are in a vehicle already"));

  scenario.walk(scenario.client, kFarSide);
  scenario.session.run(10);
  EXPECT_THAT(replica.take_refusals(), IsEmpty());
  replica.call_vehicle();
  scenario.session.run(5);
  EXPECT_THAT(replica.take_refusals(), ElementsAre(HasSubstr("cannot come: every way there")));
}

}  // namespace
}  // namespace switchback
