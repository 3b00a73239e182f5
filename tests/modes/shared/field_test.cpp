// Who is in a match: the drivers' paints, and the opponents' skill and vehicles.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "proto/values/driver_paint.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

int paint_seen(const SessionClient& viewer, VehicleId vehicle) {
  const auto own = values_of(viewer).read<DriverPaint>(of_vehicle(vehicle));
  return own ? own->paint : default_paint(vehicle);
}

TEST(Paints, NoTwoOfSixteenDriversShareOneAndTheFirstWishWins) {
  MatchSession session(plane_level(), {.ai = 13});
  session.run(1);
  const int wanted = default_paint(session.match.opponents().all().front().vehicle);
  SessionClient& first = session.join("", {.paint = wanted});
  SessionClient& second = session.join("", {.paint = wanted});
  SessionClient& third = session.join();
  // Its ids run on through every default paint.
  for (int i = 0; i <= kPaintCount; ++i) {
    if (i == 3) session.match.change_mode("tag");
    if (i == 4) session.match.change_mode("free");
    third.replica->change_vehicle("sedan");
    session.run(0.5);
    std::set<int> paints;
    for (const PlayerView& driver : second.replica->players())
      paints.insert(paint_seen(second, driver.vehicle));
    EXPECT_EQ(paints.size(), kPaintCount);
    EXPECT_EQ(paint_seen(second, first.id()), wanted);
  }
}

TEST(Opponents, TakeTheVehiclesThatWereAskedForInTurn) {
  const std::vector<std::string> offered{"sedan", "truck", "arcade"};
  MatchSession session(plane_level(), {.ai = 3, .ai_vehicles = {"arcade", "truck"}}, offered);
  session.run(0.1);
  std::vector<ModelId> models;
  for (const Opponent& each : session.match.opponents().all())
    models.push_back(session.truth(each.vehicle).model);
  EXPECT_THAT(models, testing::ElementsAre(ModelId{2}, ModelId{1}, ModelId{2}));
  EXPECT_THAT(
      [] { MatchSession(plane_level(), {.ai_vehicles = {"tank"}}); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("does not offer a vehicle \"tank\"")));
}

TEST(Opponents, OfLessSkillTakeLongerInProportion) {
  const auto race_time = [](double skill) {
    MatchSettings settings = racing(1, 1);
    settings.ai_skill = skill;
    MatchSession session(eight_level(), settings);
    const SessionClient& spectator = session.join("", {.spectate = true});
    EXPECT_TRUE(session.reach(spectator, RoundPhase::kRunning, 60));
    const double start = session.now();
    EXPECT_TRUE(session.finish_races(1, 300));
    return session.now() - start;
  };
  // Speed in bends goes with the skill, and on straights with about its square root.
  EXPECT_THAT(race_time(0.7) / race_time(1),
              testing::AllOf(testing::Gt(1.15), testing::Lt(1 / 0.7 + 0.05)));
}

}  // namespace
}  // namespace switchback
