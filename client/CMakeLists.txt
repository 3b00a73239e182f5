add_subdirectory(replica)
add_subdirectory(bots)
