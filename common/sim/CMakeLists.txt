# The solver builds on Bullet's internals, and machines must agree on every bit of a step.
set(SWITCHBACK_BULLET_VERSION 3.24 CACHE STRING
    "The one version of Bullet to accept. With another, run PinnedPhysics before mixing builds")
if(NOT CMAKE_CROSSCOMPILING)  # scripts/lib/cross/install-bullet may have built one
  set(cache $ENV{XDG_CACHE_HOME} $ENV{HOME}/.cache)
  list(GET cache 0 cache)
  list(PREPEND CMAKE_PREFIX_PATH ${cache}/switchback/native)
endif()
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET GLOBAL bullet-float64)
if(NOT BULLET_VERSION VERSION_EQUAL SWITCHBACK_BULLET_VERSION)
  message(FATAL_ERROR "Found Bullet ${BULLET_VERSION}, but SWITCHBACK_BULLET_VERSION is "
                      "${SWITCHBACK_BULLET_VERSION}")
endif()
# switchback_gear defines the functions that gear_module.h declares.
switchback_library(sim FOLDERS . collision solver
                   PUBLIC switchback_world switchback_level switchback_platform
                   PRIVATE PkgConfig::BULLET switchback_gear)
switchback_uses_quads(sim)
