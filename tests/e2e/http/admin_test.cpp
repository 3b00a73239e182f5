// The routes under /admin/.
#include <csignal>
#include <filesystem>
#include <map>
#include <sstream>

#include "proto/values/round.h"
#include "tests/e2e/http/fixtures.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;
using AdminRoutes = HttpServerFixture;

constexpr const char* kYard = R"(format = 1
name = "Yard"
terrain = { size_m = [512, 512] }
parked = [{ vehicle = "crate", at_m = [0, -30] }]
)";

// The server lists them when it is asked for one that it lacks, so a new one cannot be left out.
Words routes_in(const Reply& not_found) {
  const std::string error = not_found.json().at("error");
  std::istringstream list(error.substr(error.find("GET")));
  Words routes;
  for (std::string route; std::getline(list >> std::ws, route, ',');) routes.push_back(route);
  return routes;
}

TEST_F(AdminRoutes, EachRefusesAMissingOrWrongTokenAndIsOffWithoutOne) {
  start();
  const Words routes = routes_in(get("/admin/none"));
  ASSERT_GE(routes.size(), 11U);
  const Words wrong{"",
                    bearer_header(""),
                    bearer_header(token + "x"),
                    bearer_header(token.substr(1)),
                    bearer_header("b" + token.substr(1)),
                    "Authorization: Basic " + token + "\r\n",
                    "Bearer: " + token + "\r\n"};
  for (const std::string& route : routes) {
    for (const std::string& header : wrong) {
      const Reply reply = ask(route, header, R"({"address": "127.0.0.1"})");
      EXPECT_EQ(reply.status, 401) << route << ' ' << header;
      EXPECT_THAT(reply.head, HasSubstr("WWW-Authenticate: Bearer"));
    }
  }
  EXPECT_EQ(metric("switchback_admin_denials_total"), routes.size() * wrong.size());
  EXPECT_EQ(get("/admin/bans").json()["bans"], Json::array());
  EXPECT_EQ(ask("GET /admin/laps", "authorization:  bearer " + token + "\r\n").status, 200);

  token = "";
  start();
  for (const std::string& route : routes) {
    EXPECT_EQ(ask(route, "").status, 403) << route;
    EXPECT_EQ(ask(route, bearer_header("")).status, 403) << route;
  }
}

