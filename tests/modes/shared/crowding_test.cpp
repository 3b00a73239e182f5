// Vehicles that would start inside each other get room, or a refusal that names the cause.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/modes/derby/arena.h"
#include "server/modes/salvage/salvage_plan.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Of any vehicle, in the coming seconds. What is set down at rest has no energy to move with.
double top_speed_within(MatchSession& session, double seconds) {
  double fastest = 0;
  session.observe = [&] {
    for (const VehicleState& vehicle : session.world().state().vehicles) {
      if (!vehicle.rail) fastest = std::max(fastest, length(vehicle.body.velocity));
    }
  };
  session.run(seconds);
  session.observe = {};
  return fastest;
}

TEST(Crowding, TwentyCarsParkedInOnePlaceAllStandStillOnTheGround) {
  for (const double turn : {0, 17}) {
    Level level = plane_level();
    for (int i = 0; i < 20; ++i) level.parked.push_back({"sedan", {5, 5}, turn * i});
    MatchSession session(level, {});
    EXPECT_LT(top_speed_within(session, 2), 0.1);
    const std::vector<VehicleState>& cars = session.world().state().vehicles;
    ASSERT_EQ(cars.size(), 20);
    EXPECT_LT(length(session.place(cars[0].id) - Vec2{5, 5}), 0.01);
    for (const VehicleState& car : cars)
      EXPECT_NEAR(car.body.position.z, session.world().spec({}).rest_height, 0.02);
  }
}

TEST(Crowding, StacksTightRowsAndTheShippedLevelsStayAsTheirFilesSay) {
  Level yard = plane_level();
  const double side = load_vehicle("barrel").body.size_m.x;
  const double width = load_vehicle("sedan").body.size_m.y;
  // The barrels' boxes overlap, and the barrels do not.
  yard.parked = {{"sedan", {0, 0}},   {"sedan", {0, width + 0.01}},
                 {"barrel", {20, 0}}, {"barrel", Vec2{20, 0} + Vec2{side, side} * 0.72},
                 {"crate", {30, 0}},  {"crate", {30, 0}, 45, load_vehicle("crate").body.size_m.z}};
  for (const Level& level : {yard, load_level("valley"), load_level("scrapyard", level_tables())}) {
    std::vector<std::string> names;
    for (const ParkedVehicle& parked : level.parked) names.push_back(parked.vehicle);
    const MatchSession session(level, {}, names);
    ASSERT_EQ(session.world().state().vehicles.size(), level.parked.size());
    for (std::size_t i = 0; i < level.parked.size(); ++i) {
      const Vec2 at = session.world().state().vehicles[i].body.position.xy();
      EXPECT_LT(length(at - level.parked[i].at), 1e-6) << level.name << ' ' << i;
    }
  }
}

TEST(Crowding, ALevelWithNoRoomForItsParkedVehiclesIsRefused) {
  Level level = plane_level(1, 0, 32);
  level.parked.assign(100, {"sedan"});
  EXPECT_THAT([&] { MatchSession(level, {}); }, ThrowsMessage<InputError>(HasSubstr("overlap")));
}

TEST(Crowding, ADerbyOfMoreThanTheArenaHoldsIsRefusedAndAFullOneStartsAtRest) {
  const Level level = load_level("scrapyard", level_tables());
  EXPECT_THAT([&] { MatchSession(level, {.mode = "derby", .ai = 250}, {"banger"}); },
              ThrowsMessage<InputError>(HasSubstr("has room for")));
  MatchSession session(level, {.mode = "derby", .ai = 130}, {"banger"});
  EXPECT_LT(top_speed_within(session, 2), 0.1);
}

TEST(Crowding, NobodyStartsInsideWhatIsParkedOnAStartingPlaceInAnyMode) {
  Level level = eight_level();
  const auto plan =
      SalvagePlan{.home = {{0, -200}, 25},
                  .cargo = {{.at = {150, -200}}, {.at = {150, -200}}},
                  .patrols = {{.points = {{300, 0}, {301, 0}}}, {.points = {{300, 0}, {301, 0}}}}};
  level.mode_tables =
      Value::Table{{"arena", to_value(Arena{{0, 200}, 40})}, {"salvage", to_value(plan)}};
  for (const Vec2 at :
       {Vec2{32, 200}, Vec2{0, -200}, Vec2{150, -200}, Vec2(level.course->grid[0].at)})
    level.parked.push_back({"banger", at, 30});
  for (const char* mode : {"race", "derby", "salvage"}) {
    MatchSession session(level, {.mode = mode, .ai = 4},
                         {"banger", "crane", "scout", "guard", "cargo", "pack"});
    EXPECT_LT(top_speed_within(session, 2), 0.5) << mode;
  }
}

TEST(Crowding, OnAFullLevelAiDriversWaitAndAPlayerIsToldWhy) {
  MatchSession session(plane_level(1, 0, 48), {.ai = 200});
  session.match.update();
  for (const Opponent& opponent : session.match.opponents().all())
    session.authority.hold(opponent.vehicle, 1000);
  const SessionClient& player = session.connect();
  EXPECT_LT(top_speed_within(session, 2), 0.1);
  EXPECT_GT(session.world().state().vehicles.size(), 10);
  EXPECT_THAT(player.replica->end_reason(), HasSubstr("no room"));
}

}  // namespace
}  // namespace switchback
