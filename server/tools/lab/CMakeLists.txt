find_package(nlohmann_json REQUIRED)
switchback_library(lab PUBLIC switchback_content switchback_measure switchback_modes
                          switchback_program switchback_sim
                   PRIVATE switchback_ai switchback_local switchback_ops
                           nlohmann_json::nlohmann_json)
switchback_program(lab switchback_lab)
