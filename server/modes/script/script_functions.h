// The one list of what a script can call and define. The binding, the type stubs and the reference
// all come from it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/modes/script/lua_state.h"

namespace switchback {

class Script;

struct ScriptFunction {
  struct Parameter {
    std::string name;
    std::string type;
  };

  std::string_view section;  // of the reference
  std::string_view name;     // as "game.say", "Vehicle:push" or "on_tick"
  std::string_view help;
  std::vector<Parameter> parameters;  // a method's first is "self"
  std::string result;
  bool acts = false;  // it changes the game, which an answer may not
  double steps = 0;   // that it is charged
  // Returns how many results it pushed. It is null for a function that the script defines.
  int (*call)(lua_State*, Script&, const ScriptFunction&) = nullptr;
};

// A table that a script writes: `mode`, or a widget of the HUD.
struct ScriptTable {
  std::string_view name;
  std::string_view help;
  std::string type;
};

std::span<const ScriptFunction> script_functions();
std::vector<ScriptTable> script_tables();

// Makes the global `game`, and the classes of vehicles and players.
void add_script_functions(lua_State* lua, Script& script);
// A file of annotations for the Lua language server.
std::string script_stubs();

}  // namespace switchback
