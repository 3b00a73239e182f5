// Damage and arms over a bad link, and the derby.
#include <gtest/gtest.h>

#include <set>

#include "common/ai/driver.h"
#include "server/modes/derby/arena.h"
#include "server/modes/derby/derby_result.h"
#include "tests/gear/gear_rig.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

const Level& scrapyard() {
  static const Level kLevel = load_level("scrapyard", level_tables());
  return kLevel;
}

MatchSettings derby_of(std::size_t ai, std::uint64_t seed = 1) {
  return {.mode = "derby", .ai = ai, .seed = seed};
}

std::size_t entrants_seen_by(const SessionClient& client) {
  return std::stoul(widget_of<hud::Card>(client).unit.arguments.at(0));
}

bool finish_derby(MatchSession& session) {
  return session
      .run_until([&] { return !session.match.report().results.at("derbies").empty(); }, 310)
      .has_value();
}

// A fight is chaotic, and about one in thirty lasts to the time limit.
TEST(Derby, EightAiCarsFightUntilOneIsLeft) {
  int timeouts = 0;
  for (const std::uint64_t seed : {1, 2, 3, 4, 5}) {
    MatchSession session(scrapyard(), derby_of(8, seed), {"sedan", "banger"});
    ASSERT_TRUE(finish_derby(session));
    const DerbyResult derby = session.results<DerbyResult>().front();
    ASSERT_EQ(derby.places.size(), 8);
    EXPECT_TRUE(derby.complete);
    if (!derby.places[1].out_at) {
      ASSERT_LE(++timeouts, 1) << "the time ran out, with seed " << seed;
      continue;
    }
    RecordProperty("seconds" + std::to_string(seed), static_cast<int>(*derby.places[1].out_at));
    EXPECT_GE(std::ranges::count(derby.places, WreckCause::kDamage, &DerbyPlace::cause), 6) << seed;
    EXPECT_TRUE(std::ranges::is_sorted(derby.places, std::greater{}, [](const DerbyPlace& place) {
      return place.out_at.value_or(1e9);
    }));

    session.run(11);
    for (const DerbyPlace& place : derby.places) {
      EXPECT_FALSE(session.truth(place.vehicle).condition) << "repaired for the next";
      EXPECT_NEAR(length(session.place(place.vehicle)), 32, 0.5);
    }
  }
}

TEST(Derby, OneWhoStandsStillIsCountedOutAndAResetRepairsNothing) {
  MatchSession session(scrapyard(), derby_of(0), {"banger"});
  SessionClient& idle = session.join();
  session.run(1);
  EXPECT_EQ(phase_of(idle), RoundPhase::kWaiting);
  SessionClient& busy = session.join("", {.name = "Busy"});
  busy.input = {.throttle = 0.3, .steer = -0.8};
  session.run(8);
  EXPECT_EQ(phase_of(idle), RoundPhase::kRunning);
  EXPECT_EQ(widget_of<hud::Card>(idle).figure, "2");
  session.authority.apply(AddDamage{busy.id(), 500});
  ++busy.input.reset;
  ASSERT_TRUE(finish_derby(session));
  session.run(1);
  const DerbyPlace loser = session.results<DerbyResult>().front().places.back();
  EXPECT_EQ(loser.cause, WreckCause::kCountedOut);
  EXPECT_NEAR(loser.out_at.value_or(0), 25, 0.1);
  EXPECT_EQ(widget_of<hud::Banner>(idle).text, (hud::Text{"winner", {"Busy"}}));
  EXPECT_GE(session.truth(busy.id()).condition->damage, 500);
}

