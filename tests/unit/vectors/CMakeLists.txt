switchback_tests(vector_tests switchback_test_rig switchback_test_process switchback_proto
                 switchback_test_allocations)
add_dependencies(vector_tests switchback-server switchback-lab)
