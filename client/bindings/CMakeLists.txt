if(NOT WIN32)
  add_subdirectory(python)
endif()

set(SWITCHBACK_GODOT "" CACHE FILEPATH "A Godot 4 program, with which to build the add-on")
if(SWITCHBACK_GODOT)
  add_subdirectory(godot)
endif()
