switchback_tests(football_tests switchback_modes switchback_bots switchback_test_session
                 switchback_test_rig)
