# What `cmake --install` installs, by component. Assets, shaders and translations are inside the
# programs, so any prefix will do, and it may be moved afterward.
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_DOCDIR share/doc/switchback)
include(GNUInstallDirs)

install(TARGETS switchback-server COMPONENT server)
install(FILES server/systemd/switchback-server.service DESTINATION lib/systemd/system
        COMPONENT server)
install(FILES server/systemd/server.toml DESTINATION ${CMAKE_INSTALL_DATADIR}/switchback
        COMPONENT server)
# For the .deb alone: dpkg keeps an operator's changes to this file, and CMake would not.
install(FILES server/systemd/server.toml DESTINATION /etc/switchback
        COMPONENT deb-settings EXCLUDE_FROM_ALL)

install(TARGETS switchback-bots switchback-lab COMPONENT tools)
install(TARGETS switchback-import COMPONENT import)

if(SWITCHBACK_DESKTOP)
  install(TARGETS switchback-client COMPONENT client)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/switchback.desktop
          DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT client)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/switchback.svg
          DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT client)
endif()

# The C API's folders install its headers.
install(TARGETS switchback EXPORT Switchback INCLUDES DESTINATION include
        LIBRARY COMPONENT library NAMELINK_COMPONENT dev)
install(EXPORT Switchback NAMESPACE Switchback:: FILE SwitchbackConfig.cmake
        DESTINATION lib/cmake/Switchback COMPONENT dev)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(SwitchbackConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/switchback.pc.in switchback.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/SwitchbackConfigVersion.cmake DESTINATION lib/cmake/Switchback
        COMPONENT dev)
install(FILES ${PROJECT_BINARY_DIR}/switchback.pc DESTINATION lib/pkgconfig COMPONENT dev)

install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT doc)
install(DIRECTORY docs TYPE DOC COMPONENT doc)
