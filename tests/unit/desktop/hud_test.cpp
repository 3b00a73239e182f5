// What the HUD makes of game values, as proto/values/hud.h specifies.
#include "client/desktop/hud/hud.h"

#include <gmock/gmock.h>

#include "client/desktop/hud/ghosts.h"
#include "client/desktop/input/seat_controls.h"
#include "client/desktop/text/server_text.h"
#include "common/content/load.h"

namespace switchback::desktop {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr VehicleId kFollowed{7};
constexpr std::uint32_t kPlayer = 3;

class Hud : public testing::Test {
 protected:
  void set_texts(Language language, Value::Table texts) {
    game.set(kOfCatalogs, tag_of(language), std::move(texts));
  }
  std::string chinese(const hud::Text& text) const {
    return mode_text(game, Language::kTraditionalChinese, text,
                     [](std::string_view name) { return "<" + std::string(name) + ">"; });
  }
  Scene scene_from(Vec2 at) const {
    const World world(std::make_shared<const Level>(load_level("scrapyard")));
    const VehicleVisuals visuals;
    Scene scene{.view = {.eye = {{at.x, at.y, 0}}}};
    add_zones_and_gates({world, values, {}, visuals, scene.view}, scene);
    return scene;
  }

  GameValues game;
  HudValues values{game, kPlayer, kFollowed, 0, 0.01};
};

TEST_F(Hud, ATextComesInTheLanguageOrElseInEnglishOrElseAsItsKey) {
  set_texts(Language::kEnglish, {{"lap", "Lap {0}"}, {"home", "{1}, {0}: {distance} m"}});
  set_texts(Language::kTraditionalChinese, {{"lap", "第 {0} 圈"}, {"home", 5}});
  EXPECT_EQ(chinese({"lap", {"2"}}), "第 2 圈");
  EXPECT_EQ(chinese({"home", {"a", "b"}}), "b, a: <distance> m");
  EXPECT_EQ(chinese({"missing"}), "missing");
  EXPECT_EQ(chinese({"", {"Ada"}}), "Ada");
  EXPECT_EQ(chinese({}), "");
}

TEST_F(Hud, AServersTextIsPrintableShortAndNeverAFormat) {
  set_texts(Language::kEnglish, {{"odd", "{0}{7}{!} {"}, {"long", "{0}{0}{0}"}, {"lines", "a\nb"}});
  EXPECT_EQ(chinese({"odd", {"{1}{distance}", "x"}}), "{1}{distance} {");
  EXPECT_EQ(chinese({"long", {std::string(10'000, 'x')}}).size(), kMaxModeText);
  EXPECT_EQ(chinese({"lines"}).find('\n'), std::string::npos);
}

TEST_F(Hud, ThePlayersWidgetHidesTheFollowedVehiclesAndThatTheWorlds) {
  game.put(of_vehicle(VehicleId{8}), hud::Banner{{"another's"}});
  EXPECT_FALSE(values.one<hud::Banner>());
  for (const auto& [owner, key] : {std::pair{kOfWorld, "world"},
                                   {of_vehicle(kFollowed), "vehicle"},
                                   {of_player(kPlayer), "player"}}) {
    game.put(owner, hud::Banner{{key}});
    EXPECT_EQ(values.one<hud::Banner>().value().text.key, key);
  }
}

// A Catmull-Rom spline is exact for a parabola, but in its first and last spans.
TEST_F(Hud, AGhostFollowsASteadyAccelerationAndStandsAtItsEnds) {
  hud::Ghost ghost{.start = 100, .interval = 0.5};
  for (int i = 0; i < 5; ++i) {
    ghost.positions.push_back({square(0.5 * i), 3, 0});
    ghost.angles.push_back({0, 0, i < 2 ? 170.0 : -170.0});
  }
  EXPECT_NEAR(ghost_pose(ghost, 1 + 0.7, 0.01).position.x, 0.49, 1e-9);
  EXPECT_NEAR(std::abs(heading(ghost_pose(ghost, 1 + 0.75, 0.01).orientation)), kPi, 1e-6);
  EXPECT_EQ(ghost_pose(ghost, 0, 0.01).position, ghost.positions.front());
  EXPECT_EQ(ghost_pose(ghost, 50, 0.01).position, ghost.positions.back());
}

TEST_F(Hud, AGhostIsDrawnSeeThroughAndSoIsAnIntangibleCarInTheWay) {
  World world(std::make_shared<const Level>(load_level("scrapyard")));
  const ModelId model = world.add_model(load_vehicle("sedan"));
  std::vector<ShownVehicle> shown;
  for (const double x : {0, -3, 20}) {
    const VehicleId id{static_cast<std::uint32_t>(number_of(kFollowed) + shown.size())};
    world.apply(Spawn{id, model, {{x, 0}}});
    world.apply(SetIntangible{id});
    shown.push_back({.state = *world.find(id)});
  }
  game.put(kOfWorld, hud::Ghost{.positions = {{9, 9, 1}}}, "best");
  game.put(kOfWorld, hud::Ghost{}, "nowhere");
  VehicleVisuals visuals;
  visuals.pose(world, shown, {1, 0});
  Scene scene{.view = {.eye = {shown[0].state.body.position + Vec3{-7, 0, 2}}}};
  visuals.add_vehicles(world, scene);
  const std::size_t parts = scene.solids.size() / 3;
  add_zones_and_gates({world, values, {}, visuals, scene.view}, scene);
  EXPECT_EQ(scene.solids.size(), 2 * parts);
  ASSERT_EQ(scene.ghosts.size(), 2 * parts);
  EXPECT_EQ(scene.ghosts[0].pose.position, shown[1].state.body.position);
  EXPECT_EQ(scene.ghosts[parts].pose.position, (Vec3{9, 9, 1}));
}

TEST_F(Hud, AModesKeysTakeThePlaceOfTheHintForTowing) {
  const auto has = [](const std::vector<KeyHint>& hints, Action action) {
    return std::ranges::count(hints, std::vector{action}, &KeyHint::keys) == 1;
  };
  const SeatControls tug{.scheme = ControlScheme::kWheels, .can_hitch = true};
  const std::vector<KeyHint> racing{{{Action::kReset}}};
  EXPECT_TRUE(has(key_hints_of(tug), Action::kHitch));
  EXPECT_FALSE(has(key_hints_of(tug, racing), Action::kHitch));
  EXPECT_TRUE(has(key_hints_of(tug, racing), Action::kReset));
  EXPECT_FALSE(has(key_hints_of({ControlScheme::kPassenger}, racing), Action::kReset));
  EXPECT_FALSE(has(key_hints_of({ControlScheme::kWheels}, {{{Action::kHitch}}}), Action::kHitch));
}

TEST_F(Hud, AVehiclesMarkerReplacesTheWorldsOfTheSameName) {
  game.put(kOfWorld, hud::Marker{.radius = 1}, "a");
  game.put(kOfWorld, hud::Marker{.radius = 2}, "b");
  game.put(of_vehicle(kFollowed), hud::Marker{.radius = 3}, "a");
  game.set(kOfWorld, "markers_left", 5);
  EXPECT_THAT(values.all<hud::Marker>(),
              ElementsAre(Field(&hud::Marker::radius, 3), Field(&hud::Marker::radius, 2)));

  for (int i = 0; i < 1000; ++i) game.put(kOfWorld, hud::Marker{}, std::to_string(i));
  EXPECT_EQ(values.all<hud::Marker>().size(), HudValues::kMaxOfAKind);
}

TEST_F(Hud, ATableShowsTheLeadersAndTheFollowedVehicleWhereverItIs) {
  for (const std::uint32_t count : {1U, 4U, 10U, 30U}) {
    for (std::uint32_t id = 1; id <= count; ++id)
      game.put(of_vehicle(VehicleId{id}), hud::Row{count + 1 - id});
    for (std::uint32_t id = 1; id <= count; ++id) {
      values.followed = VehicleId{id};
      const std::vector<TableRow> rows = values.rows(10);
      ASSERT_EQ(rows.size(), std::min(count, 10U));
      EXPECT_EQ(rows[std::min(count, 3U) - 1].position, std::min(count, 3U));
      EXPECT_EQ(std::ranges::count(rows, values.followed, &TableRow::vehicle), 1);
      EXPECT_TRUE(std::ranges::is_sorted(rows, {}, &TableRow::position));
    }
  }
}

TEST_F(Hud, ATimerStandsUntilItsStartAndThenRunsUpOrDown) {
  const auto both_at = [&](Tick tick) {
    values.tick = tick;
    return values.timer_text({300}) + " " + values.timer_text({300, 9300});
  };
  EXPECT_EQ(both_at(0), "0:00.0 1:30.0");
  EXPECT_EQ(both_at(300 + 6729), "1:07.2 0:22.7");
  EXPECT_EQ(both_at(300 + 360'725), "60:07.2 0:00.0");
}

TEST_F(Hud, TheArchMovesOnFromAGateThatWasJustPassed) {
  hud::NextGates next;
  for (const double x : {0, 50, 100, 150}) next.gates.push_back({.at = {x, 0}});
  next.gates.back().checkered = true;
  game.put(of_vehicle(kFollowed), next);
  const auto posts_from = [&](double x) {
    std::vector<double> places;
    for (const MeshInstance& rod : scene_from({x, 0}).ghosts)
      places.push_back(std::round(rod.pose.position.x));
    return places;
  };
  // An arch has three rods, and a later gate two.
  EXPECT_THAT(posts_from(-5), ElementsAre(0, 0, 0, 50, 50, 100, 100));
  EXPECT_THAT(posts_from(5), ElementsAre(50, 50, 50, 100, 100));
}

TEST_F(Hud, AZoneIsARingOfPolesInItsColor) {
  game.put(kOfWorld, hud::Zone{{{10, 20}, 15}, hud::Color::kBlue});
  const Scene scene = scene_from({});
  ASSERT_GT(scene.solids.size(), 8);
  for (const MeshInstance& pole : scene.solids) {
    EXPECT_NEAR(length(pole.pose.position.xy() - Vec2{10, 20}), 15, 1e-9);
    EXPECT_EQ(pole.tint, widget_color(hud::Color::kBlue));
  }
}

TEST_F(Hud, AModesPaintReplacesAVehiclesOwn) {
  EXPECT_EQ(paint_of(game, kFollowed), player_color(kFollowed));
  game.put(of_vehicle(kFollowed), hud::Paint{{1, 0, 0.2}});
  EXPECT_EQ(paint_of(game, kFollowed), (Color{255, 0, 51}));
}

}  // namespace
}  // namespace switchback::desktop
