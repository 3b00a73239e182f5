find_package(PNG REQUIRED)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
# Debian's Draco exports other versions of tinygltf and stb, so it must be linked after them. Link
# any of the three through this target alone.
pkg_check_modules(GLTF REQUIRED IMPORTED_TARGET GLOBAL tinygltf stb libwebp)
# Its pkg-config file in Debian 13 has paths that do not exist.
find_library(DRACO_LIBRARY draco REQUIRED)
target_link_libraries(PkgConfig::GLTF INTERFACE ${DRACO_LIBRARY})
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
add_subdirectory(../sim/collision/hull hull)
switchback_library(content PUBLIC switchback_vehicle switchback_level switchback_text
                          switchback_platform
                   PRIVATE switchback_assets switchback_hull PkgConfig::TOML PNG::PNG
                           PkgConfig::GLTF meshoptimizer::meshoptimizer
                           nlohmann_json::nlohmann_json)
