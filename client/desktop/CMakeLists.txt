find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(DESKTOP REQUIRED IMPORTED_TARGET sdl2 epoxy imgui openal)

switchback_library(desktop PUBLIC switchback_visuals switchback_program switchback_net_port_mapping
                   PRIVATE switchback_assets switchback_content switchback_measure
                           PkgConfig::DESKTOP glm::glm nlohmann_json::nlohmann_json
                           Threads::Threads ${CMAKE_DL_LIBS})

# The shaders go inside the program, so that it runs from anywhere.
file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
  cmake_path(GET shader STEM name)
  file(READ ${shader} text)
  string(APPEND shader_cases "  if (name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()
configure_file(render/shader_sources.cpp.in shader_sources.cpp @ONLY)
target_sources(switchback_desktop PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shader_sources.cpp)

switchback_program(client switchback_desktop)
if(WIN32)
  set_target_properties(switchback-client PROPERTIES WIN32_EXECUTABLE ON)  # it has no console
  file(COPY ${SWITCHBACK_LIBRARIES}/bin/OpenAL32.dll DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  set(inter /usr/share/fonts/opentype/inter/Inter)
  file(COPY ${inter}-Medium.otf ${inter}-SemiBold.otf ${inter}-Bold.otf
            /usr/share/fonts/truetype/wqy/wqy-microhei.ttc
       DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fonts)
endif()
