find_package(nlohmann_json REQUIRED)
# From 0.18, its thread pool calls OpenSSL from the header.
pkg_check_modules(sidecar REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)
switchback_tests(agones_tests switchback_ops switchback_test_process PkgConfig::sidecar
                 nlohmann_json::nlohmann_json)
add_dependencies(agones_tests switchback-server switchback-bots)
# The system's Python, for which python3-yaml is installed.
add_test(NAME Agones.ManifestsStartAndDrainAFleet
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/fleet_test.py)
