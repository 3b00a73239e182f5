add_subdirectory(tools)
