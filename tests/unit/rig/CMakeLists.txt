if(SWITCHBACK_DESKTOP)
  pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)
  switchback_tests(rig_tests switchback_desktop switchback_test_process switchback_test_rig
                   switchback_test_session PkgConfig::SDL)
endif()
