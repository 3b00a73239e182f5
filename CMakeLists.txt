cmake_minimum_required(VERSION 3.25)

project(Switchback VERSION 0.1.0 LANGUAGES C CXX)

option(SWITCHBACK_PROGRAMS "Build the programs and their libraries, and not Replica's alone"
       ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_DESKTOP "Build the desktop client, which needs SDL2 and OpenGL" ON)
option(SWITCHBACK_GDAL "Let switchback-import read GeoTIFF and ESRI grids, which needs GDAL" ON)
option(SWITCHBACK_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SWITCHBACK_LINUX_TUNING "Use batched datagrams, socket filters and huge pages" ${LINUX})
option(SWITCHBACK_ASSERTIONS "Check preconditions, and abort when one fails" OFF)
option(SWITCHBACK_UNITY "Compile each folder as one unit, and not each file alone" ON)
option(SWITCHBACK_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SWITCHBACK_WERROR})
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# The same objects go into the programs and into libswitchback, which exports none of their names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base directory, every checkout shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
                                  ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD AND NOT CMAKE_CROSSCOMPILING)
  add_link_options(-fuse-ld=mold)
endif()

if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT run CONTENT "#!/bin/sh\nexec '${emulator}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

find_package(PkgConfig REQUIRED)
string(TOLOWER ${CMAKE_SYSTEM_NAME} SWITCHBACK_SYSTEM)
# Matches the sources that are for the other one.
if(WIN32)
  set(SWITCHBACK_OTHER_SYSTEM "/linux/[^/]+$")
else()
  set(SWITCHBACK_OTHER_SYSTEM "/windows/[^/]+$")
endif()

add_library(switchback_options INTERFACE)
target_include_directories(switchback_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(switchback_options INTERFACE cxx_std_20)
# Fused multiply-add rounds differently, and machines must agree on every bit of a step.
target_compile_options(switchback_options INTERFACE -ffp-contract=off -fno-math-errno)
if(SWITCHBACK_ASSERTIONS)
  target_compile_definitions(switchback_options INTERFACE SWITCHBACK_ASSERTIONS)
endif()
# A unit names its sources by absolute paths, which must not reach an object that checkouts share.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC takes each source of a unit for a header, where a member's type may not be file-local.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
# From version 13, it takes a reference for dangling if any argument of the call was a temporary.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
# Clang blames std::stable_sort's callers for a deprecation inside libstdc++ 12.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# Compiles each folder's sources as one unit, so that the compiler and clang-tidy read the headers
# once for the folder. Sources that follow the target stay alone.
function(switchback_unity_build target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    cmake_path(GET folder PARENT_PATH folder)
    # Clang's analyzer looks inside the included sources only of a file with this in its name.
    string(MAKE_C_IDENTIFIER UnifiedSource_${folder} group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
  set_property(SOURCE ${ARGN} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SWITCHBACK_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Makes the library switchback_<name> from every source file in and under the current folder,
# or in the FOLDERS alone, except a program's main.cpp and the folders of other systems. Sources with
# flags of their own are listed after ALONE.
function(switchback_library name)
  cmake_parse_arguments(ARG "" "TYPE" "PUBLIC;PRIVATE;ALONE;FOLDERS" ${ARGN})
  if(ARG_FOLDERS)
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
    list(TRANSFORM ARG_FOLDERS REPLACE "^\\./" "")
    file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|${SWITCHBACK_OTHER_SYSTEM}")
  if(NOT ARG_TYPE)
    set(ARG_TYPE STATIC)
  endif()
  add_library(switchback_${name} ${ARG_TYPE} ${sources})
  switchback_unity_build(switchback_${name} ${ARG_ALONE})
  target_link_libraries(switchback_${name} PUBLIC switchback_options ${ARG_PUBLIC}
                        PRIVATE ${ARG_PRIVATE})
endfunction()

# A program in bin/. On Windows its resources give it an icon, and UTF-8 in its arguments.
function(switchback_program name)
  add_executable(switchback-${name} main.cpp)
  target_link_libraries(switchback-${name} PRIVATE ${ARGN} switchback_resources)
endfunction()
add_library(switchback_resources INTERFACE)
if(WIN32)
  enable_language(RC)
  target_sources(switchback_resources INTERFACE ${PROJECT_SOURCE_DIR}/scripts/lib/packaging/windows/program.rc)
  target_include_directories(switchback_resources INTERFACE ${PROJECT_SOURCE_DIR}/scripts/lib/packaging/windows)
  target_compile_definitions(switchback_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN SDL_MAIN_HANDLED)
  add_link_options(LINKER:--stack,8388608)  # as on Linux, where Windows gives 1 MiB
endif()

# For a library that uses common/core/quad.h. By default GCC copies a quad in two halves, and a
# whole one cannot be read back until both have reached the cache.
function(switchback_uses_quads name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(switchback_${name} PRIVATE -mmove-max=256 -mstore-max=256)
  endif()
endfunction()

add_subdirectory(common)
add_subdirectory(proto)
if(SWITCHBACK_PROGRAMS)
  add_subdirectory(server)
endif()
add_subdirectory(client)

if(PROJECT_IS_TOP_LEVEL AND SWITCHBACK_PROGRAMS)
  if(WIN32)
    include(scripts/lib/packaging/windows/zip.cmake)
  else()
    include(scripts/lib/packaging/install.cmake)
    include(scripts/lib/packaging/cpack.cmake)
  endif()

  # Everything above, and none of the tests below.
  add_custom_target(programs)
  set(folders ${PROJECT_SOURCE_DIR})
  while(folders)
    list(POP_FRONT folders folder)
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    list(APPEND folders ${children})
    list(REMOVE_ITEM targets programs)
    if(targets)
      add_dependencies(programs ${targets})
    endif()
  endwhile()
endif()

if(SWITCHBACK_TESTS AND SWITCHBACK_PROGRAMS)
  enable_testing()
  add_subdirectory(tests)
endif()
