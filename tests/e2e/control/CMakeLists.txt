if(SWITCHBACK_DESKTOP)
  pkg_check_modules(SCREEN REQUIRED IMPORTED_TARGET sdl2 imgui stb)
  switchback_tests(control_e2e_tests switchback_desktop switchback_test_process switchback_test_rig
                   switchback_test_session PkgConfig::SCREEN)
  add_dependencies(control_e2e_tests switchback-server switchback-import)
  # The client looks for the importer beside its own program, which here is the test's.
  set(importer switchback-import${CMAKE_EXECUTABLE_SUFFIX})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  file(CREATE_LINK ../../bin/${importer} ${PROJECT_BINARY_DIR}/tests/bin/${importer} SYMBOLIC)
endif()
