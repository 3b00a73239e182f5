find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the test program <name> from every source file in and under the current folder.
function(switchback_tests name)
  cmake_parse_arguments(ARG "" "" "ALONE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX ${SWITCHBACK_OTHER_SYSTEM})
  add_executable(${name} ${sources})
  switchback_unity_build(${name} ${ARG_ALONE})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_link_libraries(${name} PRIVATE switchback_options GTest::gmock GTest::gtest_main
                                        ${ARG_UNPARSED_ARGUMENTS})
  # Test bodies gain nothing from the optimizer, and compile twice as fast without most of it.
  target_compile_options(${name} PRIVATE -Og)
  # Listing them can be the first start of Wine, which is slow.
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 300)
endfunction()

# Each folder that has a CMakeLists.txt is a test program, or support for them.
file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(REMOVE_ITEM lists CMakeLists.txt)
# For another system, those that need nothing of this one.
if(CMAKE_CROSSCOMPILING)
  list(FILTER lists INCLUDE REGEX
       "^(support/(process|rig|session)|scenario|gear|net|release|unit/(net|store)|modes/script|windows)/")
endif()
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
