if(SWITCHBACK_DESKTOP)
  switchback_tests(physics_view_tests switchback_desktop switchback_test_rig)
endif()
