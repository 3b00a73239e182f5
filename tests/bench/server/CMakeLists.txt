add_executable(bench-server-bare bare_loop.cpp)
target_link_libraries(bench-server-bare PRIVATE switchback_program PkgConfig::enet)
set_target_properties(bench-server-bare PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${PROJECT_BINARY_DIR}/tests/bin)
add_custom_target(switchback-bench-server DEPENDS bench-server-bare switchback-server
                                                  switchback-bots)
