find_package(nlohmann_json REQUIRED)
switchback_library(ops PUBLIC switchback_modes
                   PRIVATE switchback_content nlohmann_json::nlohmann_json)
