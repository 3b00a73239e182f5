#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <stb_image.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <sstream>

#include "client/desktop/scene/palette.h"
#include "tests/support/process/process.h"

namespace switchback {
namespace {

using testing::HasSubstr;
using Arguments = std::vector<std::string>;

// The graphics driver is unloaded before exit, so LeakSanitizer takes what it held for leaks.
const Process::Environment::value_type kNoLeakCheck{"LSAN_OPTIONS", "detect_leaks=0"};
const Process::Environment kOffscreen{
    {"SDL_VIDEODRIVER", "offscreen"}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, kNoLeakCheck};

Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A server on a plain, where vehicles start at the origin and face +x.
class Server {
 public:
  explicit Server(const Arguments& more = {})
      : process_("switchback-server",
                 joined({"--bind", "127.0.0.1", "--port", "0", "--vehicle", "sedan", "--level",
                         folder_.write("plain.toml", kPlain), "--trace", folder_.path("trace.csv")},
                        more)),
        address_(process_.wait_for_line("listening on ").value_or("nowhere")) {}

  // For a client of this server, with a picture that is cheap to draw.
  Arguments client(const Arguments& more = {}) const {
    return joined({"--connect", address(), "--quality", "low", "--window", "320x180"}, more);
  }
  std::string address() const { return address_.substr(0, address_.find_first_of(" ,")); }
  void stop() { process_.stop(); }

  // Of the last whole row of the trace.
  Vec2 last_position() const {
    std::istringstream rows(read_text(folder_.path("trace.csv")));
    Vec2 last;
    for (std::string row; std::getline(rows, row) && !rows.eof();) {
      Vec2 at;
      if (std::sscanf(row.c_str(), "%*d,%*d,%lf,%lf", &at.x, &at.y) == 2) last = at;
    }
    return last;
  }

 private:
  static constexpr std::string_view kPlain = R"(format = 1
name = "Plain"
[terrain]
size_m = [8000, 8000]
[[spawn]]
at_m = [0, 0]
)";

  TemporaryDirectory folder_;
  Process process_;
  std::string address_;
};

// An X server of the test's own.
class Display {
 public:
  Display() {
    wait_until([&] { return process_.output().ends_with('\n') || !process_.running(); });
    const std::string number = process_.output();
    name_ = ":" + number.substr(0, number.find('\n'));
  }
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() { process_.stop(); }

  Process::Environment environment() const {
    return {{"DISPLAY", name_}, {"SDL_VIDEODRIVER", "x11"}, kNoLeakCheck};
  }
  void keys(const Arguments& commands) const {
    const Finished done = run_to_end("xdotool", commands, environment());
    ASSERT_EQ(done.status, 0) << done.errors;
  }

 private:
  Process process_{"Xvfb", {"-displayfd", "1", "-screen", "0", "320x180x24", "-nolisten", "tcp"}};
  std::string name_;
};

// The mean color of a rectangle, given in shares of the picture from its top left.
Vec3 mean_color(const std::string& file, Vec2 from, Vec2 to) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(file.c_str(), &width, &height, nullptr, 3), stbi_image_free);
  if (!pixels) throw std::runtime_error("cannot read " + file);
  Vec3 sum;
  int count = 0;
  for (auto y = std::lround(from.y * height); y < std::lround(to.y * height); ++y) {
    for (auto x = std::lround(from.x * width); x < std::lround(to.x * width); ++x, ++count) {
      const stbi_uc* pixel = pixels.get() + 3 * (y * width + x);
      sum += Vec3{1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
    }
  }
  return sum / count;
}

// Keeps the programs' keys out of the user's own folders, and their sound out of the speakers.
class DesktopClient : public testing::Test {
 protected:
  DesktopClient() {
    setenv("ALSOFT_DRIVERS", "null", 1);
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    setenv("XDG_CACHE_HOME", home.path().c_str(), 1);
    setenv("XDG_STATE_HOME", home.path().c_str(), 1);
  }

  TemporaryDirectory home;
};

