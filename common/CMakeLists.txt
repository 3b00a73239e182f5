add_subdirectory(core)
add_subdirectory(vehicle)
add_subdirectory(level)
add_subdirectory(world)
