#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include "client/visuals/palette.h"
#include "tests/e2e/desktop/fixtures.h"

namespace switchback {
namespace {

using testing::HasSubstr;

TEST_F(DesktopClient, KeysDriveTheCarOnTheServer) {
  const Server server;
  const Display display;
  ClientProcess client(server.client(), display.environment());
  ASSERT_TRUE(client.reaches("screen", "playing"));
  EXPECT_LT(length(server.last_position()), 0.5);

  display.keys({"keydown", "w"});
  ASSERT_TRUE(wait_until([&] { return server.last_position().x > 3; })) << client.errors();
  EXPECT_NEAR(server.last_position().y, 0, 0.5);
  display.keys({"key", "m"});
  EXPECT_TRUE(client.reaches("muted", "true"));
  display.keys({"keydown", "Left"});
  EXPECT_TRUE(wait_until([&] { return server.last_position().y > 2; }));

  display.keys({"keyup", "w", "keyup", "Left", "key", "g"});
  EXPECT_TRUE(client.reaches("corrections", "drawn"));
  display.keys({"key", "Escape"});
  EXPECT_TRUE(client.reaches("paused_at_tick", testing::Ne("")));
  display.keys({"key", "Up", "Return"});
  EXPECT_EQ(client.wait(), 0) << client.errors();
}

TEST_F(DesktopClient, KeysChangeSeatsLeaveAndEnter) {
  const Server server({"--vehicle", "tank"});
  const Display display;
  ClientProcess client(server.client({"--vehicle", "tank"}), display.environment());
  ASSERT_TRUE(client.reaches("seat", testing::EndsWith("driver, seat 1 of 2")));
  display.keys({"key", "c"});
  ASSERT_TRUE(client.reaches("seat", testing::EndsWith("gunner, seat 2 of 2")));
  display.keys({"key", "v"});
  ASSERT_TRUE(client.reaches("camera", "free"));
  display.keys({"key", "v"});
  EXPECT_TRUE(client.reaches("seat", testing::EndsWith("driver, seat 1 of 2")));
}

TEST_F(DesktopClient, MissingAudioDeviceIsNoErrorAndPrintsNothing) {
  const Server server;
  // ALSA, which is the most talkative, with no devices to choose from.
  Process::Environment environment = kOffscreen;
  environment.insert(environment.end(), {{"ALSOFT_DRIVERS", "alsa"},
                                         {"ALSA_CONFIG_PATH", home.write("alsa.conf", "")}});
  const ProcessResult done =
      run_to_end("switchback-client", server.client({"--seconds", "0.2"}), environment);
  EXPECT_EQ(done.status, 0) << done.errors;
  EXPECT_THAT(done.output + done.errors,
              testing::Not(testing::ContainsRegex("ALSA|AL lib|ALSOFT|audio")));
}

TEST_F(DesktopClient, ChatReachesASpectator) {
  const Server server;
  const Display display;
  ClientProcess spectator(server.client({"--spectate"}), kOffscreen);
  ClientProcess driver(server.client({"--name", "Ada"}), display.environment());
  ASSERT_TRUE(spectator.reaches("screen", "playing"));
  ASSERT_TRUE(driver.reaches("screen", "playing"));
  display.keys({"key", "t"});
  ASSERT_TRUE(driver.reaches("overlay", "chat"));
  display.keys({"type", "go 100%s!x"});
  display.keys({"key", "BackSpace", "Return"});
  EXPECT_TRUE(spectator.reaches("chat", "Ada: go 100%s!"));
}

TEST_F(DesktopClient, GhostsAppearInAScreenshot) {
  const TemporaryDirectory folder;
  const auto picture = [&](const std::string& name, const Arguments& more) {
    const Server server;
    const ProcessResult client = run_to_end(
        "switchback-client",
        server.client(joined({"--seconds", "1", "--screenshot", folder.path(name)}, more)),
        kOffscreen);
    EXPECT_EQ(client.status, 0) << client.errors;
    return folder.path(name);
  };
  const std::string plain = picture("plain.png", {});
  const std::string with_ghosts = picture("ghosts.png", {"--draw-corrections"});

  // A parked car's ghost lies over it, and gives it the color of a band.
  const Vec3 car = mean_color(plain, {0.46, 0.7}, {0.54, 0.8});
  const Vec3 shift = mean_color(with_ghosts, {0.46, 0.7}, {0.54, 0.8}) - car;
  double agreement = 0;
  for (const CorrectionBand band :
       {CorrectionBand::kIgnore, CorrectionBand::kBlend, CorrectionBand::kTeleport}) {
    const auto [red, green, blue] = band_color(band);
    const Vec3 toward = Vec3{1.0 * red, 1.0 * green, 1.0 * blue} - car;
    agreement = std::max(agreement, dot(normalized(shift), normalized(toward)));
  }
  EXPECT_GT(length(shift), 40);
  EXPECT_GT(agreement, 0.9);
  const auto ground = [](const std::string& file) {
    return mean_color(file, {0.62, 0.55}, {0.7, 0.65});
  };
  EXPECT_LT(distance(ground(plain), ground(with_ghosts)), 5);
}

TEST_F(DesktopClient, RefusalIsExplained) {
  const Server server;
  const ProcessResult client = run_to_end(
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
  const ProcessResult wrong = join({"--password", "open barley"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.errors, HasSubstr("password is missing or wrong"));
  EXPECT_EQ(join({"--password-file", file}).status, 0);
}

TEST_F(DesktopClient, ItsPasswordLeavesTheProcessListAndSighupEndsItCleanly) {
  const Server server({"--password-file", home.write("password", "open sesame\n")});
  for (const Arguments& given :
       {Arguments{"--password", "open sesame"}, {"--password=open sesame"}}) {
    ClientProcess client(server.client(given), kOffscreen);
    ASSERT_TRUE(client.reaches("screen", "playing"));
    const std::string shown = read_text("/proc/" + std::to_string(client.pid()) + "/cmdline");
    EXPECT_THAT(shown, HasSubstr("--password"));
    EXPECT_THAT(shown, testing::Not(HasSubstr("sesame")));
    client.signal(SIGHUP);
    EXPECT_EQ(client.wait(), 0);
  }
}

TEST_F(DesktopClient, AScreenshotReplacesNoOtherKindOfFile) {
  const Server server;
  const std::string password = home.write("password", "open sesame\n");
  const std::string notes = home.write("notes.png", "not a picture");
  for (const std::string& path : {password, notes}) {
    const Arguments arguments{"--seconds", "0", "--screenshot", path, "--password-file", password};
    EXPECT_EQ(run_to_end("switchback-client", server.client(arguments), kOffscreen).status, 2);
  }
  EXPECT_EQ(read_text(password) + read_text(notes), "open sesame\nnot a picture");

  const std::string heights = read_text(source_path("tests/release/0.1.0/slope.png"));
  const Arguments arguments{"--seconds", "0", "--screenshot", home.write("map.png", heights)};
  for (int shot = 0; shot < 2; ++shot) {
    EXPECT_EQ(run_to_end("switchback-client", server.client(arguments), kOffscreen).status, 0);
  }
  EXPECT_EQ(read_text(home.path("map-1.png")), heights);
  EXPECT_FALSE(std::filesystem::exists(home.path("map-2.png")));
}

TEST_F(DesktopClient, ChangedServerKeyIsRefusedUntilTheUserAcceptsIt) {
  Server server;
  const Display display;
  home.write("switchback/known_servers",
             "switchback-known-servers 1\n" + server.address() + " " + std::string(64, 'a') + "\n");
  ClientProcess client(server.client(), display.environment());
  ASSERT_TRUE(client.reaches("screen", "ended"));
  EXPECT_THAT(client.value("error"), HasSubstr("key has changed"));
  display.keys({"key", "y"});
  EXPECT_TRUE(client.reaches("screen", "playing"));
  EXPECT_THAT(read_text(home.path("switchback/known_servers")), HasSubstr(server.public_key()));
  client.stop();
  EXPECT_THAT(client.errors(), HasSubstr("--accept-server-key " + server.public_key()));
}

TEST_F(DesktopClient, LostServerIsShownUntilTheUserQuits) {
  Server server;
  ClientProcess client(server.client(), kOffscreen);
  ASSERT_TRUE(client.reaches("screen", "playing"));
  server.stop();
  EXPECT_TRUE(client.reaches("screen", "ended"));
  EXPECT_TRUE(client.running());
  EXPECT_EQ(client.stop(), 1);
}

TEST_F(DesktopClient, MissingDisplayOrOpenGlIsExplained) {
  const Server server;
  const TemporaryDirectory empty;
  const ProcessResult headless = run_to_end("switchback-client", server.client(),
                                            {{"SDL_VIDEODRIVER", ""},
                                             {"DISPLAY", ""},
                                             {"WAYLAND_DISPLAY", ""},
                                             {"XDG_RUNTIME_DIR", empty.path()}});
  EXPECT_EQ(headless.status, 1);
  EXPECT_THAT(headless.errors, HasSubstr("no display"));

  const ProcessResult old =
      run_to_end("switchback-client", server.client(), {{"SDL_VIDEODRIVER", "dummy"}});
  EXPECT_EQ(old.status, 1);
  EXPECT_THAT(old.errors, HasSubstr("needs OpenGL 3.3"));
}

}  // namespace
}  // namespace switchback
