# The toolchain for ARM64 Linux. scripts/lib/cross/install-arm64 fetches its libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -ffp-contract=off)

set(target arm64)
include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
set(CMAKE_SYSROOT ${SWITCHBACK_LIBRARIES})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT})
set(system_libraries ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
set(ENV{PKG_CONFIG_LIBDIR}
    $ENV{PKG_CONFIG_LIBDIR}:${system_libraries}/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(wxWidgets_CONFIG_EXECUTABLE ${system_libraries}/wx/config/gtk3-unicode-3.2 CACHE FILEPATH "")
set(wxWidgets_CONFIG_OPTIONS --prefix=${CMAKE_SYSROOT}/usr --no_rpath)
