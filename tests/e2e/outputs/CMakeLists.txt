find_package(nlohmann_json REQUIRED)
switchback_tests(outputs_e2e_tests switchback_ops switchback_test_process
                 nlohmann_json::nlohmann_json)
add_dependencies(outputs_e2e_tests switchback-server switchback-bots switchback-lab)
