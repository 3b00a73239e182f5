find_package(fmt REQUIRED GLOBAL)
find_package(spdlog REQUIRED)
switchback_library(core PUBLIC fmt::fmt PRIVATE spdlog::spdlog)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
                            SWITCHBACK_VERSION="${PROJECT_VERSION}")
