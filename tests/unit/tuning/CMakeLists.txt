if(SWITCHBACK_DESKTOP)
  switchback_tests(tuning_tests switchback_desktop switchback_test_session switchback_test_rig
                   switchback_test_process)
endif()
