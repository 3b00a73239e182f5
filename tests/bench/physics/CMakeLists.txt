add_library(switchback_bench_scene STATIC scene.cpp trial.cpp)
target_link_libraries(switchback_bench_scene PUBLIC switchback_level switchback_program)
add_custom_target(switchback-bench-physics)

# Each engine is a program of its own, since Bullet's float and double builds cannot share one.
function(physics_bench_engine name source)
  add_executable(bench-physics-${name} ${source})
  target_link_libraries(bench-physics-${name} PRIVATE switchback_bench_scene ${ARGN})
  set_target_properties(bench-physics-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                         ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(switchback-bench-physics bench-physics-${name})
endfunction()

physics_bench_engine(switchback switchback_engine.cpp switchback_content switchback_sim)
physics_bench_engine(switchback_full switchback_engine.cpp switchback_content switchback_sim)
target_compile_definitions(bench-physics-switchback_full PRIVATE FULL_MODEL)

pkg_check_modules(BULLET_FLOAT REQUIRED IMPORTED_TARGET bullet)
physics_bench_engine(bullet bullet_engine.cpp PkgConfig::BULLET_FLOAT)
physics_bench_engine(bullet_tuned bullet_engine.cpp PkgConfig::BULLET_FLOAT)
target_compile_definitions(bench-physics-bullet_tuned PRIVATE BULLET_TUNED)

# scripts/lib/install-jolt puts it here.
find_package(Jolt QUIET CONFIG PATHS ${PROJECT_SOURCE_DIR}/build/jolt NO_DEFAULT_PATH)
if(Jolt_FOUND)
  # The library is built as Distribution, so the definitions of other configurations must go.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "[<>]")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS
                                              "${definitions};JPH_NO_DEBUG")
  target_compile_options(Jolt::Jolt INTERFACE -fno-rtti)
  physics_bench_engine(jolt_cylinder jolt_engine.cpp Jolt::Jolt)
  physics_bench_engine(jolt_ray jolt_engine.cpp Jolt::Jolt)
  target_compile_definitions(bench-physics-jolt_ray PRIVATE JOLT_TUNED_RAYS)
endif()

add_executable(switchback-bench-rails rails_main.cpp)
target_link_libraries(switchback-bench-rails PRIVATE switchback_bench_scene switchback_content
                                                     switchback_sim)
set_target_properties(switchback-bench-rails PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${PROJECT_BINARY_DIR}/tests/bin)
