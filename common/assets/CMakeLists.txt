# Every file in a folder here is compiled into the programs, so they need no data when installed.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.toml)
add_custom_command(
  OUTPUT embedded_assets.cpp
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp -P embed.cmake
  DEPENDS embed.cmake ${assets}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_library(switchback_assets STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded_assets.cpp)
target_link_libraries(switchback_assets PUBLIC switchback_options)
# Clang objects to string literals of over 64 KiB, which it compiles all the same.
target_compile_options(switchback_assets PRIVATE -Wno-overlength-strings)
