# The libraries of the server and the tools would bring in SQLite, GDAL and more, all to instrument.
set(options ${PROJECT_SOURCE_DIR}/server/ops/options)
set(tools ${PROJECT_SOURCE_DIR}/server/tools)
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp targets/*.cpp ${tools}/import/job/*.cpp
     ${tools}/import/track/*.cpp)
list(FILTER sources EXCLUDE REGEX "/track/(track|landscape)\\.cpp$")
add_library(switchback_fuzz STATIC ${sources} ${tools}/lab/input_script.cpp
            ${options}/config_file.cpp
            ${options}/server_settings.cpp ${options}/setting_table.cpp)
switchback_unity_build(switchback_fuzz)
find_package(PNG REQUIRED)
pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
target_link_libraries(switchback_fuzz PUBLIC switchback_test_process
                      PRIVATE switchback_modes switchback_replica switchback_content
                              switchback_assets switchback_program PkgConfig::enet PNG::PNG
                              PkgConfig::PUGIXML)
target_compile_options(switchback_fuzz PRIVATE -Og)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_custom_target(fuzzers)
  foreach(name packets handshake content recordings csv status)
    add_executable(fuzz-${name} main.cpp)
    target_compile_definitions(fuzz-${name} PRIVATE SWITCHBACK_FUZZ_TARGET=${name}_target)
    target_link_libraries(fuzz-${name} PRIVATE switchback_fuzz -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
  endforeach()
else()
  # Never linked, but kept compiling and linted.
  add_library(switchback_fuzz_main OBJECT main.cpp)
  target_compile_definitions(switchback_fuzz_main PRIVATE SWITCHBACK_FUZZ_TARGET=status_target)
  target_link_libraries(switchback_fuzz_main PRIVATE switchback_fuzz)
endif()
