add_executable(switchback-bench-script main.cpp)
target_link_libraries(switchback-bench-script PRIVATE switchback_modes switchback_program
                                                      switchback_test_process switchback_test_session)
set_target_properties(switchback-bench-script PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                         ${PROJECT_BINARY_DIR}/tests/bin)
