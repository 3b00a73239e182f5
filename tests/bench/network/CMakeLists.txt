find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
add_executable(switchback-bench-network main.cpp output.cpp targets.cpp trial.cpp)
target_link_libraries(
  switchback-bench-network PRIVATE switchback_bots switchback_modes
                                   switchback_test_process switchback_test_session
                                   nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(switchback-bench-network PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                          ${PROJECT_BINARY_DIR}/tests/bin)
