pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)
switchback_library(sim PUBLIC switchback_world switchback_level PRIVATE PkgConfig::BULLET)
switchback_uses_quads(sim)
