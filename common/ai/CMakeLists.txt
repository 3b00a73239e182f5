switchback_library(ai PUBLIC switchback_sim)
