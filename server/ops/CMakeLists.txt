find_package(nlohmann_json REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
switchback_library(ops PUBLIC switchback_modes switchback_program nlohmann_json::nlohmann_json
                   PRIVATE switchback_content PkgConfig::httplib)
find_package(SQLite3 3.37 REQUIRED)
target_link_libraries(switchback_ops PRIVATE SQLite::SQLite3)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
target_link_libraries(switchback_ops PRIVATE PkgConfig::prometheus)
target_link_libraries(switchback_ops PRIVATE switchback_net_port_mapping)
