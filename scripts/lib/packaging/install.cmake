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
endif()

install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT doc)
install(DIRECTORY docs TYPE DOC COMPONENT doc)
