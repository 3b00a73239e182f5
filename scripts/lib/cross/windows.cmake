# The toolchain for Windows on x86-64. scripts/lib/cross/install-windows builds its libraries.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/wine)

# Windows 10. GCC does not align its stack for AVX there. With errno, `sqrt` is MinGW's own, which
# misrounds.
set(CMAKE_C_FLAGS_INIT
    "-D_WIN32_WINNT=0x0A00 -Wa,-muse-unaligned-vector-move -ffp-contract=off -fno-math-errno")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wa,-mbig-obj")
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -static)
set(PKG_CONFIG_ARGN --static)

set(target windows)
include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(wxWidgets_CONFIG_EXECUTABLE ${SWITCHBACK_LIBRARIES}/bin/wx-config CACHE FILEPATH "")
