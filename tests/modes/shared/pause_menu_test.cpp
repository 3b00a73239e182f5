// What the pause menu asks of a server: to stop time, to restart, and another vehicle.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/modes/match_session.h"

namespace switchback {
namespace {

constexpr double kReplyTime = 1;  // s: a round trip on a lossy link, with retransmissions

std::vector<ErrorCode> refusals_to(SessionClient& client) {
  std::vector<ErrorCode> codes;
  for (const Reason& reason : client.replica->take_coded_refusals()) codes.push_back(reason.code);
  return codes;
}

TEST(Pausing, StopsTimeForASolePlayerWhoThenDrivesOnWithNoCorrection) {
  MatchSession session(plane_level(1, 0, 4000), {.ai = 1});
  SessionClient& client = session.join("rtt=150");
  client.input.throttle = 1;
  session.run(3);
  client.replica->ask_for_pause(true);
  session.run(kReplyTime);
  ASSERT_TRUE(client.replica->is_paused());
  const WorldState stopped = session.world().state();
  const Tick client_tick = client.replica->tick();
  const std::uint64_t missed = session.authority.statistics().missed_inputs;

  session.run(90);  // longer than the server waits for an input
  EXPECT_EQ(session.world().tick(), stopped.tick);
  EXPECT_EQ(session.world().state().vehicles, stopped.vehicles);
  EXPECT_EQ(client.replica->tick(), client_tick);
  EXPECT_LT(client.replica->silence(), 0.5);

  client.replica->ask_for_pause(false);
  session.run(2);
  // The request takes half of the round trip.
  EXPECT_NEAR(static_cast<double>(session.world().tick() - stopped.tick), (2 - 0.075) * 60, 3);
  EXPECT_EQ(client.statistics().clock_jumps, 0);
  EXPECT_EQ(session.authority.statistics().missed_inputs, missed);
}

TEST(Pausing, EndsWhileAnotherPlayerIsThere) {
  MatchSession session(plane_level(), {});
  SessionClient& first = session.join(kLossyLink);
  first.replica->ask_for_pause(true);
  session.run(kReplyTime);
  ASSERT_TRUE(session.authority.is_paused());

  SessionClient& second = session.join();
  const Tick joined = session.world().tick();
  session.run(kReplyTime);
  EXPECT_EQ(session.world().tick(), joined + 60);
  EXPECT_FALSE(first.replica->is_paused());

  second.replica->leave();
  session.run(kReplyTime);
  EXPECT_TRUE(first.replica->is_paused());
}

TEST(Pausing, EndsWhenThePlayerIsLost) {
  MatchSession session(plane_level(), {});
  SessionClient& client = session.join();
  client.replica->ask_for_pause(true);
  session.run(kReplyTime);
  session.kill(client);
  EXPECT_TRUE(session.run_until([&] { return !session.authority.is_paused(); }, 60));
}

TEST(Pausing, AndRestartingCanBeForbidden) {
  SessionSetup setup = MatchSession::setup(plane_level(), {"sedan"}, kDefaultTickRate);
  setup.settings.forbids_pause = true;
  Session session(setup);
  Match match(session.authority, {});
  session.after_server_tick = [&] { match.update(); };
  SessionClient& client = session.join();
  client.replica->ask_for_pause(true);
  client.replica->restart();
  session.run(kReplyTime);
  EXPECT_FALSE(session.authority.is_paused());
  EXPECT_THAT(refusals_to(client), testing::ElementsAre(ErrorCode::kRestartForbidden));
}

TEST(Restarting, BeginsTheRaceAgainUnlessOthersPlay) {
  MatchSession session(eight_level(), racing(2));
  SessionClient& client = session.join(kLossyLink);
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  const Vec2 grid = session.place(client.id());
  client.input.throttle = 1;
  session.run(4);
  ASSERT_GT(length(session.place(client.id()) - grid), 15);
  client.input = {};
  client.replica->restart();
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown, 3));
  EXPECT_LT(length(session.place(client.id()) - grid), 0.5);
  EXPECT_EQ(round_of(client).number, 1);

  session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  client.replica->restart();
  session.run(kReplyTime);
  EXPECT_EQ(phase_of(client), RoundPhase::kRunning);
  EXPECT_THAT(refusals_to(client), testing::ElementsAre(ErrorCode::kOthersArePlaying));
}

MatchSession shipped_game(const ModeEntry& mode) {
  const Level level = load_level(mode.level.empty() ? "circuit" : mode.level, level_tables());
  std::vector<std::string> vehicles = mode.only_vehicles;
  if (vehicles.empty()) vehicles.push_back(mode.vehicle.empty() ? "sedan" : mode.vehicle);
  vehicles.insert(vehicles.end(), level.mode_vehicles.begin(), level.mode_vehicles.end());
  return {level, {.mode = mode.name, .ai = 1}, vehicles};
}