TEST_F(AdminRoutes, ABadRequestIsToldWhatIsWrong) {
  start();
  struct Case {
    std::string route;
    std::string body;
    int status;
    std::string words;
  };
  for (const Case& each : std::vector<Case>{
           {"kick", "{", 400, "not JSON"},
           {"kick", R"({"player": 1e999})", 400, "not JSON"},
           {"kick", "[1]", 400, "JSON object"},
           {"kick", "", 400, "\"player\" is missing"},
           {"kick", R"({"player": -1})", 400, "whole number"},
           {"kick", R"({"player": 7})", 404, "no player 7"},
           {"kick", R"({"palyer": 7})", 400, "unknown field \"palyer\""},
           {"ban", R"({"player": 1, "address": "127.0.0.2"})", 400, "one of"},
           {"ban", R"({"address": "localhost"})", 400, "IPv4"},
           {"ban", R"({"key": "abc"})", 400, "64 hexadecimal"},
           {"unban", R"({"address": "127.0.0.2"})", 404, "no such ban"},
           {"message", R"({"text": "a\u001b[2J"})", 400, "control characters"},
           {"message", Json{{"text", std::string(241, 'a')}}.dump(), 400, "240 bytes"},
           {"mode", R"({"mode": "golf"})", 400, R"("free" or "race")"},
           {"level", R"({"level": "nowhere"})", 422, "nowhere"},
           {"players", "", 405, "takes GET"}}) {
    const Reply reply = ask("POST /admin/" + each.route, bearer_header(token), each.body);
    EXPECT_EQ(reply.status, each.status) << each.body;
    EXPECT_THAT(reply.json().value("error", ""), HasSubstr(each.words));
  }
}

TEST_F(AdminRoutes, APlayerIsListedHearsAMessageAndIsKicked) {
  start();
  const ClientCredentials ann;
  const std::string name = R"(<b>"Ann" \ {} 安)";
  TestPlayer& player = join({.name = name}, ann);
  const Json listed = players().at(0);
  EXPECT_EQ(listed["name"], name);
  EXPECT_EQ(listed["key"], to_hex(ann.identity.public_key));
  EXPECT_EQ(listed["address"], "127.0.0.1");
  EXPECT_EQ(listed["vehicle"], number_of(player.replica.own_vehicle()));

  EXPECT_EQ(post("message", {{"text", name}}).json()["recipients"], 1);
  std::vector<ChatLine> chat;
  ASSERT_TRUE(play_until([&] { return !(chat = player.replica.take_chat()).empty(); }));
  EXPECT_EQ(chat[0].text, name);

  EXPECT_EQ(post("kick", {{"player", listed["player"]}, {"reason", "ramming"}}).status, 200);
  EXPECT_EQ(players(), Json::array());
  EXPECT_EQ(wait_for_end(player), Reason(ErrorCode::kKickedFor, {"ramming"}));
  EXPECT_TRUE(join({}, ann).drives());
}

TEST_F(AdminRoutes, ABanHoldsAtOnceAndSurvivesAKillAndARestartUntilItIsLifted) {
  start();
  const ClientCredentials ann;
  const Reason told(ErrorCode::kBannedFor, {"ramming"});
  const TestPlayer& player = join({.name = "Ann"}, ann);
  join({.name = "Bob"});
  ASSERT_EQ(post("ban", {{"player", 1}, {"reason", "ramming"}}).status, 200);
  EXPECT_EQ(players().size(), 1U);
  EXPECT_EQ(wait_for_end(player), told);

  for (const int signal : {SIGKILL, SIGTERM}) {
    server->signal(signal);
    server->wait();
    test_players.clear();
    start();
    EXPECT_EQ(wait_for_end(join({}, ann)), told);
    EXPECT_TRUE(join().drives());
  }
  const Json ban = get("/admin/bans").json()["bans"].at(0);
  EXPECT_EQ(ban["name"], "Ann");
  EXPECT_EQ(post("unban", {{"key", ban["key"]}}).status, 200);
  EXPECT_TRUE(join({}, ann).drives());
}

TEST_F(AdminRoutes, ABanOfAnAddressHoldsForEveryKeyFromTheMomentItIsAcknowledged) {
  start();
  join();
  ASSERT_EQ(post("ban", {{"player", 1}, {"by", "address"}, {"seconds", 3600}}).status, 200);
  server->signal(SIGKILL);
  server->wait();
  start();
  const Reason told = wait_for_end(join());
  EXPECT_EQ(told.code, ErrorCode::kBannedUntil);
  EXPECT_THAT(told.text(),
              testing::MatchesRegex("you are banned from this server until 2[0-9-]{9}T[0-9:]{8}Z"));
  EXPECT_EQ(post("unban", {{"address", "127.0.0.1"}}).status, 200);
  EXPECT_TRUE(join().drives());
}

TEST_F(AdminRoutes, ABadLevelChangesNothingAndAModeChangesInPlace) {
  start({"--level", "circuit"});
  const TestPlayer& player = join();
  const Reply broken = post("level", {{"level", folder.write("bad.toml", "format = 1\nname = 5")}});
  EXPECT_EQ(broken.status, 422);
  EXPECT_THAT(broken.body, HasSubstr("bad.toml:2"));
  EXPECT_EQ(post("level", {{"level", folder.write("yard.toml", kYard)}, {"mode", "race"}}).status,
            422);

  EXPECT_EQ(post("mode", {{"mode", "race"}}).json()["rejoining"], false);
  EXPECT_TRUE(
      play_until([&] { return player.replica.values().read<RoundStatus>(kOfWorld).has_value(); }));
  EXPECT_TRUE(player.drives());
  const Json status = get("/admin/status").json();
  EXPECT_EQ(status["level"], "circuit");
  EXPECT_EQ(status["mode"], "race");
}

// Each vehicle's first and last tick.
std::map<int, std::pair<Tick, Tick>> vehicle_lifetimes(const std::string& trace) {
  std::map<int, std::pair<Tick, Tick>> lives;
  std::istringstream rows(trace.substr(trace.find('\n') + 1));
  for (std::string row; std::getline(rows, row);) {
    const Tick tick = std::stoll(row);
    const int vehicle = std::stoi(row.substr(row.find(',') + 1));
    lives.try_emplace(vehicle, tick, tick).first->second.second = tick;
  }
  return lives;
}

TEST_F(AdminRoutes, BotsCarryOnInANewLevelWhileTicksAndIdsGoOn) {
  const std::string yard = folder.write("yard.toml", kYard);
  start({"--level", yard, "--trace", folder.path("trace"), "--record", folder.path("run.rec"),
         "--report", folder.path("report")});
  Process bots("switchback-bots", {"--connect", to_string(game), "--count", "2"});
  Process light("switchback-bots", {"--connect", to_string(game), "--count", "3", "--light"});
  // A round trip shows that the client acknowledges snapshots.
  const auto all_five_play = [&] {
    return std::ranges::count_if(players(),
                                 [](const Json& one) { return one["rtt_ms"] != nullptr; }) == 5;
  };
  ASSERT_TRUE(wait_until(all_five_play)) << bots.errors() << light.errors();
  const TestPlayer& player = join();

  const Json changed = post("level", {{"level", "proving-ground"}}).json();
  EXPECT_EQ(wait_for_end(player).code, ErrorCode::kLevelChange);
  ASSERT_TRUE(wait_until(all_five_play)) << bots.errors() << light.errors();
  EXPECT_GT(players().at(0)["player"], 6);
  EXPECT_EQ(join().replica.world()->level().name, changed["level_name"].get<std::string>());
  EXPECT_EQ(bots.stop(), 0) << bots.errors();
  EXPECT_EQ(light.stop(), 0) << light.errors();
  ASSERT_EQ(server->stop(), 0) << server->errors();

  const Tick change = changed["tick"];
  Tick last = 0;
  for (const auto& [vehicle, life] : vehicle_lifetimes(read_text(folder.path("trace")))) {
    // The crate and six players came before.
    EXPECT_TRUE(vehicle <= 7 ? life.second == change : life.first > change) << vehicle;
    last = std::max(last, life.second);
  }
  EXPECT_EQ(Json::parse(read_text(folder.path("report")))["ticks"], last);
  for (const char* name : {"run-1.rec", "run.rec"}) {
    const ProcessResult replay =
        run_to_end("switchback-lab", {"replay", folder.path(name), "--verify"});
    EXPECT_EQ(replay.status, 0) << replay.output << replay.errors;
  }
}

TEST_F(AdminRoutes, TheDesktopClientCarriesOnInANewLevel) {
  if (!std::filesystem::exists(program_path("switchback-client")))
    GTEST_SKIP() << "it is not built";
  start({"--level", folder.write("yard.toml", kYard), "--vehicle", "sedan"});
  // The graphics driver is unloaded before exit, so what it held would pass for leaks.
  Process client("switchback-client",
                 {"--connect", to_string(game), "--quality", "low", "--window", "320x180",
                  "--status-file", folder.path("status")},
                 {{"SDL_VIDEODRIVER", "offscreen"},
                  {"DISPLAY", ""},
                  {"WAYLAND_DISPLAY", ""},
                  {"ALSOFT_DRIVERS", "null"},
                  {"LSAN_OPTIONS", "detect_leaks=0"},
                  {"XDG_CONFIG_HOME", folder.path()},
                  {"XDG_CACHE_HOME", folder.path()}});
  const auto plays_on = [&](const std::string& level) {
    if (!std::filesystem::exists(folder.path("status"))) return false;
    const std::string status = read_text(folder.path("status"));
    return status.find("screen = \"playing\"") != std::string::npos &&
           status.find("level = \"" + level) != std::string::npos;
  };
  ASSERT_TRUE(wait_until([&] { return plays_on("Yard"); })) << client.errors();
  const std::string lot = "format = 1\nname = 'Lot'\nterrain = { size_m = [256, 256] }\n";
  ASSERT_EQ(post("level", {{"level", folder.write("lot.toml", lot)}}).status, 200);
  EXPECT_TRUE(wait_until([&] { return plays_on("Lot"); })) << client.errors();
  EXPECT_EQ(players().size(), 1U);
}

TEST_F(AdminRoutes, ReloadTakesEveryFileOrNone) {
  std::string car = read_text(source_path("docs/examples/bmw-320i.toml"));
  const std::string yard = R"(format = 1
terrain = { size_m = [512, 512] }
parked = [{ vehicle = "car.toml", at_m = [0, 30] }]
name = )";
  folder.write("car.toml", car);
  start({"--level", folder.write("yard.toml", yard + "'Yard'"), "--password-file",
         folder.write("password", "old\n")});
  const TestPlayer& player = join({}, {.password = "old"});

  const std::string new_token = "another token, also long";
  folder.write("token", new_token);
  folder.write("password", "new\n");
  folder.write("car.toml", "broken");
  EXPECT_EQ(post("reload").status, 422);
  EXPECT_TRUE(join({}, {.password = "old"}).drives());

  folder.write("car.toml", car.replace(car.find("24453"), 5, "48906"));
  const Json reloaded = post("reload").json();
  EXPECT_EQ(reloaded["rejoining"], false);
  EXPECT_EQ(reloaded["refitted"].size(), 1U);
  EXPECT_EQ(get("/admin/players").status, 401);
  token = new_token;
  EXPECT_FALSE(join({}, {.password = "old"}).drives());
  EXPECT_TRUE(join({}, {.password = "new"}).drives());
  EXPECT_TRUE(player.drives());

  folder.write("yard.toml", yard + "'Other yard'");
  EXPECT_EQ(post("reload").json()["level_name"], "Other yard");
  EXPECT_EQ(wait_for_end(player).code, ErrorCode::kLevelChange);
  EXPECT_THAT(server->errors(), Not(HasSubstr(new_token)));
}

