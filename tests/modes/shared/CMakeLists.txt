switchback_tests(match_tests switchback_modes switchback_test_session switchback_test_rig
                 switchback_test_process)
