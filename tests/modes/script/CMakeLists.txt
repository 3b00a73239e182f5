switchback_tests(script_tests switchback_modes switchback_test_session switchback_test_rig
                 switchback_test_process)
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Script.CaptureTheFlagPlaysStoresAndRepeats
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/flags_test.sh $<TARGET_FILE:switchback-server>
                   ${PROJECT_SOURCE_DIR}/docs/examples/flags)
endif()
