// What users stored with the release opens whole. The client's files are in tests/unit/menu.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "common/content/load.h"
#include "common/net/files/known_servers.h"
#include "common/platform/file_system.h"
#include "common/vehicle/vehicle_look.h"
#include "proto/recording/playback.h"
#include "server/modes/registry.h"
#include "server/ops/options.h"
#include "server/ops/store/store.h"
#include "tests/release/release_files.h"
#include "tests/support/process/process.h"
#include "tests/support/process/programs.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

Bytes released_bytes(const std::string& name) {
  const std::string text = read_text(released(name));
  return {text.begin(), text.end()};
}

PublicKey key_of_bytes(std::uint8_t byte) {
  PublicKey key{};
  key.fill(byte);
  return key;
}

void expect_park(const Level& park) {
  EXPECT_EQ(park.name, "Park");
  EXPECT_EQ(park.terrain.size(), (Vec2{400, 400}));
  EXPECT_NEAR(park.terrain.height_at({120, 120}), -3, 1e-6);
  EXPECT_NEAR(park.terrain.height_at({-130, 130}), 1.5, 1e-6);
  EXPECT_EQ(std::ranges::find(park.surfaces, "clay", &Surface::name)->friction, 0.6);
  EXPECT_EQ(park.waters.at(0).wave_height, 0.3);
  EXPECT_EQ(park.movers.at(0).travel.x, 6);
  EXPECT_FALSE(park.zones.at(0).slope_limit);
  EXPECT_EQ(park.spawns.at(3).at, (Vec2{0, 10}));
  EXPECT_EQ(park.routes.at(0).width, 12);
  EXPECT_EQ(park.course.value().laps, 1);
}

void expect_van(const VehicleParams& van) {
  EXPECT_EQ(van.name, "Van");
  EXPECT_EQ(van.body.mass_kg, 1380);
  EXPECT_EQ(van.seats.size(), 2U);
  EXPECT_EQ(std::get<WheeledParams>(van.kind).axles.at(0).spring_n_per_m, 33000);
  EXPECT_EQ(van.body.convex.size(), 1U);
  ASSERT_TRUE(van.look);
  EXPECT_EQ(van.look->body.meshes.at(0).corners.size(), 36U);  // a box
}

TEST(Released, LevelsAndVehiclesOpenAsFilesAndAsBlobs) {
  const Level park = load_level(released("park.toml"), level_tables());
  expect_park(park);
  EXPECT_FALSE(park.mode_tables["arena"].is_null() || park.mode_tables["salvage"].is_null());
  expect_park(unpack_level(released_bytes("park.blob")));
  expect_van(load_vehicle(released("van.toml")));
  expect_van(unpack_vehicle(released_bytes("van.blob")));
}

struct RecordingFacts {
  std::string name;
  Tick last_tick = 0;
  std::size_t commands = 0;
  std::size_t vehicles = 0;  // at the end
  std::string first_model;
  std::vector<std::string> drivers;
};

// The figures are those of the release's own `switchback-lab replay`.
TEST(Released, RecordingsHoldEveryTickStateAndName) {
  for (const RecordingFacts& facts :
       std::vector<RecordingFacts>{{"free", 240, 5, 2, "Sedan", {"Bot 1"}},
                                   {"race", 1080, 7, 4, "Sedan", {"AI Alder", "AI Birch"}},
                                   {"derby", 600, 18, 5, "Banger", {"AI Alder", "AI Birch"}},
                                   {"salvage", 480, 11, 6, "Crane", {"AI Alder", "AI Birch"}},
                                   {"kinds", 240, 13, 12, "Sedan"},
                                   {"gear", 420, 35, 11, "Crane"},
                                   {"contacts", 150, 34, 26, "Crate"}}) {
    SCOPED_TRACE(facts.name);
    const Recording recording(released(facts.name + ".sbrec"));
    EXPECT_TRUE(recording.complete());
    EXPECT_EQ(recording.last_tick(), facts.last_tick);
    EXPECT_EQ(recording.models().front().name, facts.first_model);
    EXPECT_EQ(Playback(recording).at(1e9).vehicles.size(), facts.vehicles);
    expect_park(*recording.level());
    std::size_t commands = 0;
    std::set<std::string> drivers;
    for (std::size_t i = 0; i < recording.segment_count(); ++i) {
      for (const RecordedTick& tick : recording.read_segment(i)) {
        commands += tick.commands.size();
        for (const RecordedDriver& driver : tick.drivers.value_or(std::vector<RecordedDriver>{})) {
          drivers.insert(driver.name);
        }
      }
    }
    EXPECT_EQ(commands, facts.commands);
    EXPECT_THAT(drivers, testing::IsSupersetOf(facts.drivers));
  }
}

TEST(Released, ARecordingShowsItsGearAtWork) {
  const Recording recording(released("gear.sbrec"));
  const WorldState state = Playback(recording).at(300);
  const auto vehicle = [&](std::uint32_t id) { return *state.find(VehicleId{id}); };
  EXPECT_TRUE(vehicle(1).holds(VehicleId{2}));
  EXPECT_NEAR(vehicle(2).body.position.z, 2.11, 0.05);
  EXPECT_TRUE(vehicle(3).arms[2].hold.value().winching);
  EXPECT_EQ(vehicle(6).tow.link, TowLink::kRope);
  EXPECT_TRUE(vehicle(7).controls.fire);
  EXPECT_EQ(vehicle(8).condition.value().damage_share(), 1);
  EXPECT_EQ(Playback(recording).at(60).find(VehicleId{9})->rail.value().speed, 8);
}

