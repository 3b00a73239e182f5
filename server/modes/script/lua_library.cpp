#include "server/modes/script/lua_library.h"

#include <algorithm>
#include <list>
#include <string_view>
#include <tuple>
#include <vector>

#include "server/modes/script/lua_api.h"
#include "server/modes/script/pattern_cost.h"

namespace switchback {
namespace {

constexpr double kBytesPerTextStep = 8;

double text_size(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING ? static_cast<double>(lua_rawlen(lua, index)) : 0;
}

double text_steps(lua_State* lua) {
  double size = 0;
  for (int i = 1; i <= lua_gettop(lua); ++i) size += text_size(lua, i);
  return size / kBytesPerTextStep;
}

enum class Search { kFirst, kReplace, kIterate };

template <Search Kind>
double pattern_steps(lua_State* lua) {
  const auto string_at = [&](int index) {
    std::size_t size = 0;
    const char* bytes = luaL_checklstring(lua, index, &size);
    return std::string_view(bytes, size);
  };
  PatternSearch search{string_at(1), string_at(2), 0, Kind != Search::kIterate,
                       Kind != Search::kFirst};
  const lua_Integer start = Kind == Search::kReplace ? 1 : luaL_optinteger(lua, 3, 1);
  search.start = static_cast<std::size_t>(
      std::max<lua_Integer>(start < 0 ? std::ssize(search.text) + start : start - 1, 0));
  const double replacing =
      Kind == Search::kReplace ? text_size(lua, 1) * text_size(lua, 3) / 64 : 0;
  LuaState::of(lua).charge(replacing + 8 * text_size(lua, 2));
  const double steps = matching_steps(search, kMaxPatternSteps);
  if (steps > kMaxPatternSteps) {
    LuaState::of(lua).charge(kMaxPatternSteps / kBytesPerTextStep);
    LuaState::raise(lua,
                    "this pattern takes too long on this text, since it can match in so many ways");
  }
  return steps / kBytesPerTextStep;
}

double find_steps(lua_State* lua) {
  const bool is_plain = lua_toboolean(lua, 4) != 0;
  return is_plain ? text_size(lua, 1) * (1 + text_size(lua, 2) / 64) / 64
                  : pattern_steps<Search::kFirst>(lua);
}

double repeat_steps(lua_State* lua) {
  return std::max(lua_tonumber(lua, 2), 0.0) * (1 + text_size(lua, 1) + text_size(lua, 3)) /
         kBytesPerTextStep;
}

// A length from `__len` could be another by the time that the function asks for it.
double list_size(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL)
    LuaState::raise(lua, "the table functions do not take a table with __len");
  return static_cast<double>(lua_rawlen(lua, 1));
}

template <int ArgumentsWithPosition>
double shift_steps(lua_State* lua) {
  const double size = list_size(lua);
  return lua_gettop(lua) < ArgumentsWithPosition ? 0 : std::max(size - lua_tonumber(lua, 2), 0.0);
}

// Of a function whose arguments `First` and `First` + 1 are a range of its list.
template <int First>
double range_steps(lua_State* lua) {
  return std::max(luaL_optnumber(lua, First + 1, list_size(lua)) - luaL_optnumber(lua, First, 1),
                  0.0);
}

// Lua's own takes some of its pivots from the clock. A list's merge sort stays in bounds whatever
// the comparison answers.
int sort_stably(lua_State* lua) {
  LuaState::of(lua).charge(4 * list_size(lua));
  lua_settop(lua, 2);
  std::list<lua_Integer> order(lua_rawlen(lua, 1));
  lua_createtable(lua, static_cast<int>(order.size()), 0);  // the items as they were
  for (lua_Integer place = 0; lua_Integer & index : order) {
    lua_geti(lua, 1, index = ++place);
    lua_rawseti(lua, 3, index);
  }
  order.sort([&](lua_Integer a, lua_Integer b) {
    lua_settop(lua, 3);
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    LuaState::of(lua).charge(2 + text_steps(lua));
    if (lua_isnil(lua, 2)) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  });
  for (lua_Integer place = 0; const lua_Integer index : order) {
    lua_rawgeti(lua, 3, index);
    lua_seti(lua, 1, ++place);
  }
  return 0;
}

// The interpreter's hook does not run in a finalizer, so an endless one could not be stopped.
double refuse_finalizer(lua_State* lua) {
  if (!lua_istable(lua, 2)) return 0;
  lua_pushliteral(lua, "__gc");
  if (lua_rawget(lua, 2) != LUA_TNIL) LuaState::raise(lua, "a script may not use __gc");
  lua_pop(lua, 1);
  return 0;
}

template <double (*Steps)(lua_State*)>
int charged(lua_State* lua) {
  LuaState::of(lua).charge(Steps(lua));
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// Replaces functions of the table at the top of the stack, each with a closure over itself.
void wrap(lua_State* lua, lua_CFunction wrapper, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
  }
}

// Lua's own calls the handler where the error arose, which may be in the hook, where no hook runs.
int call_with_handler(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 1);
  lua_copy(lua, 2, 1);
  lua_replace(lua, 2);
  const bool passed = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0) == LUA_OK;
  if (!passed) {
    lua_call(lua, 1, 1);
  } else {
    lua_remove(lua, 1);
  }
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, static_cast<int>(passed));
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

