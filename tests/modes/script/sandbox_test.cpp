// What a script cannot do, and what happens when it is saved or fails.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include "server/modes/script/script_files.h"
#include "tests/gear/game_rig.h"
#include "tests/modes/script/script_session.h"

namespace switchback {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string counting_script(const std::string& name, const std::string& more = "") {
  return "function on_start() game.spawn('cone'); game.set('name', '" + name +
         "') end\n"
         "function on_tick(tick) game.set('tick', tick)\n" +
         more + " end";
}

void expect_running(ScriptSession& session, const std::string& name) {
  session.tick();
  EXPECT_EQ(session.value("name"), Value(name)) << session.log;
  EXPECT_EQ(session.value("tick"), Value(session.world().tick()));
  EXPECT_EQ(session.world().state().vehicles.size(), 1U);
}

TEST(ScriptReload, SavingStartsItAgainInACleanGameAndTellsItOfThePlayers) {
  ScriptSession session(counting_script("first"));
  session.save(counting_script("second"));
  expect_running(session, "second");
  session.join("", {.name = "Ada"});
  session.folder.write("part.lua", "return 'one'");
  session.save("function on_join(player) game.set('name', player:name() .. require('part')) end");
  EXPECT_EQ(session.value("name"), Value("Adaone"));
  session.save("return 'other'", "part.lua");
  EXPECT_EQ(session.value("name"), Value("Adaother"));
  EXPECT_TRUE(session.value("tick").is_null());
}

TEST(ScriptReload, TheNextVersionHasReadWhatTheLastUsedAndWatchesOnlyWhatItUses) {
  const TemporaryDirectory folder;
  ScriptFiles first(folder.write("game.lua", "one"));
  folder.write("part.lua", "part");
  first.text("game.lua");
  first.text("part.lua");
  folder.write("game.lua", "second");
  const std::shared_ptr<ScriptFiles> next = first.manifest().next_version();
  std::filesystem::remove(folder.path("game.lua"));
  folder.write("part.lua", "changed");
  EXPECT_EQ(next->text("game.lua"), "second");
  EXPECT_THAT(next->manifest().changes(), testing::ElementsAre(testing::Key("game.lua")));
}

TEST(ScriptReload, APacedGameNoticesASaveOnAnotherThread) {
  ScriptSession session("function on_start() game.set('name', 'first') end", {.is_paced = true});
  session.folder.write("game.lua", "function on_start() game.set('name', 'second') end");
  const auto has_reloaded = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return session.value("name") == Value("second");
  };
  EXPECT_TRUE(session.run_until(has_reloaded, 600));
}

TEST(ScriptReload, WhereverTheErrorIsTheLastGoodScriptRuns) {
  ScriptSession session(counting_script("good"));
  for (const std::string& bad :
       {std::string("\n\nfunction ("), std::string("\n\nerror('at the top')"),
        std::string("function on_start() game.spawn('cone')\n\nnothing() end"),
        counting_script("bad", "nothing()"), counting_script("endless", "while true do end")}) {
    session.log.clear();
    session.save(bad);
    EXPECT_THAT(session.log, AllOf(HasSubstr("game.lua:3: "), HasSubstr("the last good script")));
    expect_running(session, "good");
  }
}

TEST(ScriptReload, TwoBadSavesInARowStillLeadBackToTheGoodOne) {
  ScriptSession session(counting_script("good"));
  for (const char* name : {"bad", "also bad"})
    session.save(counting_script(name, "ticks = (ticks or 0) + 1; assert(ticks < 150)"));
  session.run(6);
  expect_running(session, "good");
  EXPECT_EQ(session.match.report().events.at("script_error"), 2U);
}

TEST(ScriptReload, TheLastGoodScriptKeepsItsLastGoodVehicleFiles) {
  ScriptSession session("function on_start() game.set('kg', game.spawn('b.toml'):mass()) end", {},
                        {{"b.toml", ball_file(1, 0.5)}});
  const Value mass = session.value("kg");
  ASSERT_FALSE(mass.is_null());
  session.save("format = 1\nkind = 'loose'\nbody.mass_kg = -1", "b.toml");
  EXPECT_THAT(session.log, AllOf(HasSubstr("b.toml:3: "), HasSubstr("the last good script")));
  EXPECT_EQ(session.value("kg"), mass);
}

TEST(ScriptReload, AiDriversChangeToTheVehiclesThatItNowNames) {
  ScriptSession session("function vehicle_for_ai() return 'sedan' end", {.ai = 1});
  session.save("function vehicle_for_ai() return 'truck' end function on_colision() end");
  session.run(0.1);
  EXPECT_EQ(
      session.world().params(session.truth(session.match.opponents().all()[0].vehicle).model).name,
      "Truck");
  EXPECT_THAT(session.log, HasSubstr("did you mean on_collision"));
}

