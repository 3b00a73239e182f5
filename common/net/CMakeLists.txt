pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
switchback_library(net PUBLIC switchback_platform switchback_os_tuning PRIVATE PkgConfig::enet PkgConfig::sodium)
