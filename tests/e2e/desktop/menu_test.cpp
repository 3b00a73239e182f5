#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "tests/e2e/desktop/menu_fixture.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(DesktopMenu, KeysLeadFromTheMenuToDrivingAndBack) {
  const Server server({"--vehicle", "arcade", "--password-file", home.write("word", "sesame\n")});
  start();
  press({"Down", "Down", "Down", "ctrl+BackSpace"});
  type("Ada");
  press({"Down", "Right", "Up", "Up", "Up", "Return"});
  type(server.address());
  press({"Return"});
  ASSERT_TRUE(fails_with("password is missing or wrong"));
  press({"Escape"});
  ASSERT_TRUE(shows("menu"));
  press({"Down"});
  type("sesame");
  press({"Return"});
  ASSERT_TRUE(shows("playing"));
  EXPECT_TRUE(client->reaches("seat", testing::StartsWith("Arcade")));

  display->keys({"keydown", "w"});
  EXPECT_TRUE(wait_until([&] { return server.last_position().x > 3; })) << client->errors();
  display->keys({"keyup", "w", "key", "Escape", "Up", "Return"});
  ASSERT_TRUE(shows("menu"));
  press({"Escape", "Escape", "Return"});
  EXPECT_EQ(client->wait(), 0) << client->errors();
  EXPECT_THAT(server.log(), HasSubstr("Ada joined"));
  EXPECT_THAT(saved(), HasSubstr("name = \"Ada\"\nvehicle = \"arcade\""));
  EXPECT_THAT(saved(), HasSubstr("address = \"" + server.address()));
  EXPECT_THAT(saved(), HasSubstr("quality = \"auto\""));
  EXPECT_THAT(saved(), Not(HasSubstr("sesame")));
}

TEST_F(DesktopMenu, RecentServerShowsItsStatusAndIsRejoinedAfterALoss) {
  const Arguments same_key{"--state-dir", home.path("server")};
  std::optional<Server> server(std::in_place,
                               joined({"--name", "Ada's", "--max-players", "5"}, same_key));
  const std::string address = server->address();
  save_recent(*server);
  start();
  press({"Down", "Return"});
  ASSERT_TRUE(client->reaches("focused_server", "Ada's, Plain, 0/5"));
  press({"Return"});
  ASSERT_TRUE(shows("playing"));

  server->stop();
  ASSERT_TRUE(shows("ended"));
  server.emplace(same_key, address.substr(address.find(':') + 1));
  press({"Return"});
  ASSERT_TRUE(shows("playing"));
  display->keys({"keydown", "w"});
  EXPECT_TRUE(wait_until([&] { return server->last_position().x > 1; })) << client->errors();
}

TEST_F(DesktopMenu, HostedGameEndsWhenItIsLeft) {
  const int server = host();
  press({"Escape", "Up", "Return"});
  ASSERT_TRUE(shows("menu"));
  EXPECT_TRUE(has_ended(server));
  client->stop();
  EXPECT_THAT(client->errors(), HasSubstr("server: stopped at tick"));
  EXPECT_FALSE(std::filesystem::exists(home.path("switchback/known_servers")));
  EXPECT_THAT(saved(), Not(HasSubstr("recent")));
}

TEST_F(DesktopMenu, TagIsChosenAndHostedWithItsLevelVehicleAndRules) {
  save("[host]\nai = 1\n");
  start();
  press({"Down", "Down", "Return", "Down", "Down"});  // the host page's row of modes
  press({"Right", "Right", "Right", "Right"});  // from race, past time trial, derby and salvage
  press({"Up", "Up", "Return"});
  ASSERT_TRUE(client->reaches("level", "Scrapyard"));
  EXPECT_TRUE(client->reaches("seat", testing::StartsWith("Banger")));
  EXPECT_TRUE(client->reaches("chat", testing::StartsWith("Touch another car")));
  EXPECT_THAT(saved(), HasSubstr("mode = \"tag\""));
}

TEST_F(DesktopMenu, TheHostTunesAVehicleAndSavesAFileThatAServerLoads) {
  host("640x360");
  press({"u"});
  ASSERT_TRUE(rename_vehicle()) << client->errors();
  ASSERT_TRUE(save_heavy_tune()) << client->errors();
  const std::string file = saved_vehicle();
  EXPECT_THAT(read_text(file), HasSubstr("name = \"Sedan7"));
  EXPECT_NO_THROW(Server({"--vehicle", file}));
}

