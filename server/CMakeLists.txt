add_subdirectory(authority)
add_subdirectory(modes)
add_subdirectory(ops)
add_subdirectory(api)
add_subdirectory(tools)

switchback_program(server switchback_ops)
