# A project of your own that embeds Switchback's client. See docs/guides/embed.md.
cmake_minimum_required(VERSION 3.25)
project(MyGame LANGUAGES CXX)

set(SWITCHBACK_SOURCE ${PROJECT_SOURCE_DIR}/../../.. CACHE PATH "A checkout of Switchback")
add_subdirectory(${SWITCHBACK_SOURCE} switchback)

add_executable(my-game main.cpp)
target_link_libraries(my-game PRIVATE switchback_replica)
