switchback_tests(time_trial_tests switchback_lab switchback_ops switchback_test_session
                 switchback_test_rig switchback_test_process)