TEST_F(DesktopMenu, TuningThatTheServerHasLostIsSaved) {
  const Arguments token{"--admin-token-file", home.write("token", "0123456789abcdef\n")};
  const Arguments serving = joined({"--state-dir", home.path("server")}, token);
  std::optional<Server> server(std::in_place, serving);
  const std::string address = server->address();
  display.emplace("640x360");
  client.emplace(joined({"--connect", address, "--quality", "low", "--window", "640x360"}, token),
                 display->environment());
  ASSERT_TRUE(shows("playing"));
  press({"u"});
  ASSERT_TRUE(rename_vehicle()) << client->errors();

  server->stop();
  ASSERT_TRUE(shows("ended"));
  server.emplace(serving, address.substr(address.find(':') + 1));
  press({"Return"});
  ASSERT_TRUE(wait_until([&] { return !saved_vehicle().empty(); })) << client->errors();
  EXPECT_THAT(read_text(saved_vehicle()), HasSubstr("name = \"Sedan7"));
}

TEST_F(DesktopMenu, HostedGameEndsWhenTheClientIsKilled) {
  const int server = host();
  ASSERT_FALSE(has_ended(server));
  client->signal(SIGKILL);
  EXPECT_TRUE(wait_until([&] { return has_ended(server); }));
}

TEST_F(DesktopMenu, HostedGameThatDiesCanBeStartedAgain) {
  kill(host(), SIGKILL);
  ASSERT_TRUE(fails_with("The server ended without giving a reason"));
  press({"Return"});
  EXPECT_TRUE(shows("playing"));
}

TEST_F(DesktopMenu, FailuresAreExplainedAndLeadBack) {
  const Server server;
  save("[host]\nlevel = 'valey'\n");
  home.write("switchback/known_servers", "damaged\n");
  start();
  press({"Down", "Return"});
  type(server.address() + "x");
  press({"Return"});
  ASSERT_TRUE(fails_with("That is not an address"));
  press({"Escape", "BackSpace", "Return"});
  ASSERT_TRUE(fails_with("known_servers:1: expected"));
  press({"Escape", "Escape", "Down", "Return", "Return"});
  ASSERT_TRUE(fails_with(R"(The server says: --level: \"valey\" is neither)"));
  press({"Escape"});
  EXPECT_TRUE(shows("menu"));
}

TEST_F(DesktopMenu, SettingsApplyAtOnceAndAreSaved) {
  start("320x180", {"--screenshot", home.path("menu.png")});
  press({"Up", "Up", "Return", "Right", "Down", "Down", "Left", "Up", "Left"});
  press({"Escape", "Down", "Down", "Down", "Return"});
  type("127.0.0.1:0");
  press({"Return"});
  ASSERT_TRUE(fails_with("這不是有效的位址"));
  press({"Escape"});
  ASSERT_TRUE(shows("menu"));
  ASSERT_EQ(client->stop(), 0) << client->errors();
  EXPECT_THAT(saved(), HasSubstr("language = \"zh-Hant\"\nquality = \"auto\"\nvolume = 0.9"));
  EXPECT_THAT(client->errors(), testing::ContainsRegex("drawing at.*drawing at"));
  // The new renderer draws the interface: the first row is in the amber of the focus.
  const Vec3 row = mean_color(home.path("menu.png"), {0.22, 0.45}, {0.32, 0.52});
  EXPECT_LT(distance(row, {255, 214, 110}), 5);
}

// The interface is 720 units high, and Quit is around (250, 605). In a window 1,440 high that is
// (500, 1210).
TEST_F(DesktopMenu, MouseFindsItsRowAfterTheWindowGrowsToADenseDisplay) {
  start("2560x1440");
  display->keys(
      {"search", "--name", "^Switchback$", "windowmove", "0", "0", "windowsize", "2560", "1440"});
  EXPECT_TRUE(wait_until([&] {
    display->keys({"mousemove", "500", "1210", "click", "1"});
    return client->wait(std::chrono::milliseconds(300)) == 0;
  })) << client->errors();
}

}  // namespace
}  // namespace switchback
