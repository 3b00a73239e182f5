find_package(nlohmann_json REQUIRED)
switchback_tests(scale_test switchback_bots switchback_authority switchback_test_allocations switchback_test_rig
                 switchback_test_process nlohmann_json::nlohmann_json)
add_dependencies(scale_test switchback-server switchback-bots)
