switchback_tests(store_tests switchback_ops switchback_test_process switchback_test_session
                 switchback_test_rig)
