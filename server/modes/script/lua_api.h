// Lua, compiled as C++. Its own lua.hpp gives every name C linkage, which that build has on Debian
// 12 and lacks on Debian 13.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
