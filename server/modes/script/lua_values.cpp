#include "server/modes/script/lua_values.h"

#include <cmath>

#include "common/core/text.h"
#include "proto/values/value_coding.h"

namespace switchback {
namespace {

constexpr double kStepsPerValue = 10;

Value converted(lua_State* lua, int index, const std::string& name, int depth);

// Bytes that are no UTF-8, as where a name was cut short, are spelled out, and so are control
// characters but for tabs and line ends.
std::string text_at(lua_State* lua, int index) {
  std::string_view bytes(lua_tostring(lua, index), lua_rawlen(lua, index));
  LuaState::of(lua).charge(static_cast<double>(bytes.size()) / 4);
  std::string text;
  for (std::size_t end = 0; (end = bytes.find_first_of("\t\n\r")) != std::string_view::npos;
       bytes.remove_prefix(end + 1)) {
    text += printable(bytes.substr(0, end)) + bytes[end];
  }
  return text + printable(bytes);
}

Value converted_table(lua_State* lua, int index, const std::string& name, int depth) {
  if (depth + 1 >= kMaxValueDepth) refuse_value(name, "is nested too deep, or contains itself");
  luaL_checkstack(lua, 4, nullptr);
  Value::Table members;
  std::size_t others = 0;
  for (lua_pushnil(lua); lua_next(lua, index) != 0; lua_pop(lua, 1)) {
    LuaState::of(lua).charge(1);
    if (lua_type(lua, -2) == LUA_TSTRING) {
      members.emplace(text_at(lua, -2), converted(lua, lua_gettop(lua), name, depth + 1));
    } else {
      ++others;
    }
  }
  if (others == 0 && !members.empty()) return members;
  Value::List list;
  for (lua_Integer i = 1; lua_rawgeti(lua, index, i) != LUA_TNIL; ++i, lua_pop(lua, 1))
    list.push_back(converted(lua, lua_gettop(lua), name, depth + 1));
  lua_pop(lua, 1);
  if (list.size() != others || !members.empty())
    refuse_value(name, "must be a list with no gaps, or have only text as keys");
  return list;
}

Value converted(lua_State* lua, int index, const std::string& name, int depth) {
  LuaState::of(lua).charge(kStepsPerValue);
  switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0;
    case LUA_TNUMBER:
      if (!std::isfinite(lua_tonumber(lua, index))) refuse_value(name, "is not a finite number");
      return lua_tonumber(lua, index);
    case LUA_TSTRING:
      return text_at(lua, index);
    case LUA_TUSERDATA:
      return *static_cast<const std::uint32_t*>(lua_touserdata(lua, index));
    case LUA_TTABLE:
      return converted_table(lua, index, name, depth);
    case LUA_TFUNCTION:
      refuse_value(name, "cannot be a function");
    default:
      return {};
  }
}

int describe_handle(lua_State* lua) {
  luaL_getmetafield(lua, 1, "__name");
  lua_pushfstring(lua, "%s %I", lua_tostring(lua, -1),
                  lua_Integer{*static_cast<const std::uint32_t*>(lua_touserdata(lua, 1))});
  return 1;
}

}  // namespace

void add_lua_class(lua_State* lua, const char* name) {
  luaL_newmetatable(lua, name);
  lua_pushcfunction(lua, describe_handle);
  lua_setfield(lua, -2, "__tostring");
  lua_pushstring(lua, name);
  lua_setfield(lua, -2, "__metatable");  // so that a script cannot reach this table
  // Its objects by id, for as long as the script holds them.
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -2, "objects");
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -3, "__index");
  lua_remove(lua, -2);
}

void push_handle(lua_State* lua, const char* class_name, std::uint32_t id) {
  if (id == 0) return lua_pushnil(lua);
  luaL_getmetatable(lua, class_name);
  lua_getfield(lua, -1, "objects");
  if (lua_rawgeti(lua, -1, id) == LUA_TNIL) {
    lua_pop(lua, 1);
    *static_cast<std::uint32_t*>(lua_newuserdatauv(lua, sizeof id, 0)) = id;
    luaL_setmetatable(lua, class_name);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, id);
  }
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}

std::uint32_t handle_at(lua_State* lua, int index, const char* class_name,
                        const std::string& name) {
  const void* object = luaL_testudata(lua, index, class_name);
  if (object != nullptr) return *static_cast<const std::uint32_t*>(object);
  refuse_value(name, fmt::format("must be a {}{}", class_name,
                                 name == "self" ? "; call a method with a colon" : ""));
}

Value value_at(lua_State* lua, int index, const std::string& name) {
  return converted(lua, lua_absindex(lua, index), name, 0);
}

void push_value(lua_State* lua, const Value& value) {
  luaL_checkstack(lua, 4, nullptr);
  if (const auto* flag = value.get_if<bool>()) return lua_pushboolean(lua, static_cast<int>(*flag));
  if (const auto* number = value.get_if<double>()) {
    const bool is_whole = *number == std::floor(*number) && std::abs(*number) <= 0x1p53;
    return is_whole ? lua_pushinteger(lua, static_cast<lua_Integer>(*number))
                    : lua_pushnumber(lua, *number);
  }
  if (const auto* vector = value.get_if<Vec3>())
    return push_value(lua, Value::List{vector->x, vector->y, vector->z});
  if (const auto* text = value.get_if<std::string>()) {
    lua_pushlstring(lua, text->data(), text->size());
  } else if (const auto* list = value.get_if<Value::List>()) {
    lua_createtable(lua, static_cast<int>(list->size()), 0);
    for (lua_Integer place = 0; const Value& item : *list) {
      push_value(lua, item);
      lua_rawseti(lua, -2, ++place);
    }
  } else if (const auto* table = value.get_if<Value::Table>()) {
    lua_createtable(lua, 0, static_cast<int>(table->size()));
    for (const auto& [key, member] : *table) {
      push_value(lua, member);
      lua_setfield(lua, -2, key.c_str());
    }
  } else {
    lua_pushnil(lua);
  }
}

}  // namespace switchback