TEST(Derby, AnIdlePlayerSeesTheCountIsToldWhyAndThenWatchesOthersFarOff) {
  Level level = plane_level(1, 0, 2048);
  level.mode_tables = Value::Table{{"arena", to_value(Arena{{}, 700})}};
  MatchSession session(level, derby_of(0), {"banger"});
  SessionClient& idle = session.join();
  SessionClient& far_off = session.join();
  for (SessionClient* busy : {&far_off, &session.join()})
    busy->input = {.throttle = 0.3, .steer = -0.8};
  const auto banner = [&](const SessionClient& client) {
    return values_of(client)
        .read<hud::Banner>(of_player(client.replica->player_id()))
        .value_or(hud::Banner())
        .text;
  };
  ASSERT_TRUE(session.reach(idle, RoundPhase::kRunning));
  idle.replica->watch(far_off.id());
  session.run(14.5);
  EXPECT_EQ(banner(idle), hud::Text());
  session.run(1);
  for (int left = 10; left > 0; --left) {
    EXPECT_EQ(banner(idle), (hud::Text{"count", {std::to_string(left)}}));
    EXPECT_EQ(idle.replica->find(far_off.id()), nullptr) << "only a wreck may watch";
    session.run(1);
  }
  EXPECT_EQ(banner(idle).key, "why.counted_out");
  EXPECT_EQ(banner(far_off), hud::Text());
  session.run(1);
  EXPECT_NE(idle.replica->find(far_off.id()), nullptr);
  EXPECT_TRUE(idle.own().state.is_wrecked());
}

TEST(Derby, APlayersFirstIsNumberOneAndALonePlayerInANewVehicleGetsANewOne) {
  MatchSession session(scrapyard(), derby_of(3), {"banger"});
  session.run(7);
  SessionClient& client = session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown));
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  EXPECT_EQ(round_of(client).number, 1U);
  const VehicleId old = client.id();
  const VehicleId next = session.authority.spawn({}, Placement{{0, 60}});
  session.authority.apply(Despawn{old});
  session.run(0.2);
  ASSERT_TRUE(session.board(client, next));
  EXPECT_EQ(round_of(client).number, 2U);
  EXPECT_EQ(entrants_seen_by(client), 4);
  EXPECT_NEAR(length(session.place(next)), 32, 0.5);
}

TEST(Derby, NeedsAVehicleThatTakesDamageAndOpponentsChangeToOne) {
  EXPECT_THROW(MatchSession(scrapyard(), derby_of(2), {"truck"}), InputError);
  EXPECT_NO_THROW(MatchSession(scrapyard(), derby_of(2), {"sedan"})) << "however tough";
  MatchSession session(plane_level(), {.ai = 3}, {"sedan", "banger"});
  session.run(1);
  session.match.change_mode("derby");
  const SessionClient& watcher = session.join("", {.spectate = true});
  session.run(1);
  EXPECT_EQ(entrants_seen_by(watcher), 3);
  EXPECT_EQ(session.world().state().vehicles.size(), 3);
  session.match.change_mode("free");
  session.run(1);
  EXPECT_EQ(phase_of(watcher), std::nullopt);
}

TEST(Derby, NobodyFromOutsideDoesDamage) {
  MatchSession session(plane_level(), derby_of(0), {"banger", "tank"});
  const SessionClient& entrant = session.join();
  session.join();
  session.run(6);
  const VehicleId tank =
      session.authority.spawn(ModelId{1}, Placement{session.place(entrant.id()) - Vec2{12, 0}});
  session.authority.drive(tank, {.aim_pitch = -0.08, .fire = true});
  int hits = 0;
  session.observe = [&] {
    for (const Event& event : session.world().events())
      hits += event.type == EventType::kShot && event.other == entrant.id() ? 1 : 0;
  };
  session.run(5);
  EXPECT_GT(hits, 0);
  EXPECT_FALSE(session.truth(entrant.id()).condition);
}

TEST(Derby, ALateJoinerCanTakeNoFightersCar) {
  MatchSession session(scrapyard(), derby_of(3), {"banger"});
  SessionClient& entrant = session.join();
  const VehicleId left = entrant.id();
  session.run(6);
  SessionClient& late = session.join();
  entrant.replica->leave_seat();
  for (const Opponent& opponent : session.match.opponents().all())
    EXPECT_FALSE(session.board(late, opponent.vehicle));
  EXPECT_FALSE(session.board(late, left));
  EXPECT_TRUE(session.board(entrant, left));
}

