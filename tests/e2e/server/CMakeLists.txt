find_package(nlohmann_json REQUIRED)
switchback_tests(server_e2e_tests switchback_replica switchback_test_process
                 nlohmann_json::nlohmann_json)
add_dependencies(server_e2e_tests switchback-server)
