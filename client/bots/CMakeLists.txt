find_package(nlohmann_json REQUIRED)
switchback_library(bots PUBLIC switchback_replica switchback_ai switchback_program
                   PRIVATE nlohmann_json::nlohmann_json)
add_executable(switchback-bots main.cpp)
target_link_libraries(switchback-bots PRIVATE switchback_bots)