TEST(ScriptSandbox, ALevelOfItsOwnCannotNameAFileOutsideEither) {
  const std::string level =
      "format = 1\n[terrain]\nsize_m = [9, 9]\nheightmap = '../a.png'\nheight_range_m = [0, 1]";
  EXPECT_THAT([&] { ScriptSession("mode = {level = 'own.toml'}", {}, {{"own.toml", level}}); },
              testing::ThrowsMessage<InputError>(HasSubstr("outside the folder")));
}

TEST(ScriptReload, AServerThatStartsWithABrokenScriptWaitsForItToBeMended) {
  ScriptSession session("\nif");
  EXPECT_THAT(session.log, HasSubstr("game.lua:2: "));
  session.save(counting_script("mended"));
  expect_running(session, "mended");
}

TEST(ScriptReload, ALaterErrorIsLoggedOnceAndTheScriptGoesOn) {
  ScriptSession session(counting_script("flawed", "nothing()"));
  session.run(5);
  expect_running(session, "flawed");
  EXPECT_EQ(std::ranges::count(session.log, '\n'), 1) << session.log;
}

TEST(ScriptReload, AFileReadsRightHoweverAnEditorSavedIt) {
  const std::string text =
      "#!/usr/bin/lua\r\nfunction on_start()\r\ngame.set('name', 'caf\xe9') end\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char byte : text) utf16 += {byte, '\0'};
  for (const std::string& bytes : {text, utf16})
    EXPECT_EQ(ScriptSession(bytes).value("name"), Value("café"));
}

TEST(ScriptSandbox, NothingLeadsToFilesProcessesOrBytecode) {
  const TemporaryDirectory outside;
  namespace fs = std::filesystem;
  const std::string secret = fs::path(outside.write("secret.lua", "return 1")).generic_string();
  ScriptSession session("");
  std::error_code no_links;  // as with MinGW
  fs::create_symlink(secret, session.folder.path("link.lua"), no_links);
  session.folder.write("compiled.lua", "\x1bLuaT");
  const std::string relative = fs::relative(secret, session.folder.path()).generic_string();
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"assert(io or os or debug or package or load or dofile or loadfile or string.dump or "
            "coroutine, 'none')",
            "none"},
           {"require('" + secret + "')", "outside the folder"},
           {"require('" + relative + "')", "outside the folder"},
           {no_links ? "require('..\\\\secret')" : "require('link')", "outside the folder"},
           {"game.spawn('" + relative + "')", "outside the folder"},
           {"require('compiled')", "is bytecode"}}) {
    session.log.clear();
    session.save("function on_start()\n" + line + "\nend");
    EXPECT_THAT(session.log, AllOf(HasSubstr("game.lua:2: "), HasSubstr(cause)));
  }
}

TEST(ScriptSandbox, EveryKindOfEndlessWorkIsInterruptedAndThenStopped) {
  for (const char* line :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "local x <close> = setmetatable({}, {__close = function() while true do end end}); while "
        "true do end",
        "string.rep('', 1e15)", "table.move({}, 1, 1e15, 2)",
        "local t = {}; for i = 60, 0, -1 do t[1 << i] = 1 end; while true do table.insert(t, 1, 0) "
        "end",
        "local a, b = ('x'):rep(5e5), ('x'):rep(5e5); while a <= b do end",
        "local s, t = ('\\0'):rep(5e5), {}; for i = 1, 2000 do t[i] = s end; table.sort(t)",
        "local t = {}; while true do t[#t + 1] = {} end",
        "local function again() game.after(0, again); game.after(0, again) end; while true do "
        "again() game.cancel(1) end",
        "while true do game.spawn('cone', {at = {0, 0}}):remove() end"}) {
    ScriptSession session(std::string("function on_tick()\n") + line + "\nend");
    session.run(0.3);
    if (std::string_view(line).find("again") == std::string::npos) {
      EXPECT_THAT(session.log, HasSubstr("is stopped until it is saved")) << line;
    }
    EXPECT_THAT(session.log, HasSubstr("game.lua:2: ")) << line;
  }
}

TEST(ScriptSandbox, OneThatLeaksIsStoppedOnceItsMemoryIsFull) {
  ScriptSession session("t = {} function on_tick() t[#t + 1] = ('x'):rep(9e5) .. #t end");
  session.run(2);
  EXPECT_THAT(session.log, AllOf(HasSubstr("too much memory"), HasSubstr("is stopped")));
}

