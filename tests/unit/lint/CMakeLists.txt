add_test(NAME Lint.EachRuleFires COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/rules_test.py)
set_tests_properties(Lint.EachRuleFires
                     PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
