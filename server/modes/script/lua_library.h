// The part of Lua's standard library that a script gets. It has no files, processes, bytecode,
// debugging or coroutines, its slow functions are charged for, and nothing in it varies from run to
// run.
#pragma once

#include <cstdint>

#include "server/modes/script/lua_state.h"

namespace switchback {

inline constexpr double kMaxPatternSteps = 3e6;  // bytes that one search compares

void open_script_library(lua_State* lua, std::uint64_t seed);

}  // namespace switchback