TEST(Derby, NothingMuchHeavierOrBetterArmedThanTheFirstVehicleEnters) {
  MatchSession session(scrapyard(), derby_of(2), {"banger", "tank", "crane", "guard", "scout"});
  for (const char* vehicle : {"tank", "crane", "guard"}) {
    const SessionClient& client = session.join("", {.vehicle = vehicle});
    session.run(0.5);
    EXPECT_EQ(entrants_seen_by(client), 2) << vehicle;
    EXPECT_EQ(lines_told(client).size(), 1) << vehicle;
  }
  const SessionClient& scout = session.join("", {.vehicle = "scout"});
  session.run(0.5);
  EXPECT_EQ(entrants_seen_by(scout), 3);

  MatchSession of_tanks(scrapyard(), derby_of(1), {"tank", "banger"});
  const SessionClient& tank = of_tanks.join();
  of_tanks.run(0.5);
  EXPECT_EQ(entrants_seen_by(tank), 2);
}

TEST(Derby, AnOutsiderIsPutOutOfTheArenaAndAResetPutsAFighterInsideItsWall) {
  MatchSession session(scrapyard(), derby_of(0), {"banger", "tank"});
  SessionClient& contestant = session.join();
  session.join();
  session.run(6);
  const SessionClient& outsider = session.join("", {.vehicle = "tank"});
  session.authority.apply(Respawn{outsider.id(), {{10, 10}}});
  session.authority.apply(Respawn{contestant.id(), {{43.5, 0}, kPi / 2}});
  ++contestant.input.reset;
  session.run(1);
  EXPECT_GT(length(session.place(outsider.id())), 44);
  EXPECT_LT(length(session.place(contestant.id())), 38);
}

TEST(Derby, AGunnerAndAnEmptyVehicleArePutOutButNotTheLevelsOwn) {
  Level level = plane_level();
  level.mode_tables = Value::Table{{"arena", to_value(Arena{{}, 40})}};
  level.parked = {{"crane", {0, -15}}};
  MatchSession session(level, derby_of(0), {"banger", "crane"});
  session.join();
  session.join();
  SessionClient& gunner = session.join("", {.vehicle = "crane"});
  SessionClient& walker = session.join("", {.vehicle = "crane"});
  const VehicleId empty = walker.id();
  gunner.replica->next_seat();
  walker.replica->leave_seat();
  session.run(1);
  session.authority.apply(Respawn{gunner.id(), {{10, 10}}});
  session.authority.apply(Respawn{empty, {{-10, 10}}});
  session.run(1);
  EXPECT_GT(length(session.place(gunner.id())), 44);
  EXPECT_GT(length(session.place(empty)), 44);
  EXPECT_LT(length(session.place(VehicleId{1}) - Vec2{0, -15}), 1);
}

TEST(Derby, WithNoGroundOutsideTheArenaAnOutsiderIsHeldFarOffUntilTheResults) {
  MatchSettings settings = derby_of(0);
  settings.options["limit_s"] = 10;
  MatchSession session(plane_level(1, 0, 80), settings, {"banger", "tank"});
  session.join();
  session.join();
  SessionClient& outsider = session.join("", {.vehicle = "tank"});
  session.run(1);
  const Vec2 place = session.place(outsider.id());
  const int respawns = session.truth(outsider.id()).respawns;
  EXPECT_GT(length(place), 25);
  outsider.input.throttle = 1;
  ASSERT_TRUE(finish_derby(session));
  EXPECT_LT(length(session.place(outsider.id()) - place), 1);
  EXPECT_EQ(session.truth(outsider.id()).respawns, respawns);
  EXPECT_FALSE(session.authority.is_held(outsider.id()));
}

