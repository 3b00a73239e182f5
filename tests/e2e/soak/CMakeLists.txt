add_test(NAME Soak.FailsOnEachBrokenInvariant COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/soak_test.py)
set_tests_properties(Soak.FailsOnEachBrokenInvariant PROPERTIES TIMEOUT 300 ENVIRONMENT
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
