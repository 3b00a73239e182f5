// The store, on real files and across real processes.
#include "server/ops/store/store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "common/platform/stop_signal.h"
#include "server/modes/race/race_values.h"
#include "server/ops/store/best_laps.h"
#include "server/ops/store/sqlite.h"
#include "tests/modes/match_session.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

PublicKey filled_key(std::uint8_t byte) {
  PublicKey key{};
  key.fill(byte);
  return key;
}

Ban ban_of(std::uint32_t host) { return {host, "ramming", "", 1000}; }

BestLap lap_of(std::int64_t milliseconds, std::uint8_t vehicle = 2) {
  return {filled_key(1), filled_key(vehicle), "Circuit",    "Sedan",
          "Zoë",         filled_key(7),       milliseconds, 1200};
}

// Laps are judged in order, so all those before the one that is waited for have been.
std::vector<BestLap> wait_for_stored_lap(Store& store, const BestLap& last) {
  std::vector<BestLap> laps;
  wait_until([&] {
    for (const BestLap& lap : store.take_stored_laps()) laps.push_back(lap);
    return !laps.empty() && laps.back() == last;
  });
  return laps;
}

pid_t run_in_child(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(static_cast<unsigned>(kTestTimeout.count()));
  try {
    body();
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    _exit(1);
  }
  _exit(0);
}

int wait_for_child(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

class StoreFile : public testing::Test {
 protected:
  sqlite::Connection connect() const {
    return {file, [](double) { return true; }};
  }
  void make(const std::string& sql) const {
    folder.write("server.db", "");
    connect().run_script(sql);
  }
  void expect_refusal(const std::string& message) const {
    const std::string before = read_text(file);
    EXPECT_THAT([&] { Store{folder.path()}; },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(file), HasSubstr(message))));
    EXPECT_TRUE(read_text(file) == before) << message;
  }

  TemporaryDirectory folder;
  std::string file = folder.path("server.db");
  std::string version_1 = read_text(source_path("tests/unit/store/version_1.sql"));
};

TEST_F(StoreFile, KeyBansAndLapsOutliveTheServerInAPrivateFile) {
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
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms{0600});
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

  std::filesystem::remove(file);
  std::filesystem::create_symlink(folder.path("unmounted.db"), file);
  EXPECT_THROW(Store{folder.path()}, std::runtime_error);
}

TEST_F(StoreFile, AFolderOrFileThatCannotBeWrittenIsRefusedAtTheStart) {
  Store{folder.path()};
  for (const auto& [of_folder, of_file] : {std::pair{0555, 0666}, {0777, 0444}}) {
    std::filesystem::permissions(file, std::filesystem::perms(of_file));
    std::filesystem::permissions(folder.path(), std::filesystem::perms(of_folder));
    const pid_t child = run_in_child([&] {
      constexpr uid_t kNobody = 65534;  // since root may write anything
      if (getuid() == 0 && setuid(kNobody) != 0) return;
      try {
        Store{folder.path()};
      } catch (const std::runtime_error& error) {
        _exit(std::string_view(error.what()).find("cannot be written") != std::string_view::npos
                  ? 2
                  : 1);
      }
    });
    EXPECT_EQ(WEXITSTATUS(wait_for_child(child)), 2) << of_folder;
  }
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

TEST_F(StoreFile, NothingAcknowledgedIsLostToAKill) {
  for (std::uint32_t round = 1; round <= 5; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = run_in_child([&] {
      Store store(folder.path());
      for (std::uint32_t n = round * 1000;; ++n) {
        store.submit_lap(lap_of(100'000 - n));
        store.add_ban(ban_of(n));
        while (store.take_stored_laps().empty()) sched_yield();
        if (write(ends[1], &n, sizeof n) != sizeof n) return;
      }
    });
    close(ends[1]);
    std::uint32_t last = 0;
    while (read(ends[0], &last, sizeof last) == sizeof last) {
      if (last != round * 1001) continue;
      usleep(300 * round);  // into a later write
      kill(child, SIGKILL);
    }
    close(ends[0]);
    ASSERT_EQ(wait_for_child(child), SIGKILL);
    Store store(folder.path());
    for (std::uint32_t n = round * 1000; n <= last; ++n) EXPECT_TRUE(store.find_ban({}, n)) << n;
    EXPECT_LE(store.best_laps().at(0).milliseconds, 100'000 - last);
  }
}

TEST_F(StoreFile, ServersThatStartTogetherShareOneKeyAndAllTheirBans) {
  const std::string shared = folder.path("new/state");
  std::vector<pid_t> children;
  for (std::uint32_t host = 1; host <= 6; ++host) {
    children.push_back(run_in_child([&] {
      Store store(shared);
      store.add_ban({host, to_hex(store.identity().public_key)});
    }));
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for_child(child), 0);
  const Store store(shared);
  EXPECT_EQ(store.bans().size(), 6U);
  for (const Ban& ban : store.bans()) EXPECT_EQ(ban.reason, to_hex(store.identity().public_key));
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
  usleep(50'000);
  EXPECT_TRUE(store.find_ban({}, 1));
  EXPECT_TRUE(store.take_stored_laps().empty());
  other.run("COMMIT");
  EXPECT_THAT(wait_for_stored_lap(store, lap_of(60'000)), ElementsAre(lap_of(60'000)));
}

TEST_F(StoreFile, AFullDiskRefusesChangesUntilThereIsRoom) {
  catch_stop_signals();
  Store store(folder.path());
  store.add_ban(ban_of(1));
  rlimit roomy{};
  getrlimit(RLIMIT_FSIZE, &roomy);
  const rlimit full{1024, roomy.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  EXPECT_THROW(store.add_ban(ban_of(2)), std::runtime_error);
  store.submit_lap(lap_of(50'000));
  EXPECT_TRUE(wait_until([&] { return store.failed_writes() == 2; }));
  setrlimit(RLIMIT_FSIZE, &roomy);

  EXPECT_THAT(store.bans(), ElementsAre(ban_of(1)));
  store.add_ban(ban_of(3));
  store.submit_lap(lap_of(60'000));
  EXPECT_THAT(wait_for_stored_lap(store, lap_of(60'000)), ElementsAre(lap_of(60'000)));
  EXPECT_THAT(Store(folder.path()).bans(), ElementsAre(ban_of(1), ban_of(3)));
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

TEST(UtcText, ATimeOutsideTheCalendarIsShownAsItsNearerEnd) {
  EXPECT_EQ(utc_text(1'000'000'000), "2001-09-09T01:46:40Z");
  EXPECT_EQ(utc_text(INT64_MAX), "9999-12-31T23:59:59Z");
  EXPECT_EQ(utc_text(INT64_MIN), "1970-01-01T00:00:00Z");
}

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
