find_package(CLI11 REQUIRED)
switchback_library(program PUBLIC switchback_platform PRIVATE CLI11::CLI11
                   ALONE command_line.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
                            SWITCHBACK_VERSION="${PROJECT_VERSION}")
# CLI11 is large, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -Og)
