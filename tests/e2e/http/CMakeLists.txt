find_package(nlohmann_json REQUIRED)
switchback_tests(http_e2e_tests switchback_ops switchback_replica switchback_test_process
                 switchback_test_session switchback_content nlohmann_json::nlohmann_json)
add_dependencies(http_e2e_tests switchback-server switchback-bots switchback-lab)
