find_package(PNG REQUIRED)
switchback_tests(content_tests switchback_content switchback_test_process PNG::PNG)