TEST(ScriptSandbox, AFloodGetsAnErrorThatNamesTheLimit) {
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"t = t or {}; t[#t + 1] = ('x'):rep(9e5) .. #t", "too much memory"},
           {"local s = 'x'; while true do s = s .. s end", "too much memory"},
           {"game.set('v', ('x'):rep(3e4) .. game.tick())", "sends too much"},
           {"game.set('v', ('x'):rep(4e4))", "a game value has at most"},
           {"for i = 1, 99 do game.say('x') end", "sends too much"},
           {"for i = 1, 99 do print('x') end", "may print"},
           {"for i = 1, 999 do game.after(99, print) end", "timers"},
           {"game.store('k', ('x'):rep(4e4))", "a record has at most"},
           {"local function f() return 1 + f() end f()", "game.lua:2"},
           {"(('a'):rep(99)):match('a*a*a*a*a*a*a*b')", "takes too long"},
           {"for w in ('^'):rep(2e5):gmatch('^.-x') do end", "takes too long"},
           {"(('.'):rep(3e5) .. 'x'):match('(%.*)$')", "takes too long"},
           {"(('a'):rep(99)):match('(a*)a*a*a*a*a*()%2')", "takes too long"},
           {"(('('):rep(1e4)):gsub('%b()', '')", "takes too long"},
           {"game.add_team(('x'):rep(99), {0, 0, 0})", "has over 32 bytes"},
           {"setmetatable({}, {__gc = print})", "__gc"}}) {
    ScriptSession session("function on_tick()\n" + line + "\nend");
    session.run(2);
    EXPECT_THAT(session.log, AllOf(HasSubstr("game.lua:2: "), HasSubstr(cause))) << line;
  }
}

TEST(ScriptSandbox, OrdinaryPatternsWorkOnTheLongestLineOfChat) {
  const ScriptSession session(R"lua(
    function on_start()
      local line = "/go " .. ("word "):rep(47)
      local name, rest = line:match("^/(%S+)%s*(.*)$")
      assert(line:match("^(%S+)%s+(%S+)%s+(%S+)") and ("a=b "):rep(2000):gsub("(%w+)=(%w+)", "%2"))
      assert(("10.5 -20.25 3.0"):match("^(%-?%d+%.?%d*)%s+(%-?%d+%.?%d*)%s+(%-?%d+%.?%d*)$"))
      assert(line:match("^(.-) (.-) (.-) (.*)$") and ("a line\n"):rep(2000):gmatch("(.-)\n")())
      assert((" x y "):rep(2000):match("^%s*(.-)%s*$") and line:find("%f[%w](%w+) %1", -20))
      game.say({""})
      game.set("parts", {name, #rest:match("^%s*(.-)%s*$"), (select(2, line:gsub("%s+", " "))), select(2, xpcall(error, string.upper, "a"))})
    end)lua");
  EXPECT_EQ(session.value("parts"), Value(Value::List{"go", 234, 48, "A"})) << session.log;
}

TEST(ScriptSandbox, SortingKeepsTiesInOrderAndSurvivesAnyComparison) {
  const ScriptSession session(R"(
    function on_start()
      local items, words = {}, {"b", "c", "a"}
      for i = 1, 400 do items[i] = {key = math.min(i, 401 - i), place = i} end
      table.sort(items, function(a, b) return a.key < b.key end)
      for i = 1, 200 do assert(items[2 * i - 1].place == i and items[2 * i].place == 401 - i) end
      table.sort(items, function() return math.random() < 0.5 end)
      table.sort(words)
      game.set("sorted", {#items, table.concat(words), (pcall(table.sort, {1, "a"}))})
    end)");
  EXPECT_EQ(session.value("sorted"), Value(Value::List{400, "abc", false})) << session.log;
}

TEST(ScriptSandbox, RandomNumbersAndTheOrderOfKeysDependOnTheSeedAlone) {
  const auto drawn = [](std::uint64_t seed) {
    return ScriptSession(R"(
      function on_start()
        math.randomseed()
        local set, seen = {pear = 4, apple = 3, [7] = 2, [-1] = 1}, {}
        for i = 5, 40 do set[{}] = i end
        for _, place in pairs(set) do seen[#seen + 1] = place; assert(place == #seen) end
        game.set("drawn", math.random(1e9))
      end)",
                         {.seed = seed})
        .value("drawn");
  };
  EXPECT_FALSE(drawn(1).is_null());
  EXPECT_EQ(drawn(1), drawn(1));
  EXPECT_NE(drawn(1), drawn(2));
}

}  // namespace
}  // namespace switchback
