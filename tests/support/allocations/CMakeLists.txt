# An object library, so that its malloc is always linked.
add_library(switchback_test_allocations OBJECT allocations.cpp)
target_link_libraries(switchback_test_allocations PUBLIC switchback_options)
