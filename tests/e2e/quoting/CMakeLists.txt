find_package(nlohmann_json REQUIRED)
switchback_tests(quoting_tests switchback_test_process switchback_replica
                 nlohmann_json::nlohmann_json)
add_dependencies(quoting_tests switchback-server switchback-lab switchback-import)