TEST_F(AdminRoutes, AChangeOfLevelKeepsEveryRecording) {
  folder.write("run-2.rec", "of an earlier run");
  start({"--level", folder.write("yard.toml", kYard), "--record", folder.path("run.rec")});
  ASSERT_EQ(post("level", {{"level", "proving-ground"}}).status, 200);
  ASSERT_EQ(server->stop(), 0);
  EXPECT_EQ(read_text(folder.path("run-2.rec")), "of an earlier run");
  const auto summary = [&](const char* name) {
    return run_to_end("switchback-lab", {"replay", folder.path(name)}).output;
  };
  EXPECT_THAT(summary("run-3.rec"), HasSubstr("level: Yard"));
  EXPECT_THAT(summary("run.rec"), HasSubstr("level: Proving"));
}

TEST_F(AdminRoutes, TheDefaultVehicleFollowsTheMode) {
  start({"--level", source_path("tests/release/0.1.0/park.toml"), "--ai", "2"});
  const auto default_vehicle = [&] {
    const Replica& replica =
        test_players.emplace_back(game, ReplicaSettings{}, ClientCredentials{}).replica;
    play_until([&] { return replica.phase() == Phase::kPlaying; });
    return replica.offered_vehicles().front();
  };
  ASSERT_EQ(post("mode", {{"mode", "derby"}}).json()["rejoining"], true);
  EXPECT_EQ(default_vehicle(), "banger");
  ASSERT_EQ(post("mode", {{"mode", "salvage"}}).status, 200);
  EXPECT_EQ(default_vehicle(), "crane");
  ASSERT_EQ(post("level", {{"level", "circuit"}, {"mode", "race"}}).status, 200);
  EXPECT_EQ(default_vehicle(), "sedan");
  ASSERT_EQ(post("level", {{"level", "scrapyard"}, {"mode", "derby"}}).status, 200);
  EXPECT_EQ(default_vehicle(), "banger");
}

TEST_F(AdminRoutes, InTheContainerNoBanHitsEveryPlayerBehindItsProxy) {
  ASSERT_THAT(read_text(source_path("docker/Dockerfile")),
              HasSubstr("SWITCHBACK_BEHIND_PROXY=true"));
  start({"--behind-proxy"});
  join();
  EXPECT_EQ(post("ban", {{"player", 1}, {"by", "address"}}).status, 422);
  EXPECT_EQ(post("ban", {{"address", "172.17.0.1"}}).status, 422);
  EXPECT_EQ(post("ban", {{"address", "192.0.2.7"}}).status, 200);
  EXPECT_EQ(post("ban", {{"player", 1}}).status, 200);
  EXPECT_TRUE(join().drives());
}

}  // namespace
}  // namespace switchback
