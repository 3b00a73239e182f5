if(SWITCHBACK_DESKTOP)
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
  switchback_tests(desktop_tests switchback_desktop switchback_content PkgConfig::IMGUI switchback_test_process)
endif()
