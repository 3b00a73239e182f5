if(SWITCHBACK_DESKTOP)
  switchback_tests(network_view_tests switchback_desktop switchback_test_session switchback_test_rig)
endif()
