switchback_library(gear PUBLIC switchback_sim)
