// What a script hears, and what it can do.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/modes/script/script_functions.h"
#include "tests/gear/game_rig.h"
#include "tests/modes/script/script_session.h"

namespace switchback {
namespace {

using testing::HasSubstr;

TEST(ScriptInterface, ABallThatIsSpawnedAndPushedEntersAZone) {
  ScriptSession session(R"(
    function on_start()
      ball = game.spawn("ball.toml", {at = {0, 0}, lift_m = 10})
      game.set("goals", 0)
    end
    function on_tick(tick)
      if tick == 300 then ball:push(500, 0, 0) end
    end
    function on_enter(vehicle, zone)
      if vehicle == ball and zone == "east" then game.set("goals", game.get("goals") + 1) end
    end
    function on_exit() game.set("left", true) end
    function on_join(player) game.say(player:name() .. " is here") end)",
                        {}, {{"ball.toml", ball_file(1, 0.5)}});
  const SessionClient& client = session.join("", {.name = "{0} %s"});
  session.run(4);
  EXPECT_EQ(values_of(client).get(kOfWorld, "goals"), Value(0));
  session.run(4);
  EXPECT_EQ(values_of(client).get(kOfWorld, "goals"), Value(1));
  EXPECT_EQ(session.value("left"), Value(true));
  EXPECT_EQ(client.replica->vehicles().size(), 2U);
  EXPECT_EQ(client.replica->take_chat().at(0).text, "{0} %s is here");
}

TEST(ScriptInterface, AVehicleFileThatIsFirstUsedInPlayReachesThePlayersWhoAreThere) {
  ScriptSession session(
      "game.command('ball', function() game.spawn('ball.toml', {at = {9, 9}}) end)", {},
      {{"ball.toml", ball_file(1, 0.5)}});
  const SessionClient& client = session.join(kLossyLink);
  client.replica->say("/ball");
  session.run(3);
  ASSERT_EQ(client.replica->vehicles().size(), 2U);
  EXPECT_EQ(client.replica->world()->params(client.replica->vehicles()[1].state.model).name,
            "Thing");
}

TEST(ScriptInterface, ACommandIsHiddenFromOthersAndOtherChatIsNot) {
  ScriptSession session(R"(
    game.command("pin", function(player, rest) player:say("got " .. rest) end)
    function on_chat(player, text) game.set("heard", text) end
    function on_leave(player) game.set("gone", player:name()) end)");
  const SessionClient& speaker = session.join("", {.name = "Ada"});
  const SessionClient& other = session.join();
  session.run(3);
  speaker.replica->say("/pin  1234");
  speaker.replica->say("/other");
  session.run(1);
  EXPECT_THAT(other.replica->take_chat(),
              testing::ElementsAre(testing::Field(&ChatLine::text, "/other")));
  EXPECT_THAT(speaker.replica->take_chat(),
              testing::Contains(testing::Field(&ChatLine::text, "got 1234")));
  EXPECT_EQ(session.value("heard"), Value("/other"));
  speaker.replica->leave();
  session.run(1);
  EXPECT_EQ(session.value("gone"), Value("Ada"));
}

TEST(ScriptInterface, TimersKeepTheGamesTime) {
  ScriptSession session(R"(
    local ticks = {}
    local timer = game.every(0.5, function() ticks[#ticks + 1] = game.tick() - start end)
    function on_start() start = game.tick() end
    game.after(1.6, function() game.cancel(timer) end)
    game.after(3, function() game.set("ticks", ticks) end))");
  session.run(4);
  EXPECT_EQ(session.value("ticks"), Value(Value::List{30, 60, 90}));
}

TEST(ScriptInterface, TheModesButtonsAndAxesComeFromTheDriver) {
  ScriptSession session(R"(
    presses = 0
    function on_button(car, number)
      presses = presses + 1
      game.set("last", {presses, number, car:input().mode_x})
    end)");
  SessionClient& client = session.join(kLossyLink);
  client.input = {.mode_buttons = {false, false, true}, .mode_x = -0.5F};
  session.run(2);
  EXPECT_EQ(session.value("last"), Value(Value::List{1, 3, -0.5}));
}

TEST(ScriptInterface, TeamsAreFilledEvenlyAndPainted) {
  ScriptSession session(R"(
    function on_start() game.add_team("a", {1, 0, 0}); game.add_team("b", {0, 0, 1}) end
    function on_ai(car) car:join_team(); game.set("sizes", {#game.team("a"), #game.team("b")}) end)",
                        {.ai = 5});
  session.run(0.1);
  EXPECT_EQ(session.value("sizes"), Value(Value::List{3, 2}));
  const VehicleId second = session.match.opponents().all()[1].vehicle;
  EXPECT_EQ(session.authority.values().read<hud::Paint>(of_vehicle(second))->color,
            (Vec3{0, 0, 1}));
}

TEST(ScriptInterface, AChangeIsSeenWithinItsTick) {
  ScriptSession session(R"lua(
    function on_start() game.add_team("a", {1, 0, 0}) end
    function on_ai(car)
      local other = game.spawn("sedan", {heading_deg = 90})
      other:join_team()
      local heading = math.floor(other:heading() + 0.5)
      other:remove()
      game.set("seen", {#game.drivers(), car:driver_name() ~= nil, heading, #game.team("a"), "a\n\tb"})
    end)lua",
                        {.ai = 2});
  session.run(0.1);
  EXPECT_EQ(session.value("seen"), Value(Value::List{2, true, 90, 0, "a\n\tb"})) << session.log;
}

TEST(ScriptInterface, EachOrderToPressAButtonPressesItOnce) {
  ScriptSession session(R"(
    local car, jumps, was_up = nil, 0, false
    function on_start() car = game.spawn("striker", {at = {0, 0}}) end
    for second, input in ipairs({{jump = 1}, {jump = 1}, {}, {jump = 1}}) do
      game.after(3 * second, function() car:drive(input) end)
    end
    function on_tick()
      local is_up = select(3, car:position()) > 1.5
      if is_up and not was_up then jumps = jumps + 1; game.set("at", game.tick() // 180) end
      was_up = is_up
      game.set("jumps", jumps)
    end)");
  session.run(15);
  EXPECT_EQ(session.value("jumps"), Value(3)) << session.log;
  EXPECT_EQ(session.value("at"), Value(4));
}

TEST(ScriptInterface, TracksAndFansPushABallToo) {
  for (const char* name : {"tank", "hovercraft"}) {
    ScriptSession session(fmt::format(R"(
      function on_start()
        ball = game.spawn("ball", {{at = {{0, 0}}}})
        game.spawn("{}", {{at = {{30, 15}}}}):push_toward(ball, {{50, 0}})
      end
      function on_enter(vehicle) if vehicle == ball then game.set("pushed", true) end end)",
                                      name));
    session.run(60);
    EXPECT_EQ(session.value("pushed"), Value(true)) << name;
  }
}

TEST(ScriptInterface, AWrongAnswerNamesItsFunctionAndLine) {
  for (const std::string hook : {"admits", "vehicle_for_ai"}) {
    const ScriptSession session("\nfunction " + hook + "() return 'nope' end", {.ai = 1});
    EXPECT_THAT(session.log, HasSubstr("game.lua:2: " + hook + ": "));
  }
}

TEST(ScriptInterface, OrdersDriveAVehicleThatTheScriptSpawned) {
  ScriptSession session(R"(
    function on_start()
      ball = game.spawn("ball", {at = {0, 0}})
      game.spawn("striker", {at = {20, 15}}):push_toward(ball, {50, 0})
      game.spawn("sedan", {at = {-100, -100}}):go_to({-60, -80})
      game.spawn("sedan", {at = {-100, 100}}):chase(game.spawn("crate", {at = {-120, 130}}))
    end
    function on_enter(vehicle) if vehicle == ball then game.set("pushed", true) end end
    function on_collision(a, b) if b and b:name() == "Crate" then game.set("chased", true) end end
    function on_arrive(car, arrived) game.set("arrived", arrived) end)");
  session.run(30);
  for (const char* name : {"pushed", "chased", "arrived"})
    EXPECT_EQ(session.value(name), Value(true)) << name << session.log;
}

TEST(ScriptInterface, ADefenderKeepsARollingBallFromItsPlace) {
  for (const bool defends : {false, true}) {
    ScriptSession session(fmt::format(R"(
      function on_start()
        ball = game.spawn("ball", {{at = {{-20, 0}}, speed_mps = 20}})
        if {} then game.spawn("striker", {{at = {{38, 8}}, heading_deg = 180}}):defend({{50, 0}}, ball, 35) end
      end
      function on_enter(vehicle) if vehicle == ball then game.set("scored", true) end end)",
                                      defends));
    session.run(15);
    EXPECT_EQ(session.value("scored").is_null(), defends) << session.log;
  }
}

TEST(ScriptInterface, ACastMeetsTheNearerOfTheLevelAndAVehicle) {
  ScriptSession session(R"(
    function on_start()
      local ball = game.spawn("ball", {at = {5, 0}})
      local x, y, z, hit = game.cast({5, 0, 10}, {5, 0, -10})
      local _, _, ground = game.cast({5, 0, 10}, {5, 0, -10}, ball)
      local function mm(meters) return math.floor(meters * 1000 + 0.5) end
      game.set("top", {mm(z), hit == ball, mm(ground), not game.cast({0, 0, 9}, {9, 0, 9})})
    end)");
  EXPECT_EQ(session.value("top"), Value(Value::List{3000, true, 0, true})) << session.log;
}

TEST(ScriptInterface, SettingsTakeTheTypeOfTheirDefaultAndRecordsOutlastAMatch) {
  const MatchSettings settings{
      .script_settings = {{"laps", "7"}, {"night", "true"}, {"typo", "1"}}};
  const std::string script = R"(
    function on_start()
      game.store("runs", {count = (game.stored("runs") or {count = 0}).count + 1})
      game.set("all", {game.setting("laps", 3), game.setting("night", false), game.setting("name", "x"), game.stored("runs").count})
    end)";
  for (const int run : {1, 2}) {
    const ScriptSession session(script, settings);
    EXPECT_EQ(session.value("all"), Value(Value::List{7, true, "x", run}));
    EXPECT_THAT(session.log, HasSubstr("has not asked for \"typo\""));
  }
}

TEST(ScriptInterface, AMistakeNamesItsLineAndItsCause) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"game.show('baner', {})", "did you mean \"banner\""},
           {"game.show('banner', {txt = 'a'})", "banner has no member \"txt\""},
           {"game.show('banner', {color = 'pink'})", "banner.color cannot be \"pink\""},
           {"game.spawn('sedan').push(1, 2, 3)", "call a method with a colon"},
           {"game.spawn('sedan'):push(0/0, 0, 0)", "x is not a finite number"},
           {"game.spawn('sedan', {at = {1e4, 0}})", "outside the level"},
           {"game.spawn('sedn')", "did you mean \"sedan\""},
           {"local car = game.spawn('sedan'); car:remove(); car:position()",
            "that vehicle is gone"},
           {"local t = {}; t.t = t; game.set('t', t)", "contains itself"},
           {"game.begin_round()", "this mode has no rounds"},
           {"error({})", "error with a table"}}) {
    const ScriptSession session("function on_start()\n" + line + "\nend");
    EXPECT_THAT(session.log, testing::AllOf(HasSubstr("game.lua:2: "), HasSubstr(cause)));
    EXPECT_TRUE(session.world().state().vehicles.empty());
  }
}

TEST(ScriptInterface, TheStubsAreLuaAndNameEveryFunctionThatThereIs) {
  ScriptSession session(R"(
    function on_start()
      local real = game
      require("stubs")
      for name in pairs(real) do assert(game[name], name) end
      real.set("checked", true)
    end)",
                        {}, {{"stubs.lua", script_stubs()}});
  EXPECT_EQ(session.value("checked"), Value(true)) << session.log;
  EXPECT_THAT(script_stubs(),
              HasSubstr("---@param at Point?\nfunction Vehicle:push(x, y, z, at) end"));
}

}  // namespace
}  // namespace switchback
