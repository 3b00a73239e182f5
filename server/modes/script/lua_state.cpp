// Debian's C++ build of Lua raises errors as exceptions, so destructors run as one passes.
#include "server/modes/script/lua_state.h"

#include <fmt/core.h>

#include <cstdlib>
#include <new>

#include "common/platform/process.h"
#include "server/modes/script/lua_api.h"

namespace switchback {
namespace {

// Instructions between two looks at the clock. One can take as long as the longest string.
constexpr int kLongestHookPeriod = 500;
constexpr std::size_t kBytesPerHookPeriod = std::size_t{4} << 20;
constexpr double kBytesPerStep = 16;
constexpr double kRefusalSteps = 100'000;  // since Lua then collects all its garbage

struct alignas(std::max_align_t) BlockHeader {
  std::uint64_t serial_number;
};

// Adds the position to an error that was raised without one.
int locate_error(lua_State* lua) {
  const std::string message = lua_isstring(lua, 1) != 0
                                  ? lua_tostring(lua, 1)
                                  : fmt::format("error with a {}", luaL_typename(lua, 1));
  const std::string position = LuaState::position(lua);
  const bool has_position =
      message.find(".lua:") != std::string::npos || message.starts_with(position);
  lua_pushstring(lua, (has_position ? message : position + message).c_str());
  return 1;
}

int run_body(lua_State* lua) {
  const auto& body = *static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(lua, 1));
  lua_pop(lua, 1);
  try {
    body(lua);
  } catch (const std::exception& error) {
    LuaState::raise(lua, error.what());
  }
  return 0;
}

}  // namespace

LuaState::LuaState() : hook_period_(kLongestHookPeriod) {
  lua_ = lua_newstate(allocate, this);
  if (lua_ == nullptr) throw std::bad_alloc();
  // These stay at the bottom of the stack, for `call_on_tick`.
  lua_pushcfunction(lua_, locate_error);
  lua_pushglobaltable(lua_);
  lua_pushliteral(lua_, "on_tick");
}

LuaState::~LuaState() { lua_close(lua_); }

LuaState& LuaState::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<LuaState*>(self);
}

std::uint64_t LuaState::serial_number(const void* object) {
  return (static_cast<const BlockHeader*>(object) - 1)->serial_number;
}

std::string LuaState::position(lua_State* lua) {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline > 0) return fmt::format("{}:{}: ", frame.source + 1, frame.currentline);
  }
  return "";
}

std::string LuaState::definition(lua_State* lua, int index) {
  if (!lua_isfunction(lua, index) || lua_iscfunction(lua, index) != 0) return "";
  lua_Debug function{};
  lua_pushvalue(lua, index);
  lua_getinfo(lua, ">S", &function);
  return fmt::format("{}:{}: ", function.source + 1, function.linedefined);
}

void LuaState::raise(lua_State* lua, const std::string& message) {
  lua_pushstring(lua, (position(lua) + message).c_str());
  lua_error(lua);
  std::abort();  // lua_error never returns
}

void LuaState::set_budget(double steps, double cpu_seconds) {
  if (is_over_budget()) lua_sethook(lua_, on_count, LUA_MASKCOUNT, hook_period_);
  steps_left_ = steps;
  steps_since_clock_ = 0;
  cpu_seconds_ = cpu_seconds;
  deadline_.reset();
}

void LuaState::spend(double steps) {
  steps_left_ -= steps;
  steps_since_clock_ += steps;
  if (steps_since_clock_ >= hook_period_) {
    steps_since_clock_ = 0;
    const double now = thread_cpu_seconds();
    if (!deadline_) deadline_ = now + cpu_seconds_;
    if (now > *deadline_) steps_left_ = -1;
  }
  // Every instruction now raises the error again, so that `pcall` cannot keep a loop going.
  if (is_over_budget()) lua_sethook(lua_, on_count, LUA_MASKCOUNT, 1);
}

void LuaState::charge(double steps) {
  spend(steps);
  if (is_over_budget())
    raise(lua_, "the script ran too long for one tick, as in an endless loop, and was interrupted");
}

void LuaState::on_count(lua_State* lua, lua_Debug* /*where*/) {
  LuaState& state = of(lua);
  state.charge(state.hook_period_);
  if (state.memory_ > kMaxScriptMemory / 8) state.memory_error_position_ = position(lua);
}

void* LuaState::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  LuaState& state = *static_cast<LuaState*>(self);
  const bool is_string = block == nullptr && old_size == LUA_TSTRING;  // then it is the type
  if (block == nullptr) old_size = 0;
  BlockHeader* header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
  if (size == 0) {
    state.memory_ -= old_size;
    std::free(header);
    return nullptr;
  }
  const bool fits = size <= (is_string ? kMaxScriptString : kMaxScriptMemory / 4) &&
                    state.memory_ - old_size + size <= kMaxScriptMemory;
  if (state.lua_ != nullptr)
    state.spend(fits ? static_cast<double>(size) / kBytesPerStep : kRefusalSteps);
  if (!fits) {
    // Only a stack that is being moved cannot be read, and a new block is never a stack's.
    if (block == nullptr) state.memory_error_position_ = position(state.lua_);
    return nullptr;
  }
  if (is_string && size * static_cast<std::size_t>(state.hook_period_) > kBytesPerHookPeriod) {
    state.hook_period_ = static_cast<int>(kBytesPerHookPeriod / size);
    if (!state.is_over_budget())
      lua_sethook(state.lua_, on_count, LUA_MASKCOUNT, state.hook_period_);
  }
  header = static_cast<BlockHeader*>(std::realloc(header, sizeof(BlockHeader) + size));
  if (header == nullptr) return nullptr;
  state.memory_ += size - old_size;
  header->serial_number = ++state.allocations_;
  return header + 1;
}

std::optional<std::string> LuaState::run(const std::function<void(lua_State*)>& body) {
  const int top = lua_gettop(lua_);
  lua_pushcfunction(lua_, locate_error);
  lua_pushcfunction(lua_, run_body);
  lua_pushlightuserdata(lua_, const_cast<void*>(static_cast<const void*>(&body)));
  return end_call(lua_pcall(lua_, 1, 0, top + 1), top);
}

std::optional<std::string> LuaState::call_on_tick(std::int64_t tick) {
  lua_pushvalue(lua_, 3);
  if (lua_rawget(lua_, 2) == LUA_TNIL) return end_call(LUA_OK, 3);
  lua_pushinteger(lua_, tick);
  const int status = lua_pcall(lua_, 1, 0, 1);
  return status == LUA_OK ? std::nullopt : end_call(status, 3);
}

std::optional<std::string> LuaState::end_call(int status, int top) {
  std::optional<std::string> error;
  if (status == LUA_ERRMEM) {
    spend(steps_left_ + 1);  // it has collected all its garbage in vain, and would again
    error =
        fmt::format("{}the script needs too much memory; it has {} MiB, and {} MiB for one string",
                    memory_error_position_, kMaxScriptMemory >> 20, kMaxScriptString >> 20);
  } else if (status != LUA_OK) {
    error = lua_type(lua_, -1) == LUA_TSTRING ? lua_tostring(lua_, -1) : "unknown error";
  }
  lua_settop(lua_, top);
  return error;
}

}  // namespace switchback