// Its upvalues are the table, its keys in order, and how many of those it has passed.
int next_in_order(lua_State* lua) {
  lua_Integer passed = lua_tointeger(lua, lua_upvalueindex(3));
  while (lua_rawgeti(lua, lua_upvalueindex(2), ++passed) != LUA_TNIL) {
    lua_pushinteger(lua, passed);
    lua_replace(lua, lua_upvalueindex(3));
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 1;
}

// Of the key at the top of the stack. A vehicle or a player starts with its id.
std::tuple<int, double, std::string_view> key_order(lua_State* lua) {
  const int type = lua_type(lua, -1);
  if (type == LUA_TSTRING) return {type, 0, {lua_tostring(lua, -1), lua_rawlen(lua, -1)}};
  double number = type == LUA_TBOOLEAN ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
  if (type == LUA_TUSERDATA) number = *static_cast<const std::uint32_t*>(lua_touserdata(lua, -1));
  if (type == LUA_TTABLE || (type == LUA_TFUNCTION && lua_iscfunction(lua, -1) == 0))
    number = static_cast<double>(LuaState::serial_number(lua_topointer(lua, -1)));
  return {type, number, {}};
}

// Lua's own order depends on addresses, and so differs in each run.
int pairs_in_order(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL)
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  lua_settop(lua, 1);
  lua_newtable(lua);
  std::vector<std::pair<decltype(key_order(lua)), lua_Integer>> keys;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    LuaState::of(lua).charge(8);
    lua_copy(lua, -2, -1);
    keys.emplace_back(key_order(lua), std::ssize(keys) + 1);
    lua_rawseti(lua, 2, keys.back().second);
  }
  std::ranges::sort(keys);
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (lua_Integer place = 0; const auto& [order, index] : keys) {
    lua_rawgeti(lua, 2, index);
    lua_rawseti(lua, 3, ++place);
  }
  lua_remove(lua, 2);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  return 1;
}

// With no argument, Lua's own would take the time of day.
int seed_if_given(lua_State* lua) {
  if (lua_gettop(lua) == 0) return 0;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, lua_gettop(lua) - 1, 0);
  return 0;
}

void remove_fields(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

}  // namespace

void open_script_library(lua_State* lua, std::uint64_t seed) {
  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  remove_fields(lua, {"collectgarbage", "dofile", "load", "loadfile", "warn"});
  wrap(lua, charged<refuse_finalizer>, {"setmetatable"});
  wrap(lua, charged<text_steps>, {"tonumber"});
  wrap(lua, call_with_handler, {"xpcall"});
  wrap(lua, pairs_in_order, {"pairs"});

  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  remove_fields(lua, {"dump"});
  wrap(lua, charged<text_steps>, {"format", "pack", "packsize", "unpack"});
  wrap(lua, charged<pattern_steps<Search::kFirst>>, {"match"});
  wrap(lua, charged<pattern_steps<Search::kReplace>>, {"gsub"});
  wrap(lua, charged<pattern_steps<Search::kIterate>>, {"gmatch"});
  wrap(lua, charged<find_steps>, {"find"});
  wrap(lua, charged<repeat_steps>, {"rep"});

  luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, 1);
  wrap(lua, charged<text_steps>, {"codepoint", "len", "offset"});

  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  wrap(lua, charged<shift_steps<3>>, {"insert"});
  wrap(lua, charged<shift_steps<2>>, {"remove"});
  wrap(lua, charged<range_steps<2>>, {"move", "unpack"});
  wrap(lua, charged<range_steps<3>>, {"concat"});
  wrap(lua, sort_stably, {"sort"});

  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  wrap(lua, seed_if_given, {"randomseed"});
  lua_getfield(lua, -1, "randomseed");
  lua_pushinteger(lua, static_cast<lua_Integer>(seed));
  lua_call(lua, 1, 0);
  lua_settop(lua, 0);
}

}  // namespace switchback
