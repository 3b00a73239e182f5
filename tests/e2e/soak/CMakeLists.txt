add_test(NAME Soak.JudgesEachInvariant COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/verdict_test.py)
add_test(NAME Soak.RunsTheRealPrograms COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/soak_test.py
                                               $<TARGET_FILE_DIR:switchback-server>)
set_tests_properties(Soak.JudgesEachInvariant Soak.RunsTheRealPrograms
                     PROPERTIES TIMEOUT 600 ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