TEST(Derby, ThoseWhomTheArenaHasNoRoomForTakeTurns) {
  Level level = plane_level();
  level.mode_tables = Value::Table{{"arena", to_value(Arena{{}, 15})}};
  World sizes(std::make_shared<const Level>(level));
  const double radius = sizes.spec(sizes.add_model(load_vehicle("tank"))).radius;
  const std::size_t room = starting_places(arena_of(level), 1000, radius).size();
  MatchSettings settings = derby_of(room);
  settings.options["limit_s"] = 1;
  settings.options["results_s"] = 1;
  MatchSession session(level, settings, {"tank"});
  const SessionClient& player = session.join();
  session.run(1);
  EXPECT_EQ(entrants_seen_by(player), room);
  ASSERT_TRUE(session.run_until([&] { return session.results<DerbyResult>().size() == 2; }, 20));
  std::set<VehicleId> fought;
  for (const DerbyResult& derby : session.results<DerbyResult>()) {
    for (const DerbyPlace& place : derby.places) fought.insert(place.vehicle);
  }
  EXPECT_EQ(fought.size(), room + 1);
}

TEST(FreeDriving, ARammedRiderInTrafficIsKnockedOffWhicheverTickItIs) {
  Level level = plane_level();
  level.routes = {{.name = "road", .points = {{0, 0}, {400, 0}}}};
  level.traffic = {{.vehicle = "motorcycle", .route = "road", .speed = 1}};
  for (int late = 0; late < 6; ++late) {
    MatchSession session(level, {}, {"sedan", "motorcycle"});
    session.run(1 + late / 60.0);
    const VehicleId bike = session.world().state().vehicles.at(0).id;
    session.authority.spawn({}, Placement{session.place(bike) - Vec2{0, 6}, kPi / 2, 15});
    session.run(1);
    ASSERT_TRUE(session.truth(bike).is_wrecked()) << late;
    EXPECT_EQ(session.truth(bike).condition->wreck->cause, WreckCause::kKnockedOff);
  }
}

TEST(FreeDriving, AResetRepairsAndWreckedTrafficComesBack) {
  MatchSession session(scrapyard(), {}, {"banger"});
  SessionClient& player = session.join();
  session.run(1);
  const VehicleState car =
      *std::ranges::find_if(session.world().state().vehicles,
                            [](const VehicleState& each) { return each.rail.has_value(); });
  session.authority.apply(
      Wreck{car.id, kNoVehicle, WreckCause::kDamage, WreckScript::kRollRight, car.rail});
  session.authority.apply(Wreck{player.id()});
  session.run(10);
  EXPECT_TRUE(session.truth(car.id).is_wrecked() && player.own().state.is_wrecked());
  ++player.input.reset;
  session.run(12);
  EXPECT_FALSE(player.own().state.condition);
  EXPECT_TRUE(session.truth(car.id).rail && !session.truth(car.id).condition);
}

TEST(BadLink, EveryClientAgreesOnDamageAndWrecks) {
  MatchSettings settings = derby_of(5);
  settings.options["countdown_s"] = 10;  // for three to join, one after another
  MatchSession session(scrapyard(), settings, {"banger"});
  std::map<const SessionClient*, std::multiset<VehicleId>> heard;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    session.join(kLossyLink).after_tick = [&heard,
                                           driver = Driver(seed)](SessionClient& client) mutable {
      const Replica& replica = *client.replica;
      if (replica.tick() <= round_of(client).start) driver.attack({{}, 40});
      std::vector<ObservedVehicle> seen;
      for (const ShownVehicle& each : replica.vehicles()) seen.push_back({&each.state, each.lag});
      client.input = phase_of(client) == RoundPhase::kRunning
                         ? driver.drive(*replica.world(), client.id(), seen)
                         : kParked;
      for (const Event& event : client.replica->take_server_events()) {
        if (event.type == EventType::kWreck) heard[&client].insert(event.vehicle);
      }
    };
  }
  // No client ever shows damage that the server has not decided.
  session.run(3);
  session.observe = [&] {
    for (const SessionClient& client : session.clients) {
      for (const ShownVehicle& shown : client.replica->vehicles()) {
        const auto& truth = session.truth(shown.state.id).condition;
        if (shown.state.condition && length(shown.state.body.position.xy()) < 45) {
          ASSERT_LE(shown.state.condition->damage, truth ? truth->damage : 0);
        }
      }
    }
  };
  ASSERT_TRUE(finish_derby(session));
  session.run(7);
  const std::vector<DerbyPlace> places = session.results<DerbyResult>().front().places;
  ASSERT_EQ(places.size(), 8);
  for (const SessionClient& client : session.clients) {
    for (const DerbyPlace& place : places) {
      const VehicleCondition truth =
          session.truth(place.vehicle).condition.value_or(VehicleCondition{});
      const VehicleCondition shown =
          client.replica->find(place.vehicle)->state.condition.value_or(VehicleCondition{});
      EXPECT_EQ(shown.damage, truth.damage);
      EXPECT_EQ(shown.dents, truth.dents);
      EXPECT_EQ(shown.wreck, truth.wreck);
      EXPECT_EQ(heard[&client].count(place.vehicle), truth.wreck ? 1 : 0);
    }
  }
}

