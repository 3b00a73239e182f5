find_package(PNG REQUIRED)
switchback_library(import PUBLIC switchback_content PRIVATE PNG::PNG)
add_executable(switchback-import main.cpp)
target_link_libraries(switchback-import PRIVATE switchback_import)
