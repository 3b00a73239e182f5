// The parts of the HUD that need Dear ImGui's context: its texts, its glyphs and its drawing.
#include "client/desktop/hud/hud.h"

#include <imgui.h>

#include "client/desktop/characters/driver_characters.h"
#include "client/desktop/hud/chat_box.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/ui_context.h"
#include "tests/e2e/control/in_process.h"
#include "tests/support/rig/scenes.h"

namespace switchback::desktop {
namespace {

class DrawnHud : public InProcess {
 protected:
  // How many vertices of a color a frame has, and the sum of their places.
  std::pair<int, Vec2> draw(ImU32 color) {
    ui_context.begin_frame({1280, 720});
    ui::MapColors colors;
    ui::draw_minimap(frame, true, colors);
    ui::draw_markers(frame);
    ui::draw_panels(frame);
    const ImDrawList& list = *ImGui::GetBackgroundDrawList();
    ui::UiContext::end_frame();
    std::pair<int, Vec2> found;
    for (const ImDrawVert& vertex : list.VtxBuffer) {
      if (vertex.col == color)
        found = {found.first + 1, found.second + Vec2{vertex.pos.x, vertex.pos.y}};
    }
    return found;
  }

  Window window{Size{320, 180}};
  ui::UiContext ui_context{window, Language::kEnglish};
  World world{std::make_shared<const Level>(plane_level())};
  GameValues game;
  std::vector<PlayerView> players{{.id = 2, .name = "Guard", .vehicle = VehicleId{5}, .ai = true}};
  VehicleVisuals visuals;
  View view{looking_at({0, 0, 4}, {1, 0, 4})};
  HudFrame frame{world, {game, 1, kNoVehicle, 1000, 0.01}, players, visuals, view};
};

TEST_F(DrawnHud, PlaceholdersGiveTheTimeLeftTheDistanceAndThePlayersKey) {
  game.set(kOfCatalogs, "en",
           Value::Table{{"all", "{seconds_left} {distance} {key:reset}{key:no}{no}"}});
  game.put(kOfWorld, RoundStatus{.end = 1401});
  EXPECT_EQ(frame.values.text({"all"}, 155.7), "5 156 R");
}

TEST_F(DrawnHud, ASpokenLineIsShownOnceAndAnOldOneNever) {
  ui::ChatBox chat;
  DriverCharacters drivers;
  const auto last_line = [&] {
    chat.add_spoken_lines(frame, drivers, 0);
    return chat.last_line();
  };
  game.put(kOfWorld, hud::SpokenLine{100, VehicleId{5}, {"old"}}, "0");
  EXPECT_EQ(last_line(), "");
  game.put(of_vehicle(VehicleId{5}), hud::DriverName{{"Patrol"}});
  game.put(kOfWorld, hud::SpokenLine{990, VehicleId{5}, {"new"}}, "0");
  EXPECT_EQ(last_line(), "Patrol: new");
  chat.add({"Ada", "hello"}, 0);
  EXPECT_EQ(last_line(), "Ada: hello");
}

TEST_F(DrawnHud, ALineToThePlayerIsShownOnceHoweverLongTheLevelTookToLoad) {
  ui::ChatBox chat;
  DriverCharacters drivers;
  game.put(of_player(1), hud::SpokenLine{100, kNoVehicle, {"rules"}}, "0");
  game.put(kOfWorld, hud::SpokenLine{200, kNoVehicle, {"old"}}, "0");
  chat.add_spoken_lines(frame, drivers, 0);
  EXPECT_EQ(chat.last_line(), "rules");
  chat.add({"Ada", "hello"}, 0);
  chat.add_spoken_lines(frame, drivers, 0);
  EXPECT_EQ(chat.last_line(), "Ada: hello");
}

TEST_F(DrawnHud, TheBannerWaitsForTheStartLightsToGo) {
  const ImU32 blue = ui::to_im_color(widget_color(hud::Color::kBlue));
  game.put(kOfWorld, hud::Banner{{"Run"}, hud::Color::kBlue});
  game.put(kOfWorld, RoundStatus{1, RoundPhase::kCountdown, 1200});
  EXPECT_GT(draw(ui::kAlarm).first, 0);
  EXPECT_EQ(draw(blue).first, 0);
  game.put(kOfWorld, RoundStatus{1, RoundPhase::kRunning, 800});
  EXPECT_EQ(draw(ui::kAlarm).first, 0);
  EXPECT_GT(draw(blue).first, 0);
}

TEST_F(DrawnHud, AMarkerBehindTheCameraIsOnlyOnTheMapUnlessItIsAGoal) {
  const ImU32 blue = ui::to_im_color(widget_color(hud::Color::kBlue));
  hud::Marker marker{.at = {-50, 20}, .color = hud::Color::kBlue};
  game.put(kOfWorld, marker);
  const auto [on_map, map_sum] = draw(blue);
  ASSERT_GT(on_map, 0);
  marker.is_goal = true;
  game.put(kOfWorld, marker);
  const auto [in_all, sum] = draw(blue);
  ASSERT_GT(in_all, on_map);
  EXPECT_LT((sum.x - map_sum.x) / (in_all - on_map), 50);  // at the left edge, as it lies
  marker.radius = 60;
  game.put(kOfWorld, marker);
  EXPECT_EQ(draw(blue).first, on_map);
}

TEST_F(DrawnHud, TheFontsGetTheGlyphsOfAModesCatalogBeforeTheyAreUsed) {
  game.set(kOfCatalogs, "en", Value::Table{{"unused", "鬱"}});
  EXPECT_TRUE(wait_until([&] {
    draw(0);
    return ui::font(ui::Font::kBody)->FindGlyphNoFallback(u'鬱') != nullptr;
  }));
}

TEST_F(DrawnHud, ValuesOfTheWrongShapeAreDrawnAsDefaults) {
  const Value::List texts(40, Value::Table{{"key", "x"}, {"args", 1e300}});
  const Value odd =
      Value::Table{{"text", 1},        {"lines", texts}, {"cells", texts},
                   {"columns", texts}, {"large", true},  {"at_m", Value::Table{{"x", 1e300}}},
                   {"position", -1}};
  for (const Value& value : {Value(3), Value("text"), Value(texts), odd}) {
    for (const char* name : {"banner", "card", "table", "marker", "gauge", "round"})
      game.set(kOfWorld, name, value);
    game.set(of_vehicle(VehicleId{5}), "row", value);
    EXPECT_GT(draw(ui::kPanel).first, 0);
  }
}

}  // namespace
}  // namespace switchback::desktop
