// The store, on real files.
#include "server/ops/store/store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "server/modes/race/race_values.h"
#include "server/ops/store/best_laps.h"
#include "server/ops/store/sqlite.h"
#include "tests/modes/match_session.h"
#include "tests/unit/store/store_fixture.h"

namespace switchback {
namespace {

using testing::ElementsAre;

TEST_F(StoreFile, KeyBansAndLapsOutliveTheServer) {
  const Ban by_key{filled_key(7), "'); DROP TABLE bans; --", std::string("\xff\0=1", 4), 900};
  PublicKey key{};
  {
    Store store(folder.path());
    key = store.identity().public_key;
    for (const Ban& ban : {ban_of(1), ban_of(2), by_key}) store.add_ban(ban);
    EXPECT_TRUE(store.remove_ban(2U));
    EXPECT_FALSE(store.remove_ban(2U));
    store.submit_lap(lap_of(60'000));
  }
  Store store(folder.path());
  EXPECT_EQ(store.identity().public_key, key);
  EXPECT_THAT(store.bans(), ElementsAre(by_key, ban_of(1)));
  EXPECT_EQ(store.find_ban(filled_key(7), 5), by_key);
  EXPECT_EQ(store.find_ban(std::nullopt, 1), ban_of(1));
  EXPECT_EQ(store.find_ban(filled_key(8), 2), std::nullopt);
  EXPECT_THAT(store.best_laps(), ElementsAre(lap_of(60'000)));
}

TEST_F(StoreFile, OpensVersionOne) {
  make(version_1);
  Store store(folder.path());
  EXPECT_EQ(store.identity().secret, filled_key(3));
  const Ban timed{0xc0000207U, "flooding", "", 1000, 2000};
  const Ban lasting{filled_key(7), "ramming", "Zoë", 1500};
  EXPECT_THAT(store.bans(1999), ElementsAre(timed, lasting));
  EXPECT_THAT(store.bans(2000), ElementsAre(lasting));
  EXPECT_EQ(store.find_ban(std::nullopt, 0xc0000207, 1999), timed);
  EXPECT_EQ(store.find_ban(std::nullopt, 0xc0000207, 2000), std::nullopt);
  EXPECT_THAT(store.best_laps(), ElementsAre(lap_of(83'456)));
}

TEST_F(StoreFile, AFileThatIsNewerForeignOrDamagedIsRefusedAndLeftAlone) {
  make(version_1 + "PRAGMA user_version = 99");
  expect_refusal("schema version 99, from a newer Switchback");
  make("CREATE TABLE recipes (name)");
  expect_refusal("another program's database");
  folder.write("server.db", "shopping list\n");
  expect_refusal("not a database");
  make(version_1 + "DROP TABLE bans");
  expect_refusal("damaged");
  make(version_1 + "UPDATE server SET secret_key = 'abc'");
  expect_refusal("key is malformed");
  make(version_1);
  std::string bytes = read_text(file);
  folder.write("server.db", bytes.substr(0, bytes.size() / 2));
  expect_refusal("damaged");
  folder.write("server.db", bytes.replace(bytes.size() - 4096, 64, 64, '\x55'));
  expect_refusal("damaged");
}

TEST_F(StoreFile, AFileThatHasLostItsKeyNeverGetsANewOne) {
  folder.write("server.db", "");
  expect_refusal("is empty");
  make(version_1 + "DELETE FROM server");
  expect_refusal("key is missing");

  make(version_1);
  Store{folder.path()};
  std::string bytes = read_text(file);
  bytes[bytes.find(to_hex(filled_key(3))) + 20] = '1';
  folder.write("server.db", bytes);
  expect_refusal("does not match its public key");
}

TEST_F(StoreFile, OnlyAFasterLapReplacesTheBestOfItsVehicle) {
  Store store(folder.path());
  for (const int time : {60'000, 61'000, 60'000, 59'999}) store.submit_lap(lap_of(time));
  store.submit_lap(lap_of(90'000, 3));
  EXPECT_THAT(wait_for_stored_lap(store, lap_of(90'000, 3)),
              ElementsAre(lap_of(60'000), lap_of(59'999), lap_of(90'000, 3)));
  EXPECT_THAT(store.best_laps(), testing::UnorderedElementsAre(lap_of(59'999), lap_of(90'000, 3)));
}

TEST_F(StoreFile, BansPastALimitAreRefused) {
  make(
      version_1 +
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9998) "
      "INSERT INTO bans (target, created) SELECT format('10.0.%d.%d', i / 256, i % 256), 0 FROM n");
  Store store(folder.path());
  store.add_ban(ban_of(1));  // in place of one that has expired
  EXPECT_THAT([&] { store.add_ban(ban_of(2)); }, ThrowsMessage<InputError>(HasSubstr("10000")));
  EXPECT_THAT([&] { store.add_ban({1U, std::string(257, 'x')}); },
              ThrowsMessage<InputError>(HasSubstr("at most 256")));
  EXPECT_EQ(store.bans().size(), kMaxBans);
}

TEST_F(StoreFile, ARunningServerLearnsOfAnothersBansAndMigration) {
  Store here(folder.path());
  const std::uint64_t revision = here.bans_revision();
  Store(folder.path()).add_ban(ban_of(1));
  ASSERT_TRUE(wait_until([&] { return here.bans_revision() > revision; }));
  EXPECT_TRUE(here.find_ban({}, 1));
  connect().run_script("PRAGMA user_version = 99");
  EXPECT_THAT([&] { here.add_ban(ban_of(2)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("newer Switchback")));
}

TEST_F(StoreFile, ALockedDatabaseHoldsUpNoLookupAndTellsOfNoLap) {
  Store store(folder.path());
  store.add_ban(ban_of(1));
  sqlite::Connection other = connect();
  other.run("BEGIN EXCLUSIVE");
  store.submit_lap(lap_of(60'000));
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_TRUE(store.find_ban({}, 1));
  EXPECT_TRUE(store.take_stored_laps().empty());
  other.run("COMMIT");
  EXPECT_THAT(wait_for_stored_lap(store, lap_of(60'000)), ElementsAre(lap_of(60'000)));
}

TEST(UtcText, ATimeOutsideTheCalendarIsShownAsItsNearerEnd) {
  EXPECT_EQ(utc_text(1'000'000'000), "2001-09-09T01:46:40Z");
  EXPECT_EQ(utc_text(INT64_MAX), "9999-12-31T23:59:59Z");
  EXPECT_EQ(utc_text(INT64_MIN), "1970-01-01T00:00:00Z");
}

// A player and an opponent on a drag strip of 100 m.
struct DragRace : MatchSession {
  DragRace() : MatchSession(strip(), racing(1, 1)), player(join("", {.name = "Zoë"})) {
    observe = [this] { store_best_laps(store, authority, match.report()); };
    player.input.throttle = 1;
  }

  static Level strip() {
    Level level = plane_level(1, 0, 1024);
    level.name = "Strip";
    level.routes = {{.name = "strip", .points = {{-30, 0}, {120, 0}}, .width = 12}};
    level.course = {"strip", 1, {{{0, 0}}, {{50, 0}}, {{100, 0}}}, {{{-10, 3}}, {{-10, -3}}}};
    return level;
  }

  TemporaryDirectory folder;
  Store store{folder.path()};
  SessionClient& player;
};

TEST(BestLaps, APlayersLapIsStoredAndThenAnnounced) {
  DragRace race;
  ASSERT_TRUE(race.finish_races(1, 60));
  ASSERT_TRUE(wait_until([&] { return !race.store.best_laps().empty(); }));
  const auto results = race.results<RaceResult>().at(0).racers;
  const RacerResult& own = *std::ranges::find(results, "Zoë", &RacerResult::name);
  const BestLap lap = race.store.best_laps().at(0);
  EXPECT_EQ(lap.milliseconds, std::llround(own.best_lap.value() * 1000));
  EXPECT_EQ(lap.player_key, race.player.identity.public_key);
  EXPECT_EQ(lap.level, content_hash(pack_level(race.world().level())));
  EXPECT_EQ(lap.vehicle, content_hash(pack_vehicle(load_vehicle("sedan"))));

  std::string heard;
  ASSERT_TRUE(wait_until([&] {
    race.run(0.1);
    for (const ChatLine& line : race.player.replica->take_chat()) heard += line.text;
    return heard.find("New best lap") != std::string::npos;
  }));
  EXPECT_THAT(heard, HasSubstr(" by Zoë (Sedan, Strip)"));
}

TEST(BestLaps, NeitherAnOpponentsLapCountsNorOneWithTuningHalfway) {
  DragRace race;
  std::size_t reported = 0;
  race.observe = [&] { reported += race.match.report().player_laps.size(); };
  ASSERT_TRUE(race.run_until([&] { return race.place(race.player.id()).x > 10; }, 30));
  VehicleParams tuned = load_vehicle("sedan");
  tuned.name = "Tuned";
  ASSERT_TRUE(race.authority.reload(0, tuned));
  ASSERT_TRUE(race.finish_races(1, 60));
  EXPECT_EQ(race.count("lap"), 2U);
  EXPECT_EQ(reported, 0U);
}

}  // namespace
}  // namespace switchback
