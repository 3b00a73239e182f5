// A player's way from the menu through whole games, and back to what they have left behind.
#include <gmock/gmock.h>

#include "tests/e2e/desktop/menu_fixture.h"

namespace switchback {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class DesktopPlay : public DesktopMenu {
 protected:
  // A straight of 20 m, which holding the throttle finishes.
  void choose_sprint(const std::string& mode, int ai = 0) {
    const std::string level = home.write(
        "sprint.toml",
        "format = 1\nname = 'Sprint'\n[terrain]\nsize_m = [512, 512]\n[[route]]\nname = 'sprint'\n"
        "points_m = [[-20, 0], [40, 0]]\n[race]\nroute = 'sprint'\nstart_m = 10\nfinish_m = 30\n");
    save("name = 'Zoe'\n[host]\nai = " + std::to_string(ai) + "\nmode = '" + mode + "'\nlevel = '" +
         level + "'\n");
  }
  void play() {
    press({"Return", "Return"});
    ASSERT_TRUE(client->reaches("level", "Sprint"));
  }
  void leave() {
    press({"Escape", "Up", "Return"});
    ASSERT_TRUE(shows("menu"));
  }
  // From the page that started a game, to that row of the home page.
  void open_from_home(int row) {
    press({"Escape"});
    for (int i = 0; i < row; ++i) press({"Down"});
    press({"Return"});
  }
  std::string best_lap() const {
    const std::string card = client->value("card");
    return card.substr(card.find("Best"), card.find('|', card.find("Best")) - card.find("Best"));
  }

  static constexpr int kThingsRow = 6;
  static constexpr int kReplaysRow = 7;
};

TEST_F(DesktopPlay, ATimeTrialLapLeavesAGhostThatOutlastsTheClient) {
  choose_sprint("race");
  start();
  press({"Return", "Down", "Right", "Up", "Return"});  // the next mode
  ASSERT_TRUE(client->reaches("ghosts", "0"));
  display->keys({"keydown", "w"});
  ASSERT_TRUE(client->reaches("card", ContainsRegex("Last lap 0:0[1-9]")));
  display->keys({"keyup", "w", "key", "r"});
  ASSERT_TRUE(client->reaches("banner", "The clock starts at the line"));
  EXPECT_TRUE(client->reaches("ghosts", "1"));
  const std::string best = best_lap();
  EXPECT_THAT(best, ContainsRegex("0:0[1-9]"));
  ASSERT_EQ(client->stop(), 0) << client->errors();

  start();
  play();
  EXPECT_TRUE(client->reaches("ghosts", "1"));
  EXPECT_TRUE(client->reaches("card", HasSubstr(best)));
}

TEST_F(DesktopPlay, ATuneIsSavedAndRacedFromTheMenu) {
  choose_sprint("race");
  start("640x360", {}, "640x360");
  play();
  press({"u"});
  ASSERT_TRUE(save_heavy_tune()) << client->errors();
  press({"u"});
  leave();
  ASSERT_TRUE(client->reaches("my_things", "Sedan #1"));
  open_from_home(kThingsRow);
  ASSERT_TRUE(client->reaches("preview", "Sedan #1"));
  play();
  EXPECT_TRUE(client->reaches("seat", StartsWith("Sedan #1")));
  display->keys({"keydown", "w"});
  EXPECT_TRUE(client->reaches("chat", ContainsRegex("best lap: 0:0.* by Zoe \\(Sedan #1")));
}

TEST_F(DesktopPlay, ThePauseMenuStopsTimeAndChangesVehicleAndTheGameIsKeptAsAReplay) {
  choose_sprint("free", 1);
  start();
  play();
  press({"Escape"});
  ASSERT_TRUE(client->reaches("paused_at_tick", ContainsRegex("[0-9]")));
  press({"Down", "Down", "Return", "Down", "Return"});
  EXPECT_TRUE(client->reaches("seat", StartsWith("Arcade")));
  EXPECT_TRUE(client->reaches("paused_at_tick", ""));
  display->keys({"sleep", "0.3"});  // a recording notes the drivers ten times a second
  leave();
  EXPECT_THAT(client->errors(), HasSubstr("joined from"));
  EXPECT_THAT(client->errors(), testing::Not(ContainsRegex("joined from.*joined from")));
  open_from_home(kReplaysRow);
  press({"Return"});
  ASSERT_TRUE(shows("replay"));
  EXPECT_TRUE(client->reaches("camera", "trackside"));
  // The game was short, and Zoe's vehicle leaves with her shortly before its end.
  ASSERT_TRUE(client->reaches("paused_at_tick", ContainsRegex("[0-9]")));
  EXPECT_TRUE(wait_until([&] {
    press({"comma"});
    return client->value("following").starts_with("Zoe");
  }));
  press({"Escape"});
  EXPECT_TRUE(shows("menu"));
}

}  // namespace
}  // namespace switchback
