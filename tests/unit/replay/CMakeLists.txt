if(SWITCHBACK_DESKTOP)
  switchback_tests(replay_tests switchback_desktop switchback_content switchback_test_process)
endif()
