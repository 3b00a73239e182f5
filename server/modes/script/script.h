// One run of a script: its interpreter, its callbacks, and what it has made in the game.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "server/modes/rounds.h"
#include "server/modes/script/lua_values.h"
#include "server/modes/script/script_files.h"
#include "server/modes/script/script_game.h"

namespace switchback {

// Of one tick, in the steps of `LuaState`. Loading and starting get ten times as much.
inline constexpr double kScriptStepsPerTick = 500'000;
inline constexpr double kScriptStepsPerVehicle = 2'000;
inline constexpr double kPlacingSteps = 5000;  // of a call that finds a place or a way
inline constexpr double kScriptSecondsPerTick = 0.1;
inline constexpr std::size_t kMaxScriptCallbacks = 10'000;  // timers, and chat commands

// A script's global `mode`.
struct ScriptDeclaration {
  std::string level;
  std::string vehicle;
  std::vector<std::string> vehicles;
  std::optional<std::uint16_t> max_ai;
  bool needs_course = false;
  std::optional<RoundTimes> rounds;

  void serialize(auto& ar) {
    ar(field("level", level), field("vehicle", vehicle), field("vehicles", vehicles),
       field("max_ai", max_ai), field("needs_course", needs_course), field("rounds", rounds));
  }
};

class Script {
 public:
  enum class Printing : bool { kOff, kOn };

  // Runs the top level of the file, which cannot act on a game. An error there is left in `errors`.
  Script(std::shared_ptr<ScriptFiles> files, const MatchSettings& settings,
         Printing printing = Printing::kOn);

  const std::shared_ptr<ScriptFiles>& shared_files() const { return files_; }
  const ScriptDeclaration& declaration() const { return declaration_; }
  const Value::Table& catalogs() const { return catalogs_; }
  // Each with its file and line. Whoever reports them clears them.
  std::vector<std::string> errors;

  void join_game(const ModeContext& context, const Mode& mode);
  // Throws InputError outside a game.
  ScriptGame& game();
  // Gives it a new budget. Returns whether it had spent the last.
  bool begin_tick();
  // Whether the engine is asking it a question, so that it must change nothing.
  bool is_answering() const { return is_answering_; }

  // Adds any error of `body` to `errors`. Nothing runs once the budget is spent.
  void protect(const std::function<void(lua_State*)>& body);
  bool defines(const char* name);
  // Calls the global function of that name, if there is one.
  template <class... Arguments>
  void call(const char* name, const Arguments&... arguments) {
    protect([&](lua_State* lua) {
      if (push_global(lua, name)) lua_call(lua, push_to_lua(lua, std::tie(arguments...)), 0);
    });
  }
  void call_on_tick(Tick tick);
  // The same for a question. Unless it gives nil, `take` gets the answer, and may refuse it by
  // throwing InputError.
  template <class Answer, class... Arguments>
  void ask(const char* name, const auto& take, const Arguments&... arguments) {
    const bool was_answering = std::exchange(is_answering_, true);
    protect([&](lua_State* lua) {
      if (!push_global(lua, name)) return;
      lua_pushvalue(lua, -1);
      lua_call(lua, push_to_lua(lua, std::tie(arguments...)), 1);
      try {
        if (!lua_isnil(lua, -1)) take(argument_at<Answer>(lua, -1, "its answer"));
      } catch (const InputError& error) {
        throw InputError(
            fmt::format("{}{}: {}", LuaState::definition(lua, -2), name, error.what()));
      }
    });
    is_answering_ = was_answering;
  }

  // With a period, it repeats. Both are in seconds of the game.
  std::uint32_t add_timer(double delay, std::optional<double> period, LuaFunction function);
  void cancel_timer(std::uint32_t timer);
  void run_timers();

  void add_command(const std::string& name, LuaFunction function);
  bool is_command(std::string_view line) const;
  void run_command(PlayerId player, std::string_view line);

  // What the operator gave for it, as the type of `fallback`, or else that.
  Value setting(const std::string& name, const Value& fallback);
  // Those that the operator gave and the script has not read.
  std::vector<std::string> unused_settings() const;
  // A warning for each global whose name is nearly that of a function that the server calls.
  std::vector<std::string> misspelled_hooks();

  // These are for the functions that it calls.
  void charge(double steps) { lua_.charge(steps); }
  void restart_clock() { lua_.restart_clock(); }
  // By the name of a vehicle that is offered or shipped, or of a file in the folder.
  ModelId model(const std::string& name);
  // Calls the function and lets go of it. An error passes on to the caller.
  void call_once(LuaFunction function);

 private:
  struct ScriptTimer {
    std::uint32_t id;
    std::optional<double> period;
    LuaFunction function;
  };

  static bool push_global(lua_State* lua, const char* name);
  static int require_file(lua_State* lua);
  static int print_to_log(lua_State* lua);
  void note(std::optional<std::string> error);
  void load_file(lua_State* lua, const std::string& name);

  std::shared_ptr<ScriptFiles> files_;
  std::map<std::string, std::string> settings_;
  std::set<std::string> read_settings_;
  LuaState lua_;
  lua_State* stack_ = nullptr;
  Printing printing_;
  ScriptDeclaration declaration_;
  Value::Table catalogs_;
  std::optional<ScriptGame> game_;
  bool is_answering_ = false;
  double seconds_ = 0;                         // since it started
  std::multimap<double, ScriptTimer> timers_;  // by when they are due
  std::uint32_t last_timer_ = 0;
  std::map<std::string, LuaFunction, std::less<>> commands_;
  std::map<std::string, ModelId> models_;
  TokenBucket printed_;
};

}  // namespace switchback
