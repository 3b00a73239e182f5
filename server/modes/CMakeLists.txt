# The registry. Each mode is a folder with a text.toml and a function `ModeEntry <name>_mode()`.
# The first is the default.
set(modes
    free
    race
    derby
    salvage
    tag
)

foreach(mode IN LISTS modes)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${mode}/text.toml)
  file(READ ${mode}/text.toml text)
  string(APPEND declarations "ModeEntry ${mode}_mode();\n")
  string(APPEND entries "      named(${mode}_mode(), \"${mode}\", R\"toml(${text})toml\"),\n")
endforeach()
configure_file(registry_entries.cpp.in registry_entries.cpp @ONLY)

switchback_library(modes PUBLIC switchback_authority switchback_ai switchback_content)
target_sources(switchback_modes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/registry_entries.cpp)
