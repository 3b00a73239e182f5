pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

switchback_library(net_transport FOLDERS . PUBLIC switchback_platform)
switchback_library(net_memory FOLDERS memory PUBLIC switchback_net_transport)
switchback_library(net_encryption FOLDERS encryption PUBLIC switchback_net_transport
                   PRIVATE PkgConfig::sodium)
# Both take their address cookies from the encryption.
switchback_library(net_enet FOLDERS enet PUBLIC switchback_net_transport
                   PRIVATE switchback_net_encryption switchback_os_tuning PkgConfig::enet)
switchback_library(net_query FOLDERS query PUBLIC switchback_net_encryption)

add_library(switchback_net INTERFACE)
target_link_libraries(switchback_net INTERFACE switchback_net_memory switchback_net_enet
                                               switchback_net_query switchback_os_tuning)

# Users' files of keys and link traces. Embedders do without them, and so without their decoder.
if(SWITCHBACK_PROGRAMS)
  switchback_library(net_files FOLDERS files PUBLIC switchback_net_encryption
                     PRIVATE switchback_text)
  target_link_libraries(switchback_net INTERFACE switchback_net_files)

  pkg_check_modules(miniupnpc REQUIRED IMPORTED_TARGET miniupnpc)
  find_library(NATPMP natpmp REQUIRED)
  # The two libraries' headers bring in the system's, with their macros.
  switchback_library(net_port_mapping FOLDERS port_mapping PUBLIC switchback_platform
                     PRIVATE PkgConfig::miniupnpc ${NATPMP}
                     ALONE port_mapping/nat_pmp.cpp port_mapping/upnp.cpp)
  if(WIN32)
    target_compile_definitions(switchback_net_port_mapping PRIVATE MINIUPNP_STATICLIB
                               NATPMP_STATICLIB WIN32)
    target_link_libraries(switchback_net_port_mapping PRIVATE iphlpapi ws2_32)
  endif()
endif()
