if(SWITCHBACK_DESKTOP)
  pkg_check_modules(SCREEN REQUIRED IMPORTED_TARGET sdl2 imgui stb)
  switchback_tests(control_e2e_tests switchback_desktop switchback_test_process switchback_test_rig
                   switchback_test_session PkgConfig::SCREEN)
  add_dependencies(control_e2e_tests switchback-server)
endif()