TEST_F(DesktopClient, KeysDriveTheCarOnTheServer) {
  const Server server;
  const Display display;
  Process client("switchback-client", server.client(), display.environment());
  ASSERT_TRUE(client.wait_for_line("playing on level")) << client.errors();
  EXPECT_LT(length(server.last_position()), 0.5);

  display.keys({"keydown", "w"});
  ASSERT_TRUE(wait_until([&] { return server.last_position().x > 3; })) << client.errors();
  EXPECT_NEAR(server.last_position().y, 0, 0.5);
  display.keys({"key", "m"});
  EXPECT_TRUE(client.wait_for_line("sound is muted"));
  display.keys({"keydown", "Left"});
  EXPECT_TRUE(wait_until([&] { return server.last_position().y > 2; }));

  display.keys({"keyup", "w", "keyup", "Left", "key", "g"});
  EXPECT_TRUE(client.wait_for_line("corrections are drawn"));
  display.keys({"key", "Escape"});
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_F(DesktopClient, KeysChangeSeatsLeaveAndEnter) {
  const Server server({"--vehicle", "tank"});
  const Display display;
  Process client("switchback-client", server.client({"--vehicle", "tank"}), display.environment());
  ASSERT_TRUE(client.wait_for_line("driver, seat 1 of 2")) << client.errors();
  display.keys({"key", "c"});
  ASSERT_TRUE(client.wait_for_line("gunner, seat 2 of 2")) << client.errors();
  display.keys({"key", "v"});
  ASSERT_TRUE(client.wait_for_line("flying a free camera")) << client.errors();
  display.keys({"key", "v"});
  EXPECT_TRUE(wait_until([&] {
    const std::string log = client.errors();
    return log.find("driver, seat 1 of 2", log.find("flying a free camera")) != std::string::npos;
  })) << client.errors();
}

TEST_F(DesktopClient, MissingAudioDeviceIsNoErrorAndPrintsNothing) {
  const Server server;
  // ALSA, which is the most talkative, with no devices to choose from.
  Process::Environment environment = kOffscreen;
  environment.insert(environment.end(), {{"ALSOFT_DRIVERS", "alsa"},
                                         {"ALSA_CONFIG_PATH", home.write("alsa.conf", "")}});
  const Finished done =
      run_to_end("switchback-client", server.client({"--seconds", "0.2"}), environment);
  EXPECT_EQ(done.status, 0) << done.errors;
  EXPECT_THAT(done.output + done.errors,
              testing::Not(testing::ContainsRegex("ALSA|AL lib|ALSOFT|audio")));
}

TEST_F(DesktopClient, ChatReachesASpectator) {
  const Server server;
  const Display display;
  Process spectator("switchback-client", server.client({"--spectate"}), kOffscreen);
  Process driver("switchback-client", server.client({"--name", "Ada"}), display.environment());
  ASSERT_TRUE(spectator.wait_for_line("playing on level")) << spectator.errors();
  ASSERT_TRUE(driver.wait_for_line("playing on level")) << driver.errors();
  display.keys({"key", "t"});
  ASSERT_TRUE(driver.wait_for_line("keys write chat"));
  display.keys({"type", "go 100%s!x"});
  display.keys({"key", "BackSpace", "Return"});
  EXPECT_EQ(spectator.wait_for_line("chat from Ada: "), "go 100%s!");
}

TEST_F(DesktopClient, GhostsAppearInAScreenshot) {
  const TemporaryDirectory folder;
  const auto picture = [&](const std::string& name, const Arguments& more) {
    const Server server;
    const Finished client = run_to_end(
        "switchback-client",
        server.client(joined({"--seconds", "1", "--screenshot", folder.path(name)}, more)),
        kOffscreen);
    EXPECT_EQ(client.status, 0) << client.errors;
    return folder.path(name);
  };
  const std::string plain = picture("plain.png", {});
  const std::string haunted = picture("haunted.png", {"--draw-corrections"});

  // A parked car's ghost lies over it, and gives it the color of a band.
  const Vec3 car = mean_color(plain, {0.46, 0.7}, {0.54, 0.8});
  const Vec3 shift = mean_color(haunted, {0.46, 0.7}, {0.54, 0.8}) - car;
  double agreement = 0;
  for (const Band band : {Band::kIgnore, Band::kBlend, Band::kTeleport}) {
    const auto [red, green, blue] = desktop::band_color(band);
    const Vec3 toward = Vec3{1.0 * red, 1.0 * green, 1.0 * blue} - car;
    agreement = std::max(agreement, dot(normalized(shift), normalized(toward)));
  }
  EXPECT_GT(length(shift), 40);
  EXPECT_GT(agreement, 0.9);
  const auto ground = [](const std::string& file) {
    return mean_color(file, {0.62, 0.55}, {0.7, 0.65});
  };
  EXPECT_LT(distance(ground(plain), ground(haunted)), 5);
}

TEST_F(DesktopClient, RefusalIsExplained) {
  const Server server;
  const Finished client = run_to_end(
      "switchback-client", server.client({"--vehicle", "zeppelin", "--seconds", "60"}), kOffscreen);
  EXPECT_EQ(client.status, 1);
  EXPECT_THAT(client.errors, HasSubstr("Could not join"));
  EXPECT_THAT(client.errors, HasSubstr("sedan"));
}

TEST_F(DesktopClient, PasswordOpensALockedServer) {
  const std::string file = home.write("password", "open sesame\n");
  const Server server({"--password-file", file});
  const auto join = [&](const Arguments& password) {
    return run_to_end("switchback-client", server.client(joined({"--seconds", "0"}, password)),
                      kOffscreen);
  };
  const Finished wrong = join({"--password", "open barley"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.errors, HasSubstr("password is missing or wrong"));
  EXPECT_EQ(join({"--password-file", file}).status, 0);
}

TEST_F(DesktopClient, ChangedServerKeyIsRefusedUntilTheUserAcceptsIt) {
  const Server server;
  const Display display;
  home.write("switchback/known_servers",
             "switchback-known-servers 1\n" + server.address() + " " + std::string(64, 'a') + "\n");
  Process client("switchback-client", server.client(), display.environment());
  const std::optional<std::string> key = client.wait_for_line("--accept-server-key ");
  ASSERT_TRUE(key) << client.errors();
  EXPECT_THAT(client.errors(), HasSubstr("key has changed"));
  display.keys({"key", "y"});
  EXPECT_TRUE(client.wait_for_line("playing on level")) << client.errors();
  EXPECT_THAT(read_text(home.path("switchback/known_servers")), HasSubstr(*key));
}

TEST_F(DesktopClient, LostServerIsShownUntilTheUserQuits) {
  Server server;
  Process client("switchback-client", server.client(), kOffscreen);
  ASSERT_TRUE(client.wait_for_line("playing on level")) << client.errors();
  server.stop();
  EXPECT_TRUE(client.wait_for_line("Disconnected from")) << client.errors();
  EXPECT_TRUE(client.running());
  EXPECT_EQ(client.stop(), 1);
}

TEST_F(DesktopClient, MissingDisplayOrOpenGlIsExplained) {
  const Server server;
  const TemporaryDirectory empty;
  const Finished headless = run_to_end("switchback-client", server.client(),
                                       {{"SDL_VIDEODRIVER", ""},
                                        {"DISPLAY", ""},
                                        {"WAYLAND_DISPLAY", ""},
                                        {"XDG_RUNTIME_DIR", empty.path()}});
  EXPECT_EQ(headless.status, 1);
  EXPECT_THAT(headless.errors, HasSubstr("no display"));

  const Finished old =
      run_to_end("switchback-client", server.client(), {{"SDL_VIDEODRIVER", "dummy"}});
  EXPECT_EQ(old.status, 1);
  EXPECT_THAT(old.errors, HasSubstr("needs OpenGL 3.3"));
}

}  // namespace
}  // namespace switchback
