if(WIN32)
  switchback_tests(windows_tests switchback_test_process)
  add_dependencies(windows_tests switchback-server switchback-lab switchback-bots)
endif()
