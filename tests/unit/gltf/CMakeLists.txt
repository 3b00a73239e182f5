pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp)
switchback_tests(gltf_tests switchback_import switchback_test_rig switchback_test_session
                 PkgConfig::WEBP)
add_dependencies(gltf_tests switchback-server)
