find_package(nlohmann_json REQUIRED)
switchback_tests(lab_e2e_tests switchback_content switchback_test_process
                 nlohmann_json::nlohmann_json)
add_dependencies(lab_e2e_tests switchback-lab)
