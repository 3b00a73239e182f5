find_package(spdlog REQUIRED)
find_package(TBB REQUIRED GLOBAL)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)

# What the headers declare and this folder's sources do not define is in a folder for each system.
switchback_library(platform FOLDERS . ${SWITCHBACK_SYSTEM} PUBLIC switchback_core
                   PRIVATE spdlog::spdlog TBB::tbb ALONE task_scheduler.cpp)
if(WIN32)
  target_link_libraries(switchback_platform PRIVATE ws2_32 winmm ssp)  # the last for oneTBB
  # std::codecvt<wchar_t, char>::do_in, for windows/utf8_paths.cpp.
  target_link_options(switchback_platform INTERFACE
                      LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()
# The half of oneTBB that is in its headers must be as hidden from TSan as the half in its library.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(task_scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                                                            COMPILE_DEFINITIONS SWITCHBACK_TSAN)
endif()

# huge_pages.h and socket_tuning.h. The second library is always built, so that it keeps compiling.
if(SWITCHBACK_LINUX_TUNING)
  switchback_library(linux_tuning FOLDERS linux_tuning PUBLIC switchback_platform
                     PRIVATE PkgConfig::enet)
  add_library(switchback_os_tuning ALIAS switchback_linux_tuning)
endif()
switchback_library(no_tuning FOLDERS no_tuning PUBLIC switchback_platform)
if(NOT SWITCHBACK_LINUX_TUNING)
  add_library(switchback_os_tuning ALIAS switchback_no_tuning)
endif()
