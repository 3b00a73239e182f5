if(SWITCHBACK_DESKTOP)
  switchback_tests(sound_tests switchback_desktop switchback_test_session switchback_test_rig)
endif()
