if(SWITCHBACK_DESKTOP)
  pkg_check_modules(PICTURE REQUIRED IMPORTED_TARGET epoxy imgui sdl2)
  switchback_tests(picture_tests switchback_desktop switchback_content switchback_test_process
                   PkgConfig::PICTURE)
  add_dependencies(picture_tests switchback-client switchback-server)
endif()
