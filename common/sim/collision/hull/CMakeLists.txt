switchback_library(hull PUBLIC switchback_core PRIVATE PkgConfig::BULLET)
