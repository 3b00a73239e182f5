if(SWITCHBACK_DESKTOP)
  switchback_tests(effects_tests switchback_desktop switchback_test_session)
endif()
