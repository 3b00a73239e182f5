if(SWITCHBACK_DESKTOP)
  pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
  switchback_tests(physics_view_tests PkgConfig::IMGUI switchback_desktop switchback_test_rig)
endif()
