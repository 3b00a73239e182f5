find_package(nlohmann_json REQUIRED)
switchback_library(bots PUBLIC switchback_replica switchback_ai switchback_program
                   PRIVATE nlohmann_json::nlohmann_json)
switchback_program(bots switchback_bots)
