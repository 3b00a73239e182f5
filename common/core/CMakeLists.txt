find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(spdlog REQUIRED)
find_package(TBB REQUIRED GLOBAL)
switchback_library(core PUBLIC fmt::fmt PRIVATE CLI11::CLI11 spdlog::spdlog TBB::tbb
                   ALONE command_line.cpp version.cpp workers.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
                            SWITCHBACK_VERSION="${PROJECT_VERSION}")
# CLI11 is large, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -Og)
# The half of oneTBB that is in its headers must be as hidden from TSan as the half in its library.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                     COMPILE_DEFINITIONS SWITCHBACK_TSAN)
endif()
