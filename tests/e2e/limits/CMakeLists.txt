switchback_tests(limits_tests switchback_test_process switchback_import switchback_test_rig)
target_sources(limits_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit/gltf/gltf_builder.cpp)
add_dependencies(limits_tests switchback-server switchback-lab switchback-import)