TEST(Restarting, IsRefusedIfATuneHasLeftTheModeNothingToPlayWith) {
  MatchSession session = shipped_game(find_mode("derby"));
  SessionClient& client = session.join();
  VehicleParams unbreakable = load_vehicle("banger");
  unbreakable.damage.reset();
  session.authority.reload(0, unbreakable);
  session.run(kReplyTime);
  client.replica->restart();
  session.run(kReplyTime);
  EXPECT_THAT(refusals_to(client), testing::ElementsAre(ErrorCode::kRestartForbidden));
}

TEST(ChangingVehicle, EscapesNeitherAKickoffNorARoundAgainstOthers) {
  MatchSession session = shipped_game(find_mode("football"));
  SessionClient& client = session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kCountdown));
  const VehicleId first = client.id();
  client.replica->change_vehicle("striker");
  session.run(0.5);
  const VehicleId second = client.id();
  ASSERT_NE(second, first);
  const Vec2 place = session.place(second);
  client.input.throttle = 1;
  session.run(1);
  EXPECT_LT(length(session.place(second) - place), 0.3);

  session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  client.replica->change_vehicle("striker");
  session.run(kReplyTime);
  EXPECT_EQ(client.id(), second);
  EXPECT_THAT(refusals_to(client), testing::ElementsAre(ErrorCode::kVehicleChangeForbidden));
}

TEST(ChangingVehicle, InSalvageBeginsAtHome) {
  MatchSession session = shipped_game(find_mode("salvage"));
  SessionClient& client = session.join();
  ASSERT_TRUE(session.reach(client, RoundPhase::kRunning));
  const Vec2 home = session.place(client.id());
  client.input.throttle = 1;
  session.run(10);
  client.input = {};
  client.replica->change_vehicle("crane");
  session.run(kReplyTime);
  EXPECT_LT(length(session.place(client.id()) - home), 20);
}

TEST(Restarting, WorksInEveryShippedMode) {
  for (const ModeEntry& mode : modes()) {
    SCOPED_TRACE(mode.name);
    MatchSession session = shipped_game(mode);
    SessionClient& client = session.join();
    session.run(7);
    const std::size_t count = session.world().state().vehicles.size();
    client.replica->restart();
    session.run(7);
    EXPECT_THAT(refusals_to(client), testing::IsEmpty());
    EXPECT_EQ(session.world().state().vehicles.size(), count);
    EXPECT_TRUE(session.authority.player_drives(client.id()));
  }
}

TEST(ChangingVehicle, PutsThePlayerInTheNewOneWhereTheOldOneStood) {
  MatchSession session(plane_level(1, 0, 4000), {}, {"sedan", "truck"});
  SessionClient& client = session.join(kLossyLink);
  client.input.throttle = 1;
  session.run(6);
  client.input = {.handbrake = true};
  session.run(10);
  const VehicleId old = client.id();
  const Vec2 place = session.place(old);
  const std::uint32_t player = client.replica->player_id();
  client.input = {};
  client.replica->change_vehicle("truck");
  session.run(kReplyTime);

  ASSERT_NE(client.id(), old);
  EXPECT_EQ(session.world().find(old), nullptr);
  EXPECT_EQ(session.truth(client.id()).model, ModelId{1});
  EXPECT_EQ(session.authority.driver_of(client.id()), player);
  EXPECT_LT(length(session.place(client.id()) - place), 1);
  client.input.throttle = 1;
  session.run(4);
  EXPECT_GT(length(session.place(client.id()) - place), 5);
}

TEST(ChangingVehicle, IsRefusedWithAReasonAndNothingIsLost) {
  MatchSession session(plane_level(), {});
  SessionClient& client = session.join();
  SessionClient& spectator = session.join("", {.spectate = true});
  const VehicleId car = client.id();
  client.replica->change_vehicle("tank");
  spectator.replica->change_vehicle("sedan");
  session.run(kReplyTime);
  EXPECT_EQ(client.id(), car);
  EXPECT_THAT(refusals_to(client), testing::ElementsAre(ErrorCode::kUnknownVehicle));
  EXPECT_THAT(refusals_to(spectator), testing::ElementsAre(ErrorCode::kSpectatorSeat));

  for (int i = 0; i < 20; ++i) client.replica->change_vehicle("sedan");
  session.run(kReplyTime);
  EXPECT_THAT(refusals_to(client), testing::Contains(ErrorCode::kSeatRateLimit));
  EXPECT_EQ(session.world().state().vehicles.size(), 1);
}

}  // namespace
}  // namespace switchback
