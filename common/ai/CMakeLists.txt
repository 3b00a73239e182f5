# Debian's Recast has no CMake package.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
switchback_library(ai PUBLIC switchback_sim switchback_platform
                   PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY} PkgConfig::sodium)
target_include_directories(switchback_ai SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
