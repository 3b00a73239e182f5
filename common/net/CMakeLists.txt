pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
switchback_library(net PUBLIC switchback_core PRIVATE PkgConfig::enet PkgConfig::sodium)
