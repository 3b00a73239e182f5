add_subdirectory(replica)
