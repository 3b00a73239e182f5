if(NOT SWITCHBACK_LINUX_TUNING)
  return()
endif()
switchback_tests(unbatched_tests switchback_net PkgConfig::enet)
# Hides our socket functions from ENet, which then calls its own, as it does on Ubuntu.
target_link_options(unbatched_tests PRIVATE LINKER:--exclude-libs,ALL)
