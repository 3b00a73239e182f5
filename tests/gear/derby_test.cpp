// Damage and arms over a bad link, and the derby.
#include <gtest/gtest.h>

#include <set>

#include "common/ai/driver.h"
#include "server/modes/derby/arena_places.h"
#include "tests/gear/yard.h"
#include "tests/races/meeting.h"

namespace switchback {
namespace {

const Level& scrapyard() {
  static const Level kLevel = load_level("scrapyard");
  return kLevel;
}

MatchSettings derby_of(std::size_t ai, std::uint64_t seed = 1) {
  return {.mode = ModeName::kDerby, .ai = ai, .seed = seed};
}

bool finish_derby(Meeting& meeting) {
  return meeting.run_until([&] { return !meeting.match.record().derbies.empty(); }, 310)
      .has_value();
}

// A fight is chaotic, and about one in thirty lasts to the time limit.
TEST(Derby, EightAiCarsFightUntilOneIsLeft) {
  int timeouts = 0;
  for (const std::uint64_t seed : {1, 2, 3, 4, 5}) {
    Meeting meeting(scrapyard(), derby_of(8, seed), {"sedan", "banger"});
    ASSERT_TRUE(finish_derby(meeting));
    const DerbyResult& derby = meeting.match.record().derbies.front();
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

    meeting.run(11);
    for (const DerbyPlace& place : derby.places) {
      EXPECT_FALSE(meeting.truth(place.vehicle).condition) << "repaired for the next";
      EXPECT_NEAR(length(meeting.place(place.vehicle)), 32, 0.5);
    }
  }
}

TEST(Derby, OneWhoStandsStillIsCountedOutAndAResetRepairsNothing) {
  Meeting meeting(scrapyard(), derby_of(0), {"banger"});
  SessionClient& idle = meeting.join();
  meeting.run(1);
  EXPECT_EQ(idle.replica->derby().phase, RacePhase::kWaiting);
  SessionClient& busy = meeting.join("", {.name = "Busy"});
  busy.input = {.throttle = 0.3, .steer = -0.8};
  meeting.run(8);
  EXPECT_EQ(idle.replica->derby().phase, RacePhase::kRunning);
  EXPECT_EQ(idle.replica->derby().running, 2);
  meeting.authority.apply(Harm{busy.id(), 500});
  ++busy.input.reset;
  ASSERT_TRUE(finish_derby(meeting));
  meeting.run(1);
  const DerbyPlace& loser = meeting.match.record().derbies.front().places.back();
  EXPECT_EQ(loser.cause, WreckCause::kCountedOut);
  EXPECT_NEAR(loser.out_at.value_or(0), 25, 0.1);
  EXPECT_EQ(idle.replica->derby().winner, "Busy");
  EXPECT_GE(meeting.truth(busy.id()).condition->damage, 500);
}

TEST(Derby, NeedsAVehicleThatTakesDamageAndOpponentsChangeToOne) {
  EXPECT_THROW(Meeting(scrapyard(), derby_of(2), {"sedan"}), InputError);
  Meeting meeting(plane_level(), {.ai = 3}, {"sedan", "banger"});
  meeting.run(1);
  meeting.match.change_mode(ModeName::kDerby);
  const SessionClient& watcher = meeting.join("", {.spectate = true});
  meeting.run(1);
  EXPECT_EQ(watcher.replica->derby().entrants, 3);
  EXPECT_EQ(meeting.world().state().vehicles.size(), 3);
  meeting.match.change_mode(ModeName::kFree);
  meeting.run(1);
  EXPECT_EQ(watcher.replica->derby().phase, RacePhase::kNone);
}

TEST(Derby, NobodyFromOutsideDoesDamage) {
  Meeting meeting(plane_level(), derby_of(0), {"banger", "tank"});
  const SessionClient& entrant = meeting.join();
  meeting.join();
  meeting.run(6);
  const VehicleId tank =
      meeting.authority.spawn(ModelId{1}, Placement{meeting.place(entrant.id()) - Vec2{12, 0}});
  meeting.authority.drive(tank, {.aim_pitch = -0.08, .fire = true});
  int hits = 0;
  meeting.observe = [&] {
    for (const Event& event : meeting.world().events())
      hits += event.type == EventType::kShot && event.other == entrant.id() ? 1 : 0;
  };
  meeting.run(5);
  EXPECT_GT(hits, 0);
  EXPECT_FALSE(meeting.truth(entrant.id()).condition);
}

TEST(Derby, ALateJoinerCanTakeNoFightersCar) {
  Meeting meeting(scrapyard(), derby_of(3), {"banger"});
  SessionClient& entrant = meeting.join();
  const VehicleId left = entrant.id();
  meeting.run(6);
  SessionClient& late = meeting.join();
  entrant.replica->leave_seat();
  for (const Opponent& opponent : meeting.match.opponents().all())
    EXPECT_FALSE(meeting.board(late, opponent.vehicle));
  EXPECT_FALSE(meeting.board(late, left));
  EXPECT_TRUE(meeting.board(entrant, left));
}

TEST(Derby, NothingMuchHeavierOrBetterArmedThanTheFirstVehicleEnters) {
  Meeting meeting(scrapyard(), derby_of(2), {"banger", "tank", "crane", "guard", "scout"});
  for (const char* vehicle : {"tank", "crane", "guard"}) {
    const SessionClient& client = meeting.join("", {.vehicle = vehicle});
    meeting.run(0.5);
    EXPECT_EQ(client.replica->derby().entrants, 2) << vehicle;
    EXPECT_EQ(client.replica->take_chat().size(), 1) << vehicle;
  }
  const SessionClient& scout = meeting.join("", {.vehicle = "scout"});
  meeting.run(0.5);
  EXPECT_EQ(scout.replica->derby().entrants, 3);

  Meeting of_tanks(scrapyard(), derby_of(1), {"tank", "banger"});
  const SessionClient& tank = of_tanks.join();
  of_tanks.run(0.5);
  EXPECT_EQ(tank.replica->derby().entrants, 2);
}

TEST(Derby, AnOutsiderIsPutOutOfTheArenaAndAResetPutsAFighterInsideItsWall) {
  Meeting meeting(scrapyard(), derby_of(0), {"banger", "tank"});
  SessionClient& fighter = meeting.join();
  meeting.join();
  meeting.run(6);
  const SessionClient& outsider = meeting.join("", {.vehicle = "tank"});
  meeting.authority.apply(Respawn{outsider.id(), {{10, 10}}});
  meeting.authority.apply(Respawn{fighter.id(), {{43.5, 0}, kPi / 2}});
  ++fighter.input.reset;
  meeting.run(1);
  EXPECT_GT(length(meeting.place(outsider.id())), 44);
  EXPECT_LT(length(meeting.place(fighter.id())), 38);
}

TEST(Derby, AGunnerAndAnEmptyVehicleArePutOutButNotTheLevelsOwn) {
  Level level = plane_level();
  level.arena = Arena{{}, 40};
  level.parked = {{"crane", {0, -15}}};
  Meeting meeting(level, derby_of(0), {"banger", "crane"});
  meeting.join();
  meeting.join();
  SessionClient& gunner = meeting.join("", {.vehicle = "crane"});
  SessionClient& walker = meeting.join("", {.vehicle = "crane"});
  const VehicleId empty = walker.id();
  gunner.replica->next_seat();
  walker.replica->leave_seat();
  meeting.run(1);
  meeting.authority.apply(Respawn{gunner.id(), {{10, 10}}});
  meeting.authority.apply(Respawn{empty, {{-10, 10}}});
  meeting.run(1);
  EXPECT_GT(length(meeting.place(gunner.id())), 44);
  EXPECT_GT(length(meeting.place(empty)), 44);
  EXPECT_LT(length(meeting.place(VehicleId{1}) - Vec2{0, -15}), 1);
}

TEST(Derby, WithNoGroundOutsideTheArenaAnOutsiderIsHeldFarOffUntilTheResults) {
  MatchSettings settings = derby_of(0);
  settings.derby.most_seconds = 10;
  Meeting meeting(plane_level(1, 0, 80), settings, {"banger", "tank"});
  meeting.join();
  meeting.join();
  SessionClient& outsider = meeting.join("", {.vehicle = "tank"});
  meeting.run(1);
  const Vec2 place = meeting.place(outsider.id());
  const int respawns = meeting.truth(outsider.id()).respawns;
  EXPECT_GT(length(place), 25);
  outsider.input.throttle = 1;
  ASSERT_TRUE(finish_derby(meeting));
  EXPECT_LT(length(meeting.place(outsider.id()) - place), 1);
  EXPECT_EQ(meeting.truth(outsider.id()).respawns, respawns);
  EXPECT_FALSE(meeting.authority.is_held(outsider.id()));
}

TEST(Derby, ThoseWhomTheArenaHasNoRoomForTakeTurns) {
  Level level = plane_level();
  level.arena = Arena{{}, 15};
  World sizes(std::make_shared<const Level>(level));
  const double radius = sizes.outline(sizes.add_model(load_vehicle("tank"))).radius;
  const std::size_t room = starting_places(*level.arena, 1000, radius).size();
  MatchSettings settings = derby_of(room);
  settings.derby.most_seconds = 1;
  settings.derby.results_seconds = 1;
  Meeting meeting(level, settings, {"tank"});
  const SessionClient& player = meeting.join();
  meeting.run(1);
  EXPECT_EQ(player.replica->derby().entrants, room);
  ASSERT_TRUE(meeting.run_until([&] { return meeting.match.record().derbies.size() == 2; }, 20));
  std::set<VehicleId> fought;
  for (const DerbyResult& derby : meeting.match.record().derbies) {
    for (const DerbyPlace& place : derby.places) fought.insert(place.vehicle);
  }
  EXPECT_EQ(fought.size(), room + 1);
}

TEST(FreeDriving, ARammedRiderInTrafficIsKnockedOffWhicheverTickItIs) {
  Level level = plane_level();
  level.routes = {{.name = "road", .points = {{0, 0}, {400, 0}}}};
  level.traffic = {{.vehicle = "motorcycle", .route = "road", .speed = 1}};
  for (int late = 0; late < 6; ++late) {
    Meeting meeting(level, {}, {"sedan", "motorcycle"});
    meeting.run(1 + late / 60.0);
    const VehicleId bike = meeting.world().state().vehicles.at(0).id;
    meeting.authority.spawn({}, Placement{meeting.place(bike) - Vec2{0, 6}, kPi / 2, 15});
    meeting.run(1);
    ASSERT_TRUE(meeting.truth(bike).is_wrecked()) << late;
    EXPECT_EQ(meeting.truth(bike).condition->wreck->cause, WreckCause::kKnockedOff);
  }
}

TEST(FreeDriving, AResetRepairsAndWreckedTrafficComesBack) {
  Meeting meeting(scrapyard(), {}, {"banger"});
  SessionClient& player = meeting.join();
  meeting.run(1);
  const VehicleState car =
      *std::ranges::find_if(meeting.world().state().vehicles,
                            [](const VehicleState& each) { return each.rail.has_value(); });
  meeting.authority.apply(
      Wreck{car.id, kNoVehicle, WreckCause::kDamage, WreckScript::kRollRight, car.rail});
  meeting.authority.apply(Wreck{player.id()});
  meeting.run(10);
  EXPECT_TRUE(meeting.truth(car.id).is_wrecked() && player.own().state.is_wrecked());
  ++player.input.reset;
  meeting.run(12);
  EXPECT_FALSE(player.own().state.condition);
  EXPECT_TRUE(meeting.truth(car.id).rail && !meeting.truth(car.id).condition);
}

TEST(BadLink, EveryClientAgreesOnDamageAndWrecks) {
  Meeting meeting(scrapyard(), derby_of(5), {"banger"});
  std::map<const SessionClient*, std::multiset<VehicleId>> heard;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    meeting.join(kLossyLink).after_tick = [&heard,
                                           driver = Driver(seed)](SessionClient& client) mutable {
      const Replica& replica = *client.replica;
      if (replica.tick() <= replica.derby().start) driver.brawl();
      std::vector<SeenVehicle> seen;
      for (const ShownVehicle& each : replica.vehicles()) seen.push_back({&each.state, each.lag});
      client.input = replica.derby().phase == RacePhase::kRunning
                         ? driver.drive(*replica.world(), client.id(), seen)
                         : kParked;
      for (const Event& event : client.replica->take_server_events()) {
        if (event.type == EventType::kWreck) heard[&client].insert(event.vehicle);
      }
    };
  }
  // No client ever shows damage that the server has not decided.
  meeting.run(3);
  meeting.observe = [&] {
    for (const SessionClient& client : meeting.clients) {
      for (const ShownVehicle& shown : client.replica->vehicles()) {
        const auto& truth = meeting.truth(shown.state.id).condition;
        if (shown.state.condition && length(shown.state.body.position.xy()) < 45) {
          ASSERT_LE(shown.state.condition->damage, truth ? truth->damage : 0);
        }
      }
    }
  };
  ASSERT_TRUE(finish_derby(meeting));
  meeting.run(7);
  const std::vector<DerbyPlace>& places = meeting.match.record().derbies.front().places;
  ASSERT_EQ(places.size(), 8);
  for (const SessionClient& client : meeting.clients) {
    for (const DerbyPlace& place : places) {
      const Condition truth = meeting.truth(place.vehicle).condition.value_or(Condition{});
      const Condition shown =
          client.replica->find(place.vehicle)->state.condition.value_or(Condition{});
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
  Meeting meeting(level, {}, {"crane", "block", "sedan"});
  SessionClient& driver = meeting.join(kLossyLink);
  meeting.join(kLossyLink, {.vehicle = "sedan"});
  meeting.join(kLossyLink, {.vehicle = "sedan"});
  const VehicleId crane = driver.id();
  const VehicleId block = meeting.authority.spawn(ModelId{1}, Placement{{-5.1, 0.7}});
  const auto hold_for = [&](double seconds, const Input& input) {
    driver.input = input;
    meeting.run(seconds);
  };
  hold_for(1.4, {.brake = 1, .arm_forward = -1});
  hold_for(0.85, {.brake = 1, .arm_up = -1});
  hold_for(1, kParked);
  hold_for(1, {.brake = 1, .grip = true});
  ASSERT_TRUE(meeting.truth(crane).holds(block));

  const Vec3 palm = working_point(meeting.world().params({}).arms[kLeftClaw]);
  double worst_gap = 0;
  double worst_stretch = 0;  // of the arm as shown, against the server's
  for (SessionClient& each : meeting.clients) {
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
                   distance(widen(arm.place), widen(meeting.truth(crane).arms[kLeftClaw].place)));
    };
  }
  hold_for(0.6, {.brake = 1, .arm_up = 1});
  for (int turn = 0; turn < 8; ++turn) {
    const float side = turn % 2 == 0 ? 1 : -1;
    hold_for(0.5, {.throttle = 0.6, .steer = 0.8F * side, .arm_right = side});
    hold_for(1.5, {.throttle = 0.6, .steer = 0.3F * side});
  }
  RecordProperty("gap", std::to_string(worst_gap) + " " + std::to_string(worst_stretch));
  EXPECT_GT(length(meeting.place(crane)), 50);
  EXPECT_GT(meeting.truth(block).body.position.z, 1);
  EXPECT_LT(worst_gap, 0.05);
  EXPECT_LT(worst_stretch, 1.5);
  EXPECT_EQ(driver.statistics().corrections.teleported, 0);
}

}  // namespace
}  // namespace switchback
