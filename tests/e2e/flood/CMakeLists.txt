find_package(nlohmann_json REQUIRED)
switchback_tests(flood_tests switchback_test_process switchback_replica PkgConfig::enet
                 nlohmann_json::nlohmann_json)
add_dependencies(flood_tests switchback-server switchback-bots)
