// Whole rounds of salvage.
#include <gtest/gtest.h>

#include "tests/modes/salvage/salvage_session.h"

namespace switchback {
namespace {

const Level& salvage_valley() {
  static const Level kLevel = load_level("valley", level_tables());
  return kLevel;
}

std::optional<double> first_delivery(SalvageSession& session, double most_seconds) {
  return session.run_until([&] { return session.count("delivery") > 0; }, most_seconds);
}

TEST(Salvage, FourTeammatesDeliverWithinFifteenMinutesInEightOfTenSeeds) {
  int delivered = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    SalvageSession session(salvage_valley(), 4, seed);
    delivered += first_delivery(session, 15 * 60) ? 1 : 0;
  }
  EXPECT_GE(delivered, 8);
}

TEST(Salvage, NoTickPlansMoreThanItsBudget) {
  SalvageSession session(salvage_valley(), 8);
  session.join("", {.vehicle = "scout"}).input = {.throttle = 0.5F, .steer = 0.05F};
  const PlanningBudget& budget = session.match.ai_drivers().navigation()->budget();
  constexpr int kLastStep = 600;  // the posts of one square, which may overdraw it
  std::int64_t before = budget.foreground_effort();
  session.observe = [&] {
    const std::int64_t effort = budget.foreground_effort();
    EXPECT_LE(effort - std::exchange(before, effort), PlanningBudget::kMaxEffortOfTick + kLastStep);
  };
  session.run(30);
  EXPECT_GT(before, 20 * PlanningBudget::kMaxEffortOfTick);
}

TEST(Salvage, AnUntouchedCraneStaysWhereItStarts) {
  SalvageSession session(salvage_valley(), 0);
  const SessionClient& player = session.join("", {.vehicle = "crane"});
  session.run(1);
  const Vec2 start = session.place(player.id());
  session.run(60);
  EXPECT_LT(length(session.place(player.id()) - start), 0.1);
}

TEST(Salvage, ARoundEndsWhenAllIsHomeOrTimeIsUpAndTheNextBegins) {
  SalvageLevel level = salvage_field();
  level.plan.minutes = 2;
  SalvageSession session(level, 1);
  const SessionClient& watcher = session.join("", {.spectate = true});
  ASSERT_TRUE(first_delivery(session, 120));
  session.run(1);
  EXPECT_EQ(phase_of(watcher), RoundPhase::kResults);
  EXPECT_EQ(widget_of<hud::Card>(watcher).figure, "1");
  EXPECT_EQ(widget_of<hud::Banner>(watcher).text.key, "won");
  session.run(15);
  EXPECT_EQ(round_of(watcher).number, 2);
  EXPECT_EQ(widget_of<hud::Card>(watcher).figure, "0");
  EXPECT_EQ(marker_on(watcher, session.round().cargo_tracker().all()[0].vehicle).value().at,
            (Vec2{150, 0}));

  session.authority.hold(session.teammate(CrewRole::kHauler), 1'000'000);
  session.run(126);
  const auto rounds = session.results<SalvageResult>();
  ASSERT_EQ(rounds.size(), 2);
  EXPECT_EQ(rounds[0].deliveries.size(), 1);
  EXPECT_TRUE(rounds[1].complete && rounds[1].deliveries.empty());
  EXPECT_NEAR(rounds[1].seconds, 120, 0.1);
}

TEST(Salvage, TwoPlayersPlayARoundOnABadLink) {
  SalvageLevel level = salvage_field();
  level.plan.patrols = {{.points = {{0, 300}, {100, 300}}}};
  SalvageSession session(level, 3);
  SessionClient& lifter = session.join_parked("crane", kLossyLink);
  const SessionClient& friendly = session.join_parked("scout", kLossyLink);
  session.run(20);
  EXPECT_EQ(session.round().cargo_tracker().all()[0].holder, kNoVehicle)
      << "the lifting is left to the player";

  // The player's hands are a hauler's, on what its own client shows.
  TacticalMap tactical_map(*lifter.replica->world(), session.match.ai_drivers().atlas(),
                           std::make_shared<Navigation>(session.world().compiled_level()));
  Teammate hands(tactical_map, CrewRole::kHauler, 1);
  std::vector<std::string> objectives;  // of the lifter, in order
  std::set<std::string> friends_objectives;
  const auto objective_of = [](const SessionClient& client) {
    const hud::Card card = widget_of<hud::Card>(client, true);
    return card.lines.empty() ? std::string() : card.lines[0].label.key;
  };
  lifter.after_tick = [&](SessionClient& client) {
    const World& world = *client.replica->world();
    tactical_map.navigation().begin_tick(world);
    const std::string objective = objective_of(client);
    if (!objective.empty() && std::ranges::count(objectives, objective) == 0)
      objectives.push_back(objective);
    friends_objectives.insert(objective_of(friendly));
    const ShownVehicle* shown =
        client.replica->find(session.round().cargo_tracker().all()[0].vehicle);
    client.input =
        hands.drive(*world.find(client.id()),
                    {.cargo = shown != nullptr ? &shown->state : nullptr, .home = level.plan.home});
  };
  ASSERT_TRUE(first_delivery(session, 150));
  session.run(2);
  EXPECT_EQ(objectives,
            (std::vector<std::string>{"goal.reach", "goal.lift", "goal.bring", "goal.set_down"}));
  EXPECT_TRUE(friends_objectives.contains("goal.escort"));
  EXPECT_EQ(values_of(friendly).get(kOfWorld, "card"), values_of(lifter).get(kOfWorld, "card"));
  EXPECT_EQ(phase_of(friendly), RoundPhase::kResults);
}

TEST(Salvage, TheModeSwitchesOnTheRouteOutAndThenTheRouteHome) {
  SalvageLevel level = salvage_field();
  level.plan.routes = {{"out", {{20, 0}, {80, 70}, {140, 20}}},
                       {"back", {{140, -20}, {80, -70}, {20, 0}}}};
  level.plan.cargo[0] = {.at = {150, 0}, .route = "out", .home_route = "back"};
  SalvageSession session(level, 3);
  session.run(1);
  std::map<bool, Box> roamed;  // by the scout, with the cargo aboard and before
  session.observe = [&] {
    Box& box = roamed[session.round().cargo_tracker().all()[0].holder != kNoVehicle];
    box = box.with(session.truth(session.teammate(CrewRole::kScout)).body.position);
  };
  ASSERT_TRUE(first_delivery(session, 200));
  EXPECT_GT(roamed[false].max.y, 50);
  EXPECT_LT(roamed[true].min.y, -50);
  EXPECT_LT(roamed[true].max.y, 40);
}

TEST(Salvage, OnlyPatrolsHarmTheCrewAndAFoundWreckIsMarked) {
  SalvageLevel level = salvage_field({-300, 0});
  level.plan.patrols = {{.points = {{200, 0}, {300, 0}}}};
  SalvageSession session(level, 0);
  SessionClient& player = session.join_parked();
  const SessionClient& other = session.join_parked();
  session.run(6);
  const VehicleId patrol = session.round().squad().patrols()[0].vehicle();
  EXPECT_TRUE(values_of(other).read<hud::Paint>(of_vehicle(patrol)));
  EXPECT_FALSE(session.match.mode().allows_damage(other.id(), player.id()));
  EXPECT_TRUE(session.match.mode().allows_damage(player.id(), patrol));
  session.put(player.id(), {250, 12});
  const auto is_alerted = [&] {
    const Value& gauge =
        values_of(other).get(kOfWorld, "gauge." + std::to_string(number_of(patrol)));
    return from_value<hud::Gauge>(gauge).alarm == hud::Alarm::kAlert;
  };
  ASSERT_TRUE(session.run_until(is_alerted, 60));
  const auto is_found = [&] {
    return marker_on(other, player.id()).value_or(hud::Marker()).color == hud::Color::kRed;
  };
  ASSERT_TRUE(session.run_until(is_found, 60));
  EXPECT_EQ(widget_of<hud::Card>(other).lines.at(0).label.key, "searching");
  EXPECT_EQ(std::ranges::count(lines_told(player), "radio.contact"), 1);
}

TEST(Salvage, ATeammatesWreckNearbyTakesThePlaceOfTheCargoAsTheGoal) {
  SalvageSession session(salvage_field(), 0);
  const SessionClient& helper = session.join_parked();
  const SessionClient& victim = session.join_parked();
  session.run(6);
  const auto goal = [&] {
    return from_value<hud::Marker>(
        values_of(helper).list(of_vehicle(helper.id()), "marker.").at(0).value);
  };
  EXPECT_EQ(goal().at, (Vec2{150, 0}));
  EXPECT_TRUE(goal().is_goal);
  session.put(victim.id(), {0, 60});
  session.authority.apply(Wreck{victim.id()});
  session.run(1);
  EXPECT_EQ(goal().vehicle, victim.id());
  EXPECT_EQ(widget_of<hud::Card>(victim, true).lines.at(0).label.key, "goal.wait");
}

TEST(Salvage, APlayerWhoWaversBetweenTwoCargosDoesNotTurnTheScout) {
  SalvageLevel level = salvage_field();
  level.plan.routes = {{"east", {{0, 0}, {280, 0}}}, {"west", {{0, 0}, {-280, 0}}}};
  level.plan.cargo = {{.at = {300, 0}, .route = "east"}, {.at = {-300, 0}, .route = "west"}};
  SalvageSession session(level, 3);
  const SessionClient& player = session.join_parked("crane");
  session.put(player.id(), {20, 60});
  session.run(20);
  const auto scouts_side_after = [&](double x) {
    session.put(player.id(), {x, 60});
    session.run(25);
    return sign(session.place(session.teammate(CrewRole::kScout)).x);
  };
  EXPECT_EQ(scouts_side_after(40), 1);
  for (const double x : {-25, 25, -25}) EXPECT_EQ(scouts_side_after(x), 1);
  EXPECT_EQ(scouts_side_after(-35), -1);
}

TEST(Salvage, AHaulerPassesOverCargoThatItCannotReach) {
  SalvageLevel level = salvage_field();
  add_box(level.scenery, {{50, -20, 0}, {90, 20, 6}});
  level.plan.cargo = {{.at = {70, 0}}, {.at = {-150, 0}}};
  SalvageSession session(level, 1);
  EXPECT_TRUE(first_delivery(session, 240));
}

TEST(Salvage, AHaulerGetsCargoThatLiesOnAnySideOfIt) {
  for (int eighth = 0; eighth < 8; ++eighth) {
    SalvageSession session(salvage_field(), 1);
    session.run(4);
    session.put(session.teammate(CrewRole::kHauler),
                Vec2{150, 0} + Vec2{std::cos(eighth * kPi / 4), std::sin(eighth * kPi / 4)} * 6.2);
    EXPECT_TRUE(first_delivery(session, 120)) << eighth;
  }
}

TEST(Salvage, APatrolThatAPlayerTookAndLeftAsAWreckIsGoneInTheNextRound) {
  SalvageLevel level = salvage_field();
  level.plan.minutes = 1;
  level.plan.patrols = {{.points = {{0, 300}, {100, 300}}}};
  SalvageSession session(level, 0);
  const SessionClient& player = session.join_parked();
  session.run(6);
  const VehicleId guard = session.round().squad().patrols()[0].vehicle();
  session.authority.apply(Wreck{guard});
  session.put(guard, {0, 100});
  session.put(player.id(), {0, 125});
  session.run(1);
  player.replica->leave_seat();
  session.run(1);
  player.replica->move_camera({0, 100, 3});
  session.run(2);
  player.replica->enter_nearest();
  session.run(1);
  ASSERT_EQ(player.id(), guard);
  EXPECT_FALSE(session.round().is_patrol(guard));
  player.replica->leave_seat();
  session.run(75);
  EXPECT_EQ(round_of(player).number, 2);
  EXPECT_EQ(session.world().find(guard), nullptr);
}

TEST(Salvage, SunkCargoGoesBackToItsSite) {
  SalvageLevel level = salvage_field();
  level.waters = {{.center = {0, 200}, .size = {50, 50}, .height = 3}};
  SalvageSession session(level, 0);
  session.join_parked();
  session.run(6);
  session.put(session.round().cargo_tracker().all()[0].vehicle, {0, 200});
  session.run(5);
  EXPECT_LT(length(session.place(session.round().cargo_tracker().all()[0].vehicle) - Vec2{150, 0}),
            1);
}

TEST(Salvage, ComesAndGoesWithAChangeOfModeAndNeedsItsLevel) {
  EXPECT_THROW(SalvageSession(plane_level(), 1), InputError);
  EXPECT_THROW(SalvageSession(salvage_field(), 17), InputError);
  SalvageLevel level = salvage_field();
  level.plan.patrols = {{.points = {{0, 300}, {100, 300}}}};
  MatchSession session(level.with_plan(), {.ai = 2},
                       {"sedan", "crane", "scout", "guard", "cargo", "pack"});
  const SessionClient& watcher = session.join("", {.spectate = true});
  session.match.change_mode("salvage");
  session.run(20);
  const VehicleId hauler = session.match.opponents().all()[0].vehicle;
  EXPECT_EQ(session.world().params(session.truth(hauler).model).name, "Crane");
  EXPECT_GT(session.place(hauler).x, 50);
  EXPECT_EQ(session.world().state().vehicles.size(), 4);
  session.match.change_mode("free");
  session.run(8);
  EXPECT_EQ(phase_of(watcher), std::nullopt);
  EXPECT_EQ(watcher.replica->players().size(), 3);
  EXPECT_EQ(session.world().state().vehicles.size(), 2);
  EXPECT_GT(length(session.truth(hauler).body.velocity), 1);
  EXPECT_FALSE(session.results<SalvageResult>().at(0).complete);
}

TEST(Salvage, ASketchHasPostsWithRatingsAndSightCones) {
  SalvageLevel level = salvage_field();
  level.plan.patrols = {{.points = {{0, 200}, {100, 200}}, .sight = 50}};
  SalvageSession session(level, 2);
  session.run(15);
  AiDebugDraw sketch;
  session.match.mode().draw_debug({}, sketch);
  ASSERT_GT(sketch.posts.size(), 3);
  EXPECT_TRUE(sketch.posts[0].chosen && !sketch.posts[1].chosen);
  EXPECT_TRUE(std::ranges::is_sorted(sketch.posts, std::greater(), &AiDebugPost::rating));
  const AiDebugLine::Point& rim = sketch.lines.at(0).points.at(1);
  EXPECT_EQ(sketch.lines[0].kind, AiDebugLineKind::kSight);
  EXPECT_NEAR(std::hypot(rim[0], rim[1]), 50, 1e-3);
  EXPECT_NEAR(degrees(std::atan2(rim[1], rim[0])), -55, 1e-3);
}

TEST(SalvageFile, EachMistakeIsNamed) {
  const std::string level =
      "format = 1\n[terrain]\nsize_m = [400, 400]\n[salvage]\nhome = { center_m = [0, 0], radius_m "
      "= 20 }\n";
  const std::string cargo = "cargo = [{ at_m = [90, 0] }]\n";
  EXPECT_FALSE(
      parse_level(level + cargo, "a.toml", level_tables()).mode_tables["salvage"].is_null());
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {cargo + "minuts = 3", "did you mean"},
           {cargo + "[arenna]", "did you mean"},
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
      parse_level(level + text, "a.toml", level_tables());
      ADD_FAILURE() << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(complaint), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace switchback
