# libswitchback is this folder, client/api and server/api. Each installs the headers in its include/.
function(switchback_api_part name)
  switchback_library(${name} TYPE OBJECT PUBLIC ${ARGN})
  target_include_directories(switchback_${name} PUBLIC include)
  target_link_libraries(switchback PRIVATE switchback_${name})
  target_include_directories(switchback INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  install(DIRECTORY include/ DESTINATION include COMPONENT dev)
endfunction()

add_library(switchback SHARED)
add_library(Switchback::switchback ALIAS switchback)
# The soname's number rises only when a program that was built before would break.
set_target_properties(switchback PROPERTIES SOVERSION 1 VERSION 1.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LINKER_LANGUAGE CXX LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(switchback PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(WIN32)
  set_target_properties(switchback PROPERTIES PREFIX "")
  target_link_options(switchback PRIVATE LINKER:--export-all-symbols)  # that the script lets through
endif()

switchback_api_part(common_api switchback_local switchback_ai switchback_content switchback_program)
