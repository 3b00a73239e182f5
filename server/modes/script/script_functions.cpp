#include "server/modes/script/script_functions.h"

#include "server/modes/script/function_list.h"

namespace switchback {
namespace {

void list_hooks(FunctionList& list) {
  using Other = std::optional<VehicleId>;
  using Answer = std::optional<bool>;
  list.section("What a script hears");
  list.hook<void>("on_start", "", "The mode starts, or starts again after it was saved.");
  list.hook<void, PlayerId>("on_join", "player",
                            "A player joins or comes back, or is already there at the start. Its "
                            "vehicle comes a moment later.");
  list.hook<void, PlayerId>("on_leave", "player", "A player has left for good.");
  list.hook<void, PlayerId, std::string>("on_chat", "player text",
                                         "A player says something that is no command.");
  list.hook<void, PlayerId, Value>("on_message", "player value",
                                   "A bot or a client of your own sends a value.");
  list.hook<void, VehicleId, int>("on_button", "vehicle number",
                                  "A driver presses one of the mode's buttons, 1 to 4.");
  list.hook<void, VehicleId, std::string>(
      "on_enter", "vehicle zone", "A vehicle's center enters a named zone, or is put in one.");
  list.hook<void, VehicleId, std::string>(
      "on_exit", "vehicle zone", "It leaves the zone. One that is removed there does not.");
  list.hook<void, VehicleId, VehicleId>("on_pad", "vehicle pad",
                                        "A vehicle takes a pad or a pickup.");
  list.hook<void, VehicleId, Other, double>(
      "on_collision", "vehicle other impulse_ns",
      "A chassis hits another, or the level, at 1 m/s or more. It is heard once for the pair, in "
      "either order.");
  list.hook<void, VehicleId, Other>("on_shot", "vehicle hit", "A vehicle fires its gun.");
  list.hook<void, VehicleId, VehicleId>("on_stab", "vehicle other",
                                        "A vehicle's harpoon enters another.");
  list.hook<void, VehicleId, Other>("on_wreck", "vehicle by", "A vehicle is wrecked.");
  list.hook<void, VehicleId>("on_reset", "vehicle",
                             "A driver asks for a reset, or a vehicle leaves the level. Unless you "
                             "place it, it goes to the nearest safe ground.");
  list.hook<void, VehicleId, int>(
      "on_ai", "vehicle number",
      "A driver of `--ai` takes a wheel. It cruises until it has an order.");
  list.hook<void, VehicleId, bool>("on_arrive", "vehicle arrived",
                                   "The order `go_to` ends, or fails.");
  list.hook<void, Tick>(
      "on_tick", "tick",
      "At the start and after each step, once the events above and the timers have run.");
  list.hook<void>("on_end", "", "The mode ends. The vehicles that it spawned are then removed.");

  list.section("What a script answers");
  list.hook<Answer, VehicleId, VehicleId>(
      "allows_damage", "by victim", "Whether one vehicle's hits harm another. By default they do.");
  list.hook<Answer>("allows_spin_out", "",
                    "Whether a ram can wreck an AI driver by spinning it. By default it can.");
  list.hook<Answer, VehicleId>(
      "allows_vehicle_change", "vehicle",
      "Whether a player may give it up for a new one. By default not during a round, nor if it is "
      "reserved, unless no other player is there.");
  list.hook<Answer, VehicleId>("repairs", "vehicle",
                               "Whether a reset makes it as good as new. By default it does.");
  list.hook<Answer, std::string, std::string>(
      "admits", "name kind",
      "Whether a model of vehicle can take part. By default, any with an engine or a motor can.");
  list.hook<std::optional<std::string>, int>(
      "vehicle_for_ai", "number",
      "The vehicle of a driver of `--ai`, as `game.spawn` takes it. By default it is the first "
      "that is admitted.");
}

// Its upvalues are the script and the function.
int call_script_function(lua_State* lua) {
  Script& script = *static_cast<Script*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto& function = *static_cast<ScriptFunction*>(lua_touserdata(lua, lua_upvalueindex(2)));
  script.charge(function.steps);
  try {
    if (function.acts && script.is_answering())
      throw InputError("an answer may look at the game, and may not change it");
    return function.call(lua, script, function);
  } catch (const std::exception& error) {
    LuaState::raise(lua, fmt::format("{}: {}", function.name, error.what()));
  }
}

}  // namespace

std::span<const ScriptFunction> script_functions() {
  static const std::vector<ScriptFunction> kFunctions = [] {
    FunctionList list;
    for (const auto add : {list_hooks, list_game_functions, list_value_functions,
                           list_vehicle_functions, list_order_functions}) {
      add(list);
    }
    return list.functions;
  }();
  return kFunctions;
}

std::vector<ScriptTable> script_tables() {
  std::vector<ScriptTable> tables = widget_tables();
  tables.insert(tables.begin(), {"mode", "The script's global that describes it.",
                                 lua_type_name<ScriptDeclaration>()});
  return tables;
}

void add_script_functions(lua_State* lua, Script& script) {
  lua_newtable(lua);
  add_lua_class(lua, kVehicleClass);
  add_lua_class(lua, kPlayerClass);
  for (const ScriptFunction& function : script_functions()) {
    if (function.call == nullptr) continue;
    lua_pushlightuserdata(lua, &script);
    lua_pushlightuserdata(lua, const_cast<ScriptFunction*>(&function));
    lua_pushcclosure(lua, call_script_function, 2);
    const std::string_view name = function.name;
    const int table = name.starts_with(kPlayerClass)    ? -2
                      : name.starts_with(kVehicleClass) ? -3
                                                        : -4;
    lua_setfield(lua, table, std::string(name.substr(name.find_first_of(".:") + 1)).c_str());
  }
  lua_pop(lua, 2);
  lua_setglobal(lua, "game");
}

std::string script_stubs() {
  std::string text = R"(---@meta
-- Switchback's scripting interface, from `switchback-server --lua-stubs`.

---@alias Point number[] {x, y} or {x, y, z}, in meters
---@alias Text string|number|(string|number)[] shown as it is, or a catalog's key and its arguments

game = {}
---@class Vehicle
local Vehicle = {}
---@class Player
local Player = {}

)";
  for (const ScriptTable& table : script_tables())
    text +=
        fmt::format("---{}\n---@alias switchback.{} {}\n\n", table.help, table.name, table.type);
  text += "---@type switchback.mode\nmode = {}\n";
  for (const ScriptFunction& function : script_functions()) {
    text += fmt::format("\n---{}\n", function.help);
    std::vector<std::string_view> names;
    for (const auto& [name, type] : function.parameters) {
      if (name == "self") continue;
      names.push_back(name);
      text += fmt::format("---@param {} {}\n", name, type);
    }
    if (!function.result.empty()) text += fmt::format("---@return {}\n", function.result);
    text += fmt::format("function {}({}) end\n", function.name, fmt::join(names, ", "));
  }
  return text;
}

}  // namespace switchback
