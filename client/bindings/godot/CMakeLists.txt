# The target `godot` leaves the sample project in build/godot, with the add-on in its addons/.
set(project ${PROJECT_BINARY_DIR}/godot)
set(addon ${project}/addons/switchback)

execute_process(COMMAND ${SWITCHBACK_GODOT} --headless --quiet --dump-gdextension-interface
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources CONFIGURE_DEPENDS extension/*.cpp)
add_library(switchback_godot MODULE ${sources})
switchback_unity_build(switchback_godot)
target_include_directories(switchback_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(switchback_godot PRIVATE switchback switchback_options)
set_target_properties(switchback_godot PROPERTIES CXX_VISIBILITY_PRESET hidden
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

if(WIN32)
  set(library $<TARGET_FILE:switchback>)
  target_link_options(switchback_godot PRIVATE LINKER:--exclude-libs,ALL)
else()
  set(library $<TARGET_SONAME_FILE:switchback>)
endif()
add_custom_target(godot
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/sample ${project}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addon ${addon}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${addon}/bin
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:switchback_godot>
          ${library} ${addon}/bin
  DEPENDS switchback_godot VERBATIM)
