find_package(cereal REQUIRED GLOBAL)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_package(Threads REQUIRED)
switchback_library(proto PUBLIC switchback_world switchback_level switchback_platform cereal::cereal
                   PRIVATE PkgConfig::sodium PkgConfig::zstd Threads::Threads)
