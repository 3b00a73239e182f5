if(SWITCHBACK_DESKTOP)
  pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)
  switchback_tests(control_tests switchback_desktop switchback_test_process switchback_test_rig PkgConfig::SDL)
endif()
