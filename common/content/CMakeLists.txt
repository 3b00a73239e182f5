find_package(PNG REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
switchback_library(content PUBLIC switchback_vehicle switchback_level
                   PRIVATE switchback_assets PkgConfig::TOML PNG::PNG)
