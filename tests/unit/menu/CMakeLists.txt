if(SWITCHBACK_DESKTOP)
  pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)
  switchback_tests(menu_tests switchback_desktop switchback_assets switchback_test_process PkgConfig::SDL)
endif()
