// Moves values between Lua's stack and C++, and names their types for the language server.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "server/modes/script/checked_value.h"
#include "server/modes/script/lua_api.h"
#include "server/modes/script/lua_state.h"

namespace switchback {

// In Lua, a vehicle or a player is an object that holds its id. There is one object for each id, so
// that they compare equal and can be a table's keys.
enum class PlayerId : std::uint32_t {};
inline constexpr const char* kVehicleClass = "Vehicle";
inline constexpr const char* kPlayerClass = "Player";

// A Lua function that is kept in the registry, until `release`.
struct LuaFunction {
  int reference = LUA_NOREF;

  void push(lua_State* lua) const { lua_rawgeti(lua, LUA_REGISTRYINDEX, reference); }
  void release(lua_State* lua) const { luaL_unref(lua, LUA_REGISTRYINDEX, reference); }
};

// Leaves the table of its methods on the stack.
void add_lua_class(lua_State* lua, const char* name);
void push_handle(lua_State* lua, const char* class_name, std::uint32_t id);
// These two throw InputError, which starts with `name`.
std::uint32_t handle_at(lua_State* lua, int index, const char* class_name, const std::string& name);
// A vehicle or a player becomes its id, and an empty table a list.
Value value_at(lua_State* lua, int index, const std::string& name);
void push_value(lua_State* lua, const Value& value);

template <class T>
constexpr bool kIsOptional = requires(T value) { value.has_value(); };
template <class T>
constexpr bool kIsTuple = requires { std::tuple_size<T>::value; };
template <class T>
constexpr const char* kLuaClass = std::is_same_v<T, VehicleId>  ? kVehicleClass
                                  : std::is_same_v<T, PlayerId> ? kPlayerClass
                                                                : nullptr;
template <class T>
concept LuaHandle = std::is_same_v<T, VehicleId> || std::is_same_v<T, PlayerId>;

template <class T>
T argument_at(lua_State* lua, int index, const std::string& name) {
  if constexpr (kIsOptional<T>) {
    if (lua_isnoneornil(lua, index)) return std::nullopt;
    return argument_at<typename T::value_type>(lua, index, name);
  } else if constexpr (LuaHandle<T>) {
    return T{handle_at(lua, index, kLuaClass<T>, name)};
  } else if constexpr (std::is_same_v<T, LuaFunction>) {
    if (!lua_isfunction(lua, index)) refuse_value(name, "must be a function");
    lua_pushvalue(lua, index);
    return {luaL_ref(lua, LUA_REGISTRYINDEX)};
  } else {
    return checked<T>(value_at(lua, index, name), name, within(1e12).at_most(4096));
  }
}

// Returns how many values it pushed: one, but for a tuple. An id of 0 is nil.
template <class T>
int push_to_lua(lua_State* lua, const T& value) {
  if constexpr (kIsOptional<T>) {
    if (value) return push_to_lua(lua, *value);
    lua_pushnil(lua);
  } else if constexpr (kIsTuple<T>) {
    std::apply([&](const auto&... each) { (push_to_lua(lua, each), ...); }, value);
    return std::tuple_size_v<T>;
  } else if constexpr (LuaHandle<T>) {
    push_handle(lua, kLuaClass<T>, static_cast<std::uint32_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    lua_pushnumber(lua, value);
  } else if constexpr (requires { requires LuaHandle<typename T::value_type>; }) {
    lua_createtable(lua, static_cast<int>(value.size()), 0);
    for (lua_Integer place = 0; const auto id : value) {
      push_to_lua(lua, id);
      lua_rawseti(lua, -2, ++place);
    }
  } else {
    push_value(lua, to_value(value, Defaults::kKeep));
  }
  return 1;
}

// As an annotation of the Lua language server has it.
template <class T>
std::string lua_type_name() {
  if constexpr (std::is_void_v<T>) {
    return "";
  } else if constexpr (kIsOptional<T>) {
    const std::string held = lua_type_name<typename T::value_type>();
    // Of several results, it is the first that tells whether there are any.
    const std::size_t end = kIsTuple<typename T::value_type> ? held.find(',') : held.size();
    return held.substr(0, end) + "?" + held.substr(end);
  } else if constexpr (kIsTuple<T>) {
    const auto join = []<class... Each>(const Each&... /*each*/) {
      return fmt::format("{}", fmt::join(std::vector{lua_type_name<Each>()...}, ", "));
    };
    return std::apply(join, T{});
  } else if constexpr (LuaHandle<T>) {
    return kLuaClass<T>;
  } else if constexpr (std::is_same_v<T, LuaFunction>) {
    return "function";
  } else if constexpr (std::is_same_v<T, Value>) {
    return "any";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_same_v<T, bool> ? "boolean" : std::is_integral_v<T> ? "integer" : "number";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else if constexpr (std::is_same_v<T, Vec3> || std::is_base_of_v<Vec2, T>) {
    return "Point";
  } else if constexpr (std::is_same_v<T, hud::Text>) {
    return "Text";
  } else if constexpr (requires { enum_names(T{}); }) {
    return fmt::format("(\"{}\")", fmt::join(enum_names(T{}), "\"|\""));
  } else if constexpr (requires(T list) { list.begin(); }) {
    return lua_type_name<typename T::value_type>() + "[]";
  } else {
    std::vector<std::string> members;
    const auto add = [&]<class Member>(const Field<Member>& each) {
      std::string type = lua_type_name<Member>();
      if (type.ends_with('?')) type.pop_back();
      members.push_back(fmt::format("{}{}: {}", each.name, each.rule.is_required ? "" : "?", type));
    };
    auto visit = [&](const auto&... fields) { (add(fields), ...); };
    T().serialize(visit);
    return fmt::format("{{{}}}", fmt::join(members, ", "));
  }
}

}  // namespace switchback
