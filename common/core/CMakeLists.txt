find_package(fmt REQUIRED GLOBAL)
switchback_library(core PUBLIC fmt::fmt)
