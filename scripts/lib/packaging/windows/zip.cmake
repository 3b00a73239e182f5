# What the zip holds: the programs with all that they load, the C library, the Godot sample with its
# add-on, and the manual.
install(TARGETS switchback-client switchback-server switchback-bots switchback-lab switchback-import
        DESTINATION . COMPONENT programs)
install(FILES ${SWITCHBACK_LIBRARIES}/bin/OpenAL32.dll DESTINATION . COMPONENT programs)
install(DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fonts DESTINATION . COMPONENT programs)
install(TARGETS switchback RUNTIME DESTINATION lib ARCHIVE DESTINATION lib COMPONENT dev)
if(SWITCHBACK_GODOT)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/godot DESTINATION .)
endif()
install(FILES README.md CHANGELOG.md DESTINATION .)
install(DIRECTORY docs DESTINATION .)

install(DIRECTORY ${SWITCHBACK_LIBRARIES}/licenses DESTINATION . PATTERN googletest.txt EXCLUDE)
foreach(package IN ITEMS fonts-inter fonts-wqy-microhei gcc-mingw-w64-base mingw-w64-common)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licenses RENAME ${package}.txt)
endforeach()
# Debian's notices refer to these.
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3
              ${PROJECT_SOURCE_DIR}/scripts/lib/cross/sources.txt DESTINATION licenses)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME switchback-${PROJECT_VERSION}-windows-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
