#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kMenuShown = "showing the menu";
constexpr std::string_view kPlaying = "playing on level";

// A client that was started without a server, on a display of its own.
class DesktopMenu : public DesktopClient {
 protected:
  void start(const std::string& screen = "320x180", const Arguments& more = {},
             const std::string& window = "320x180") {
    display.emplace(screen);
    client.emplace("switchback-client", joined({"--quality", "low", "--window", window}, more),
                   display->environment());
    ASSERT_TRUE(logs(kMenuShown));
  }

  // Whether the client logs this after the last thing that was waited for.
  testing::AssertionResult logs(std::string_view text) {
    std::size_t found = 0;
    wait_until([&] {
      const bool running = client->running();
      found = client->errors().find(text, seen_);
      return found != std::string::npos || !running;
    });
    if (found == std::string::npos) return testing::AssertionFailure() << client->errors();
    seen_ = found + text.size();
    return testing::AssertionSuccess();
  }

  void press(const Arguments& keys) const { display->keys(joined({"key"}, keys)); }
  void type(const std::string& text) const { display->keys({"type", text}); }
  void save(const std::string& settings) const {
    home.write("switchback/settings.toml", "format = 1\n" + settings);
  }
  void save_recent(const Server& server) const {
    save("[[recent]]\naddress = '" + server.address() + "'\n");
  }
  std::string saved() const { return read_text(home.path("switchback/settings.toml")); }

  // On a level that is quick to load. Returns the server's process id.
  int host(const std::string& size = "320x180") {
    save("[host]\nai = 0\nlevel = '" + home.write("yard.toml", kYard) + "'\n");
    start(size, {}, size);
    press({"Down", "Return", "Return"});
    EXPECT_TRUE(logs("playing on level Yard"));
    const std::string pid = std::to_string(client->pid());
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      if (status_of(entry.path()).find("PPid:\t" + pid + "\n") != std::string::npos) {
        return std::stoi(entry.path().filename());
      }
    }
    throw std::runtime_error("the client has no child");
  }
  // Empty when there is no such process.
  static std::string status_of(const std::string& folder) {
    std::ostringstream text;
    text << std::ifstream(folder + "/status").rdbuf();
    return text.str();
  }
  // An orphan that nobody collects stays a zombie.
  static bool has_ended(int pid) {
    const std::string status = status_of("/proc/" + std::to_string(pid));
    return status.empty() || status.find("State:\tZ") != std::string::npos;
  }

  std::optional<Display> display;
  std::optional<Process> client;

 private:
  static constexpr std::string_view kYard =
      "format = 1\nname = 'Yard'\nspawn = [{ at_m = [0, 0] }]\n[terrain]\nsize_m = [100, 100]\n";

  std::size_t seen_ = 0;
};

TEST_F(DesktopMenu, KeysLeadFromTheMenuToDrivingAndBack) {
  const Server server({"--vehicle", "arcade", "--password-file", home.write("word", "sesame\n")});
  start();
  press({"Down", "Down", "ctrl+BackSpace"});
  type("Ada");
  press({"Down", "Right", "Up", "Up", "Up", "Return"});
  type(server.address());
  press({"Return"});
  ASSERT_TRUE(logs("password is missing or wrong"));
  press({"Escape"});
  ASSERT_TRUE(logs(kMenuShown));
  press({"Down"});
  type("sesame");
  press({"Return"});
  ASSERT_TRUE(logs(kPlaying));
  EXPECT_TRUE(logs("seated in Arcade"));
  EXPECT_THAT(server.log(), HasSubstr("Ada joined"));

  display->keys({"keydown", "w"});
  EXPECT_TRUE(wait_until([&] { return server.last_position().x > 3; })) << client->errors();
  display->keys({"keyup", "w", "key", "Escape"});
  ASSERT_TRUE(logs(kMenuShown));
  press({"Escape", "Escape", "Return"});
  EXPECT_EQ(client->wait(), 0) << client->errors();
  EXPECT_THAT(saved(), HasSubstr("name = \"Ada\"\nvehicle = \"arcade\""));
  EXPECT_THAT(saved(), HasSubstr("address = \"" + server.address()));
  EXPECT_THAT(saved(), HasSubstr("quality = \"auto\""));
  EXPECT_THAT(saved(), Not(HasSubstr("sesame")));
}

TEST_F(DesktopMenu, RecentServerShowsItsStatusAndIsRejoinedAfterALoss) {
  std::optional<Server> server(std::in_place, Arguments{"--name", "Ada's", "--max-players", "5"});
  const std::string address = server->address();
  save_recent(*server);
  start();
  press({"Return"});
  ASSERT_TRUE(logs(address + " answers: Ada's on Plain, with 0 of 5 players"));
  press({"Return"});
  ASSERT_TRUE(logs(kPlaying));

  server->stop();
  ASSERT_TRUE(logs("Disconnected from"));
  server.emplace(Arguments{}, address.substr(address.find(':') + 1));
  press({"Return"});
  ASSERT_TRUE(logs(kPlaying));
  display->keys({"keydown", "w"});
  EXPECT_TRUE(wait_until([&] { return server->last_position().x > 1; })) << client->errors();
}

TEST_F(DesktopMenu, HostedGameEndsWhenItIsLeft) {
  const int server = host();
  press({"Escape"});
  ASSERT_TRUE(logs("server: stopped at tick"));
  ASSERT_TRUE(logs(kMenuShown));
  EXPECT_TRUE(has_ended(server));
  EXPECT_FALSE(std::filesystem::exists(home.path("switchback/known_servers")));
  EXPECT_THAT(saved(), Not(HasSubstr("recent")));
}

