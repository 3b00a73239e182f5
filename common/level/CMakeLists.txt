switchback_library(level PUBLIC switchback_core)
switchback_uses_quads(level)
