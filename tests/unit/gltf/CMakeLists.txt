find_package(meshoptimizer REQUIRED)
switchback_tests(gltf_tests switchback_import switchback_modes switchback_test_rig
                 switchback_test_session PkgConfig::GLTF meshoptimizer::meshoptimizer)
add_dependencies(gltf_tests switchback-server)