TEST(Released, TheDatabaseKeepsItsKeyBansAndLaps) {
  const TemporaryDirectory folder;
  folder.write("server.db", read_text(released("server.db")));
  for (const char* visit : {"migrating", "migrated"}) {
    SCOPED_TRACE(visit);
    Store store(folder.path());
    EXPECT_EQ(to_hex(store.identity().public_key),
              "71edffb9fb2b97cfca120dcc90076f0944e896c1d3450d463169a45be2c34856");
    constexpr UnixTime kBanned = 1'798'759'494;
    EXPECT_THAT(store.bans(kBanned),
                testing::UnorderedElementsAre(
                    Ban{0xc0000207U, "flooding", "", kBanned, kBanned + 3'000'000'000},
                    Ban{key_of_bytes(7), "ramming Zoë", "", kBanned}));
    const BestLap lap = store.best_laps().at(0);
    EXPECT_EQ(lap.player_name, "Bot 1");
    EXPECT_EQ(lap.vehicle_name, "Sedan");
    EXPECT_EQ(lap.milliseconds, 11'096);
    EXPECT_EQ(lap.level, content_hash(released_bytes("park.blob")));
  }
}

TEST(Released, KeysAndKnownServersAreTheSame) {
  EXPECT_EQ(to_hex(load_or_create_identity(released("server.key")).public_key),
            "d6391495b473b604b8a0c4246516cce676a8a51c4308e3e11ffbaac92670ff3c");
  EXPECT_EQ(to_hex(load_or_create_identity(released("config/player.key")).public_key),
            "54989442b0c5f198812a88d1ae01fa02ee3835df9a6bba3452a37565c9a9684b");
  const KnownServers known(released("config/known_servers"));
  EXPECT_EQ(known.key_of("race.example"), key_of_bytes(7));
  EXPECT_EQ(known.key_of("192.0.2.7:7800"), key_of_bytes(8));
}

TEST(Released, TheServersSettingsMeanTheSame) {
  const std::string path = released("server.toml");
  const std::array words{"switchback-server", "--config", path.c_str()};
  const ServerOptions options = parse_server_options(words.size(), words.data()).value();
  EXPECT_EQ(options.name, "Sunday races");
  EXPECT_TRUE(std::filesystem::equivalent(options.level, released("park.toml")));
  EXPECT_THAT(options.vehicles, ElementsAre(EndsWith("van.toml"), "sedan"));
  EXPECT_EQ(options.match.mode, "race");
  EXPECT_EQ(options.match.options.at("laps"), Value(5));
  EXPECT_EQ(options.match.ai, 3U);
  EXPECT_EQ(options.authority.max_players, 16U);
  EXPECT_EQ(options.http, (Address{kLoopback, 7778}));
}

TEST(Released, AnImportedLevelOpensAndItsMarkerIsKnown) {
  const Level slope = load_level(released("imported/level.toml"));
  EXPECT_EQ(slope.terrain.size(), (Vec2{128, 128}));
  for (const double x : {-60, 0, 40})
    EXPECT_NEAR(slope.terrain.height_at({x, 9}), 4 + x / 16, 1e-3);

  const TemporaryDirectory folder;
  std::filesystem::copy(released("imported"), folder.path());
  ASSERT_EQ(
      run_to_end("switchback-import", {"terrain", released("slope.png"), "--out", folder.path()})
          .status,
      0);
  // It took the three files for its own, and so kept none beside the new ones.
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

void expect_same_fields(const std::string& name, const std::string& today) {
  const nlohmann::json now = nlohmann::json::parse(today).flatten();
  const nlohmann::json then = nlohmann::json::parse(read_text(released(name))).flatten();
  for (const auto& [field, value] : then.items()) {
    ASSERT_TRUE(now.contains(field)) << name << field;
    EXPECT_STREQ(now[field].type_name(), value.type_name()) << name << field;
  }
}

TEST(Released, ReportsKeepEveryField) {
  const TemporaryDirectory folder;
  const std::vector<std::string> serving{
      "--bind",  "127.0.0.1",           "--port",    "0",    "--state-dir", folder.path(),
      "--level", released("park.toml"), "--vehicle", "sedan"};
  std::vector<std::string> racing = serving;
  racing.insert(racing.end(), {"--mode", "race", "--ai", "2", "--fast", "--seconds", "25",
                               "--report", standard_output_path()});
  expect_same_fields("server-report.json", run_to_end("switchback-server", racing).output);
  expect_same_fields(
      "measure-report.json",
      run_to_end("switchback-lab", {"measure", "--vehicle", released("van.toml"), "--json"})
          .output);

  // The release's report also counts as one that bots may replace.
  const std::string report = folder.write("bots.json", read_text(released("bots-report.json")));
  ServerProcess server(serving);
  ASSERT_EQ(run_to_end("switchback-bots",
                       {"--connect", server.address(), "--seconds", "0.5", "--report", report})
                .status,
            0);
  expect_same_fields("bots-report.json", read_text(report));
}

}  // namespace
}  // namespace switchback
