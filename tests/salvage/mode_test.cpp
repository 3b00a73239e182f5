// Whole rounds of salvage.
#include <gtest/gtest.h>

#include "tests/salvage/outing.h"

namespace switchback {
namespace {

const Level& salvage_valley() {
  static const Level kLevel = load_level("valley");
  return kLevel;
}

std::optional<double> first_delivery(Outing& outing, double most_seconds) {
  return outing.run_until([&] { return outing.match.record().deliveries > 0; }, most_seconds);
}

TEST(Salvage, FourTeammatesDeliverWithinFifteenMinutesInEightOfTenSeeds) {
  int delivered = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Outing outing(salvage_valley(), 4, seed);
    delivered += first_delivery(outing, 15 * 60) ? 1 : 0;
  }
  EXPECT_GE(delivered, 8);
}

TEST(Salvage, AnUntouchedCraneStaysWhereItStarts) {
  Outing outing(salvage_valley(), 0);
  const SessionClient& player = outing.join("", {.vehicle = "crane"});
  outing.run(1);
  const Vec2 start = outing.place(player.id());
  outing.run(60);
  EXPECT_LT(length(outing.place(player.id()) - start), 0.1);
}

TEST(Salvage, ARoundEndsWhenAllIsHomeOrTimeIsUpAndTheNextBegins) {
  Level level = salvage_field();
  level.salvage->minutes = 2;
  Outing outing(level, 1);
  const SessionClient& watcher = outing.join("", {.spectate = true});
  const SalvageStatus& status = watcher.replica->salvage();
  ASSERT_TRUE(first_delivery(outing, 120));
  outing.run(1);
  EXPECT_EQ(status.phase, RacePhase::kResults);
  EXPECT_EQ(status.cargo.at(0).state, CargoState::kDelivered);
  outing.run(15);
  EXPECT_EQ(status.number, 2);
  EXPECT_EQ(status.cargo.at(0),
            (CargoStatus{status.cargo[0].vehicle, CargoState::kLying, {150, 0}}));

  outing.authority.hold(outing.teammate(CrewRole::kHauler), 1'000'000);
  outing.run(126);
  const auto& rounds = outing.match.record().salvages;
  ASSERT_EQ(rounds.size(), 2);
  EXPECT_EQ(rounds[0].deliveries.size(), 1);
  EXPECT_TRUE(rounds[1].complete && rounds[1].deliveries.empty());
  EXPECT_NEAR(rounds[1].seconds, 120, 0.1);
}

TEST(Salvage, TwoPlayersPlayARoundOnABadLink) {
  Level level = salvage_field();
  level.salvage->patrols = {{.points = {{0, 300}, {100, 300}}}};
  Outing outing(level, 3);
  SessionClient& lifter = outing.join_parked("crane", kLossyLink);
  const SessionClient& friendly = outing.join_parked("scout", kLossyLink);
  outing.run(20);
  EXPECT_EQ(outing.round().manifest().all()[0].holder, kNoVehicle)
      << "the lifting is left to the player";

  // The player's hands are a hauler's, on what its own client shows.
  Theater theater(*lifter.replica->world(), outing.match.chauffeurs().atlas());
  Teammate hands(theater, CrewRole::kHauler, 1);
  std::set<CargoState> seen;
  lifter.after_tick = [&](SessionClient& client) {
    const World& world = *client.replica->world();
    const CargoStatus& cargo = client.replica->salvage().cargo.at(0);
    seen.insert(friendly.replica->salvage().cargo.at(0).state);
    const ShownVehicle* shown = client.replica->find(cargo.vehicle);
    client.input = hands.drive(
        *world.find(client.id()),
        {.cargo = shown != nullptr ? &shown->state : nullptr, .home = level.salvage->home});
  };
  ASSERT_TRUE(first_delivery(outing, 150));
  outing.run(2);
  EXPECT_EQ(seen.size(), 3);
  EXPECT_EQ(friendly.replica->salvage(), lifter.replica->salvage());
  EXPECT_EQ(friendly.replica->salvage().phase, RacePhase::kResults);
}

TEST(Salvage, TheModeSwitchesOnTheRouteOutAndThenTheRouteHome) {
  Level level = salvage_field();
  level.salvage->routes = {{"out", {{20, 0}, {80, 70}, {140, 20}}},
                           {"back", {{140, -20}, {80, -70}, {20, 0}}}};
  level.salvage->cargo[0] = {.at = {150, 0}, .route = "out", .home_route = "back"};
  Outing outing(level, 3);
  outing.run(1);
  std::map<bool, Box> roamed;  // by the scout, with the cargo aboard and before
  outing.observe = [&] {
    Box& box = roamed[outing.round().manifest().all()[0].holder != kNoVehicle];
    box = box.with(outing.truth(outing.teammate(CrewRole::kScout)).body.position);
  };
  ASSERT_TRUE(first_delivery(outing, 200));
  EXPECT_GT(roamed[false].max.y, 50);
  EXPECT_LT(roamed[true].min.y, -50);
  EXPECT_LT(roamed[true].max.y, 40);
}

TEST(Salvage, OnlyPatrolsHarmTheCrewAndAFoundWreckIsMarked) {
  Level level = salvage_field({-300, 0});
  level.salvage->patrols = {{.points = {{200, 0}, {300, 0}}}};
  Outing outing(level, 0);
  SessionClient& player = outing.join_parked();
  const SessionClient& other = outing.join_parked();
  outing.run(6);
  const SalvageStatus& status = other.replica->salvage();
  const VehicleId patrol = status.patrols.at(0).vehicle;
  EXPECT_FALSE(outing.match.mode().lets_harm(other.id(), player.id()));
  EXPECT_TRUE(outing.match.mode().lets_harm(player.id(), patrol));
  outing.put(player.id(), {250, 12});
  ASSERT_TRUE(
      outing.run_until([&] { return status.patrols[0].alertness == Alertness::kAware; }, 60));
  ASSERT_TRUE(
      outing.run_until([&] { return !status.wrecks.empty() && status.wrecks[0].found; }, 60));
  EXPECT_EQ(status.wrecks[0].vehicle, player.id());
  EXPECT_TRUE(status.searching);
  EXPECT_EQ(
      std::ranges::count(player.replica->take_radio(), RadioCall{patrol, RadioLine::kContact}), 1);
}

TEST(Salvage, APlayerWhoWaversBetweenTwoCargosDoesNotTurnTheScout) {
  Level level = salvage_field();
  level.salvage->routes = {{"east", {{0, 0}, {280, 0}}}, {"west", {{0, 0}, {-280, 0}}}};
  level.salvage->cargo = {{.at = {300, 0}, .route = "east"}, {.at = {-300, 0}, .route = "west"}};
  Outing outing(level, 3);
  const SessionClient& player = outing.join_parked("crane");
  outing.put(player.id(), {20, 60});
  outing.run(20);
  const auto scouts_side_after = [&](double x) {
    outing.put(player.id(), {x, 60});
    outing.run(25);
    return sign(outing.place(outing.teammate(CrewRole::kScout)).x);
  };
  EXPECT_EQ(scouts_side_after(40), 1);
  for (const double x : {-25, 25, -25}) EXPECT_EQ(scouts_side_after(x), 1);
  EXPECT_EQ(scouts_side_after(-35), -1);
}

TEST(Salvage, AHaulerPassesOverCargoThatItCannotReach) {
  Level level = salvage_field();
  add_box(level.scenery, {{50, -20, 0}, {90, 20, 6}});
  level.salvage->cargo = {{.at = {70, 0}}, {.at = {-150, 0}}};
  Outing outing(level, 1);
  EXPECT_TRUE(first_delivery(outing, 240));
}

TEST(Salvage, AHaulerGetsCargoThatLiesOnAnySideOfIt) {
  for (int eighth = 0; eighth < 8; ++eighth) {
    Outing outing(salvage_field(), 1);
    outing.run(4);
    outing.put(outing.teammate(CrewRole::kHauler),
               Vec2{150, 0} + Vec2{std::cos(eighth * kPi / 4), std::sin(eighth * kPi / 4)} * 6.2);
    EXPECT_TRUE(first_delivery(outing, 120)) << eighth;
  }
}

TEST(Salvage, APatrolThatAPlayerTookAndLeftAsAWreckIsGoneInTheNextRound) {
  Level level = salvage_field();
  level.salvage->minutes = 1;
  level.salvage->patrols = {{.points = {{0, 300}, {100, 300}}}};
  Outing outing(level, 0);
  const SessionClient& player = outing.join_parked();
  outing.run(6);
  const VehicleId guard = outing.round().squad().patrols()[0].vehicle();
  outing.authority.apply(Wreck{guard});
  outing.put(guard, {0, 100});
  outing.put(player.id(), {0, 125});
  outing.run(1);
  player.replica->leave_seat();
  outing.run(1);
  player.replica->move_camera({0, 100, 3});
  outing.run(2);
  player.replica->enter_nearest();
  outing.run(1);
  ASSERT_EQ(player.id(), guard);
  EXPECT_FALSE(outing.round().is_patrol(guard));
  player.replica->leave_seat();
  outing.run(75);
  EXPECT_EQ(player.replica->salvage().number, 2);
  EXPECT_EQ(outing.world().find(guard), nullptr);
}

TEST(Salvage, SunkCargoGoesBackToItsSite) {
  Level level = salvage_field();
  level.waters = {{.center = {0, 200}, .size = {50, 50}, .height = 3}};
  Outing outing(level, 0);
  outing.join_parked();
  outing.run(6);
  outing.put(outing.round().manifest().all()[0].vehicle, {0, 200});
  outing.run(5);
  EXPECT_LT(length(outing.place(outing.round().manifest().all()[0].vehicle) - Vec2{150, 0}), 1);
}

TEST(Salvage, ComesAndGoesWithAChangeOfModeAndNeedsItsLevel) {
  EXPECT_THROW(Outing(plane_level(), 1), InputError);
  EXPECT_THROW(Outing(salvage_field(), 17), InputError);
  Level level = salvage_field();
  level.salvage->patrols = {{.points = {{0, 300}, {100, 300}}}};
  Meeting meeting(level, {.ai = 2}, {"sedan", "crane", "scout", "guard", "cargo", "pack"});
  const SessionClient& watcher = meeting.join("", {.spectate = true});
  meeting.match.change_mode(ModeName::kSalvage);
  meeting.run(20);
  const VehicleId hauler = meeting.match.opponents().all()[0].vehicle;
  EXPECT_EQ(meeting.world().params(meeting.truth(hauler).model).name, "Crane");
  EXPECT_GT(meeting.place(hauler).x, 50);
  EXPECT_EQ(meeting.world().state().vehicles.size(), 4);
  meeting.match.change_mode(ModeName::kFree);
  meeting.run(8);
  EXPECT_EQ(watcher.replica->salvage().phase, RacePhase::kNone);
  EXPECT_EQ(watcher.replica->players().size(), 3);
  EXPECT_EQ(meeting.world().state().vehicles.size(), 2);
  EXPECT_GT(length(meeting.truth(hauler).body.velocity), 1);
  EXPECT_FALSE(meeting.match.record().salvages.at(0).complete);
}

TEST(Salvage, ASketchHasPostsWithRatingsAndSightCones) {
  Level level = salvage_field();
  level.salvage->patrols = {{.points = {{0, 200}, {100, 200}}, .sight = 50}};
  Outing outing(level, 2);
  outing.run(15);
  Sketch sketch;
  outing.match.mode().draw({}, sketch);
  ASSERT_GT(sketch.posts.size(), 3);
  EXPECT_TRUE(sketch.posts[0].chosen && !sketch.posts[1].chosen);
  EXPECT_TRUE(std::ranges::is_sorted(sketch.posts, std::greater(), &SketchPost::rating));
  const SketchLine::Point& rim = sketch.lines.at(0).points.at(1);
  EXPECT_EQ(sketch.lines[0].kind, SketchKind::kSight);
  EXPECT_NEAR(std::hypot(rim[0], rim[1]), 50, 1e-3);
  EXPECT_NEAR(degrees(std::atan2(rim[1], rim[0])), -55, 1e-3);
}

TEST(SalvageFile, EachMistakeIsNamed) {
  const std::string level =
      "format = 1\n[terrain]\nsize_m = [400, 400]\n[salvage]\nhome = { center_m = [0, 0], radius_m "
      "= 20 }\n";
  const std::string cargo = "cargo = [{ at_m = [90, 0] }]\n";
  EXPECT_TRUE(parse_level(level + cargo, "a.toml").salvage);
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"cargo = []", "needs at least one"},
           {"cargo = [{ at_m = [5, 0] }]", "is already home"},
           {"cargo = [{ at_m = [900, 0] }]", "outside the terrain"},
           {"cargo = [{ at_m = [90, 0], route = 'x' }]", "is not the name of"},
           {"cargo = [{ at_m = [90, 0], vehicle = 'sedan' }]", "with no seat"},
           {cargo + "hauler = 'sedan'", "needs an arm with a claw"},
           {cargo + "scout = 'boat'", "must drive on land"},
           {cargo + "patrol = [{ points_m = [[1, 1]] }]", "at least two points"},
           {cargo + "route = [{ name = 'a', points_m = [[0, 0], [50, 0]], waits_m = [60] }]",
            "50.0 m"}}) {
    try {
      parse_level(level + text, "a.toml");
      ADD_FAILURE() << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(complaint), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace switchback