TEST(BadLink, ACarriedLoadIsShownInTheClaw) {
  Level level = plane_level();
  level.spawns = {{{0, 0}}, {{0, 25}}, {{0, 150}}};
  MatchSession session(level, {}, {"crane", "block", "sedan"});
  SessionClient& driver = session.join(kLossyLink);
  session.join(kLossyLink, {.vehicle = "sedan"});
  session.join(kLossyLink, {.vehicle = "sedan"});
  const VehicleId crane = driver.id();
  const VehicleId block = session.authority.spawn(ModelId{1}, Placement{{-5.1, 0.7}});
  const auto hold_for = [&](double seconds, const Input& input) {
    driver.input = input;
    session.run(seconds);
  };
  hold_for(1.4, {.brake = 1, .arm_forward = -1});
  hold_for(0.85, {.brake = 1, .arm_up = -1});
  hold_for(1, kParked);
  hold_for(1, {.brake = 1, .grip = true});
  ASSERT_TRUE(session.truth(crane).holds(block));

  const Vec3 palm = tool_center_point(session.world().params({}).arms[kLeftClaw]);
  double worst_gap = 0;
  double worst_stretch = 0;  // of the arm as shown, against the server's
  for (SessionClient& each : session.clients) {
    each.after_tick = [&](SessionClient& client) {
      const ShownVehicle* shown = client.replica->find(crane);
      const ShownVehicle* load = client.replica->find(block);
      ASSERT_TRUE(shown != nullptr && load != nullptr);
      const Vec3 eye = load->state.body.frame().to_world(kUp * 0.325);
      const ArmState& arm = shown->state.arms[kLeftClaw];
      worst_gap = std::max(worst_gap,
                           distance(tool_body(shown->state.body, arm).frame().to_world(palm), eye));
      worst_stretch =
          std::max(worst_stretch,
                   distance(widen(arm.place), widen(session.truth(crane).arms[kLeftClaw].place)));
    };
  }
  hold_for(0.6, {.brake = 1, .arm_up = 1});
  for (int turn = 0; turn < 8; ++turn) {
    const float side = turn % 2 == 0 ? 1 : -1;
    hold_for(0.5, {.throttle = 0.6, .steer = 0.8F * side, .arm_right = side});
    hold_for(1.5, {.throttle = 0.6, .steer = 0.3F * side});
  }
  RecordProperty("gap", std::to_string(worst_gap) + " " + std::to_string(worst_stretch));
  EXPECT_GT(length(session.place(crane)), 50);
  EXPECT_GT(session.truth(block).body.position.z, 1);
  EXPECT_LT(worst_gap, 0.05);
  EXPECT_LT(worst_stretch, 1.5);
  EXPECT_EQ(driver.statistics().corrections.teleported, 0);
}

}  // namespace
}  // namespace switchback
