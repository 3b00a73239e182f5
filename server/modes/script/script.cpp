#include "server/modes/script/script.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/load.h"
#include "common/core/text.h"
#include "common/platform/log.h"
#include "server/modes/registry.h"
#include "server/modes/script/lua_library.h"
#include "server/modes/script/script_functions.h"

namespace switchback {
namespace {

constexpr double kStartFactor = 10;
constexpr RateLimit kPrintLimit{100, 1000};  // lines
constexpr std::size_t kMaxPrintSize = 1000;

Script& script_of(lua_State* lua) {
  return *static_cast<Script*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

// Of "/name and the rest".
std::string_view command_name(std::string_view line) {
  return line.starts_with('/') ? line.substr(1, line.find(' ') - 1) : "";
}

}  // namespace

Script::Script(std::shared_ptr<ScriptFiles> files, const MatchSettings& settings, Printing printing)
    : files_(std::move(files)), settings_(settings.script_settings), printing_(printing) {
  lua_.set_budget(kStartFactor * kScriptStepsPerTick, kStartFactor * kScriptSecondsPerTick);
  protect([&](lua_State* lua) {
    stack_ = lua;
    open_script_library(lua, settings.seed);
    add_script_functions(lua, *this);
    lua_pushglobaltable(lua);
    lua_pushlightuserdata(lua, this);
    lua_newtable(lua);  // what each file has returned
    constexpr std::array<luaL_Reg, 3> kOwn{
        {{"require", require_file}, {"print", print_to_log}, {}}};
    luaL_setfuncs(lua, kOwn.data(), 2);
    load_file(lua, files_->script_name());
    lua_call(lua, 0, 0);
    const std::string name = files_->path_of(files_->script_name()) + ": mode";
    if (push_global(lua, "mode")) declaration_ = argument_at<ScriptDeclaration>(lua, -1, name);
    if (files_->has("text.toml"))
      catalogs_ = parse_catalogs(files_->text("text.toml"), files_->path_of("text.toml"));
  });
}

void Script::load_file(lua_State* lua, const std::string& name) {
  std::string_view text = files_->text(name);
  restart_clock();
  if (text.starts_with('#')) text.remove_prefix(std::min(text.find('\n'), text.size()));
  const std::string chunk = "@" + files_->path_of(name);
  if (luaL_loadbufferx(lua, text.data(), text.size(), chunk.c_str(), "t") != LUA_OK) lua_error(lua);
}

int Script::require_file(lua_State* lua) {
  std::string name = luaL_checkstring(lua, 1);
  if (lua_getfield(lua, lua_upvalueindex(2), name.c_str()) != LUA_TNIL) return 1;
  const std::string key = name;
  if (name.find('/') == std::string::npos && !name.ends_with(".lua"))
    std::ranges::replace(name, '.', '/');
  try {
    script_of(lua).charge(10'000);
    script_of(lua).load_file(lua, name.ends_with(".lua") ? name : name + ".lua");
  } catch (const std::exception& error) {
    LuaState::raise(lua, error.what());
  }
  lua_call(lua, 0, 1);
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, lua_upvalueindex(2), key.c_str());
  return 1;
}

int Script::print_to_log(lua_State* lua) {
  Script& script = script_of(lua);
  if (!script.printed_.take(kPrintLimit, script.seconds_))
    LuaState::raise(lua,
                    fmt::format("a script may print {} lines a second", kPrintLimit.per_second));
  std::string line;
  for (int i = 1; i <= lua_gettop(lua) && line.size() < kMaxPrintSize; ++i, lua_pop(lua, 1))
    line += fmt::format("{}{:.1000}", i > 1 ? " " : "", luaL_tolstring(lua, i, nullptr));
  if (script.printing_ == Printing::kOn)
    log::info("{}{}", LuaState::position(lua), plain_text(line, kMaxPrintSize));
  return 0;
}

bool Script::push_global(lua_State* lua, const char* name) {
  lua_pushglobaltable(lua);
  lua_pushstring(lua, name);
  return lua_rawget(lua, -2) != LUA_TNIL;
}

void Script::protect(const std::function<void(lua_State*)>& body) {
  if (!lua_.is_over_budget()) note(lua_.run(body));
}

void Script::call_on_tick(Tick tick) {
  if (!lua_.is_over_budget()) note(lua_.call_on_tick(tick));
}

void Script::note(std::optional<std::string> error) {
  if (!error) return;
  std::ranges::replace(*error, '\n', ' ');  // as between the problems of a vehicle file
  errors.push_back(plain_text(*error, kMaxPrintSize));
}

bool Script::defines(const char* name) {
  bool found = false;
  protect([&](lua_State* lua) { found = push_global(lua, name); });
  return found;
}

void Script::join_game(const ModeContext& context, const Mode& mode) {
  game_.emplace(context, mode, declaration_.rounds);
  lua_.set_budget(kStartFactor * kScriptStepsPerTick, kStartFactor * kScriptSecondsPerTick);
}

ScriptGame& Script::game() {
  if (!game_) throw InputError("the game has not started yet; call this in on_start or later");
  return *game_;
}

bool Script::begin_tick() {
  const World& world = game_->context.world;
  const bool overran = lua_.is_over_budget();
  const auto vehicles = static_cast<double>(world.state().vehicles.size());
  lua_.set_budget(kScriptStepsPerTick + kScriptStepsPerVehicle * vehicles, kScriptSecondsPerTick);
  seconds_ += world.tick_seconds();
  game_->begin_tick();
  return overran;
}

std::uint32_t Script::add_timer(double delay, std::optional<double> period, LuaFunction function) {
  if (timers_.size() == kMaxScriptCallbacks)
    throw InputError(fmt::format("a script has at most {} timers", kMaxScriptCallbacks));
  constexpr double kShortest = 1e-6;  // s, so that none comes due in the tick that set it
  if (period) period = std::max(*period, kShortest);
  timers_.emplace(seconds_ + std::max(delay, kShortest),
                  ScriptTimer{++last_timer_, period, function});
  return last_timer_;
}

void Script::cancel_timer(std::uint32_t timer) {
  charge(static_cast<double>(timers_.size()));
  const auto found =
      std::ranges::find(timers_, timer, [](const auto& each) { return each.second.id; });
  if (found == timers_.end()) return;
  found->second.function.release(stack_);
  timers_.erase(found);
}

void Script::run_timers() {
  constexpr double kRounding = 1e-7;  // s
  while (!timers_.empty() && timers_.begin()->first < seconds_ + kRounding &&
         !lua_.is_over_budget()) {
    const double due = timers_.begin()->first;
    const ScriptTimer timer = timers_.extract(timers_.begin()).mapped();
    if (timer.period)
      timers_.emplace(std::max(due + *timer.period, seconds_ + 2 * kRounding), timer);
    protect([&](lua_State* lua) {
      timer.function.push(lua);
      if (!timer.period) timer.function.release(lua);
      lua_call(lua, 0, 0);
    });
  }
}

void Script::add_command(const std::string& name, LuaFunction function) {
  if (name.empty() || name.find_first_of(" /") != std::string::npos)
    throw InputError("a command's name is one word, without the slash");
  if (commands_.size() == kMaxScriptCallbacks)
    throw InputError(fmt::format("a script has at most {} commands", kMaxScriptCallbacks));
  std::exchange(commands_[name], function).release(stack_);
}

bool Script::is_command(std::string_view line) const {
  return commands_.contains(command_name(line));
}

void Script::run_command(PlayerId player, std::string_view line) {
  const std::string_view name = command_name(line);
  const std::string rest(trimmed(line.substr(1 + name.size())));
  protect([&](lua_State* lua) {
    commands_.find(name)->second.push(lua);
    lua_call(lua, push_to_lua(lua, std::tie(player, rest)), 0);
  });
}

Value Script::setting(const std::string& name, const Value& fallback) {
  const auto given = settings_.find(name);
  if (given == settings_.end()) return fallback;
  read_settings_.insert(name);
  const std::string& text = given->second;
  const auto refusal = [&](std::string_view wanted) {
    return InputError(fmt::format("{} must be {}, and is {}", name, wanted, in_quotes(text)));
  };
  try {
    if (fallback.get_if<double>() != nullptr) return parse_number(text, -HUGE_VAL, HUGE_VAL);
  } catch (const InputError&) {
    throw refusal("a number");
  }
  if (fallback.get_if<bool>() == nullptr) return text;
  if (text != "true" && text != "false") throw refusal("true or false");
  return text == "true";
}

std::vector<std::string> Script::unused_settings() const {
  std::vector<std::string> names;
  for (const auto& [name, text] : settings_) {
    if (!read_settings_.contains(name)) names.push_back(name);
  }
  return names;
}

std::vector<std::string> Script::misspelled_hooks() {
  std::vector<std::string_view> hooks;
  for (const ScriptFunction& function : script_functions()) {
    if (function.call == nullptr) hooks.push_back(function.name);
  }
  std::vector<std::string> warnings;
  protect([&](lua_State* lua) {
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
      const std::string_view name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
      if (!name.starts_with("on_") || !lua_isfunction(lua, -1) ||
          std::ranges::count(hooks, name) > 0)
        continue;
      charge(10'000);
      if (const auto meant = closest_name(name, hooks))
        warnings.push_back(
            fmt::format("the script defines {}; did you mean {}?", in_quotes(name), *meant));
    }
  });
  return warnings;
}

ModelId Script::model(const std::string& name) {
  Authority& authority = game().context.authority;
  const bool is_path = name.find_first_of("./\\") != std::string::npos;
  if (const auto offered = is_path ? std::nullopt : authority.level_model(name)) return *offered;
  if (models_.contains(name)) return models_.at(name);
  charge(kScriptStepsPerTick / 10);
  if (!is_path && vehicle_path(name)) {
    const std::vector<std::string> shipped = shipped_vehicles();
    throw InputError(fmt::format(
        "{} is no shipped vehicle, and a file's name ends in .toml; {}", in_quotes(name),
        suggest_choice(name, std::vector<std::string_view>(shipped.begin(), shipped.end()))));
  }
  const ModelId added = authority.model_of(is_path ? files_->vehicle(name) : load_vehicle(name));
  restart_clock();
  return models_[name] = added;
}

void Script::call_once(LuaFunction function) {
  function.push(stack_);
  function.release(stack_);
  lua_call(stack_, 0, 0);
}

}  // namespace switchback