// Adds a 7 to the name in the tuning panel, at half a pixel to a unit. Clicks are repeated, since
// they count only once a frame has been drawn.
const Arguments kRename{"mousemove", "600", "67", "click",  "1",     "sleep", "0.3",
                        "key",       "End", "7",  "Return", "sleep", "0.3"};

TEST_F(DesktopMenu, TheHostTunesAVehicleAndSavesAFileThatAServerLoads) {
  host("640x360");
  press({"u"});
  const auto repeat_until = [&](std::string_view line, const Arguments& commands) {
    return wait_until([&] {
      display->keys(joined(commands, {"sleep", "0.3"}));
      return client->errors().find(line) != std::string::npos;
    });
  };
  ASSERT_TRUE(repeat_until("server: player 1: Player tuned", kRename)) << client->errors();
  ASSERT_TRUE(repeat_until("saved the vehicle", {"mousemove", "600", "24", "click", "1"}));
  const std::filesystem::directory_iterator files(home.path("switchback/vehicles"));
  const std::string file = files->path();
  EXPECT_THAT(read_text(file), HasSubstr("name = \"Sedan7"));
  EXPECT_NE(Server({"--vehicle", file}).address(), "nowhere");
}

TEST_F(DesktopMenu, TuningThatTheServerHasLostIsSaved) {
  const Arguments token{"--admin-token-file", home.write("token", "0123456789abcdef\n")};
  std::optional<Server> server(std::in_place, token);
  const std::string address = server->address();
  display.emplace("640x360");
  client.emplace("switchback-client",
                 joined({"--connect", address, "--quality", "low", "--window", "640x360"}, token),
                 display->environment());
  ASSERT_TRUE(logs(kPlaying));
  press({"u"});
  ASSERT_TRUE(wait_until([&] {
    display->keys(kRename);
    return server->log().find("Player tuned") != std::string::npos;
  })) << client->errors();

  server->stop();
  ASSERT_TRUE(logs("Disconnected from"));
  server.emplace(token, address.substr(address.find(':') + 1));
  press({"Return"});
  ASSERT_TRUE(logs("saved the vehicle"));
  const std::filesystem::directory_iterator files(home.path("switchback/vehicles"));
  EXPECT_THAT(read_text(files->path()), HasSubstr("name = \"Sedan7"));
}

TEST_F(DesktopMenu, HostedGameEndsWhenTheClientIsKilled) {
  const int server = host();
  ASSERT_FALSE(has_ended(server));
  client->signal(SIGKILL);
  EXPECT_TRUE(wait_until([&] { return has_ended(server); }));
}

TEST_F(DesktopMenu, HostedGameThatDiesCanBeStartedAgain) {
  kill(host(), SIGKILL);
  ASSERT_TRUE(logs("Your game has stopped"));
  press({"Return"});
  EXPECT_TRUE(logs(kPlaying));
}

TEST_F(DesktopMenu, FailuresAreExplainedAndLeadBack) {
  const Server server;
  save("[host]\nlevel = 'valey'\n");
  home.write("switchback/known_servers", "damaged\n");
  start();
  press({"Return"});
  type(server.address() + "x");
  press({"Return"});
  ASSERT_TRUE(logs("That is not an address"));
  press({"Escape", "BackSpace", "Return"});
  ASSERT_TRUE(logs("known_servers:1: expected"));
  press({"Escape", "Escape", "Down", "Return", "Return"});
  ASSERT_TRUE(logs("Could not start your game: The server says: --level: \"valey\" is neither"));
  press({"Escape"});
  EXPECT_TRUE(logs(kMenuShown));
}

TEST_F(DesktopMenu, SettingsApplyAtOnceAndAreSaved) {
  start("320x180", {"--screenshot", home.path("menu.png")});
  press({"Up", "Up", "Up", "Return", "Right", "Down", "Down", "Left", "Up", "Left"});
  press({"Escape", "Up", "Up", "Up", "Up", "Return"});
  type("127.0.0.1:0");
  press({"Return"});
  ASSERT_TRUE(logs("這不是有效的位址"));
  press({"Escape"});
  ASSERT_TRUE(logs(kMenuShown));
  ASSERT_EQ(client->stop(), 0) << client->errors();
  EXPECT_THAT(saved(), HasSubstr("language = \"zh-Hant\"\nquality = \"auto\"\nvolume = 0.9"));
  EXPECT_THAT(client->errors(), testing::ContainsRegex("drawing at.*drawing at"));
  // The new renderer draws the interface: the first row is in the amber of the focus.
  const Vec3 row = mean_color(home.path("menu.png"), {0.22, 0.45}, {0.32, 0.52});
  EXPECT_LT(distance(row, {255, 214, 110}), 5);
}

// The interface is 720 units high, and Quit is around (250, 555). In a window 1,440 high that is
// (500, 1110).
TEST_F(DesktopMenu, MouseFindsItsRowAfterTheWindowGrowsToADenseDisplay) {
  start("2560x1440");
  display->keys(
      {"search", "--name", "^Switchback$", "windowmove", "0", "0", "windowsize", "2560", "1440"});
  EXPECT_TRUE(wait_until([&] {
    display->keys({"mousemove", "500", "1110", "click", "1"});
    return client->wait(std::chrono::milliseconds(300)) == 0;
  })) << client->errors();
}

}  // namespace
}  // namespace switchback
