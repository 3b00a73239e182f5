# The registry. Each mode is a folder with a text.toml, and either a mode.lua or a function
# `ModeEntry <name>_mode()`. The first is the default. In a mode's name, - stands for _.
set(modes
    free
    race
    time_trial
    derby
    salvage
    tag
    football
)

foreach(mode IN LISTS modes)
  string(REPLACE "_" "-" name ${mode})
  file(GLOB files CONFIGURE_DEPENDS ${mode}/text.toml ${mode}/mode.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(READ ${mode}/text.toml text)
  set(text "R\"toml(${text})toml\"")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${mode}/mode.lua)
    file(READ ${mode}/mode.lua script)
    string(APPEND entries "      shipped_script_mode(\"${name}\", R\"lua(${script})lua\", ${text}),\n")
  else()
    string(APPEND declarations "ModeEntry ${mode}_mode();\n")
    string(APPEND entries "      named(${mode}_mode(), \"${name}\", ${text}),\n")
  endif()
endforeach()
configure_file(registry_entries.cpp.in registry_entries.cpp @ONLY)

pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4-c++)
switchback_library(modes PUBLIC switchback_authority switchback_ai switchback_content
                   PRIVATE PkgConfig::LUA)
target_sources(switchback_modes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/registry_entries.cpp)
