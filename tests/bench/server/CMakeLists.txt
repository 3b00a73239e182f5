add_executable(bench-server-bare bare_loop.cpp)
target_link_libraries(bench-server-bare PRIVATE switchback_program PkgConfig::enet)
add_executable(bench-server-growth growth_main.cpp)
target_link_libraries(bench-server-growth PRIVATE switchback_bots switchback_modes)
add_executable(bench-server-modes modes_main.cpp)
target_link_libraries(bench-server-modes PRIVATE switchback_ops switchback_replica
                                                 switchback_test_process)
set(programs bench-server-bare bench-server-growth bench-server-modes)
set_target_properties(${programs} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                             ${PROJECT_BINARY_DIR}/tests/bin)
add_custom_target(switchback-bench-server DEPENDS ${programs} switchback-server switchback-bots)
