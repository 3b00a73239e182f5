add_library(switchback_bench_scene STATIC scene.cpp trial.cpp)
target_link_libraries(switchback_bench_scene PUBLIC switchback_level)
add_custom_target(switchback-bench-physics)

# Each engine is a program of its own, since Bullet's float and double builds cannot share one.
function(physics_bench_engine name)
  add_executable(bench-physics-${name} ${name}_engine.cpp)
  target_link_libraries(bench-physics-${name} PRIVATE switchback_bench_scene ${ARGN})
  set_target_properties(bench-physics-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                         ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(switchback-bench-physics bench-physics-${name})
endfunction()

pkg_check_modules(BULLET_FLOAT REQUIRED IMPORTED_TARGET bullet)
physics_bench_engine(bullet PkgConfig::BULLET_FLOAT)
physics_bench_engine(switchback switchback_content switchback_sim)

add_executable(switchback-bench-rails rails_main.cpp)
target_link_libraries(switchback-bench-rails PRIVATE switchback_bench_scene switchback_content
                                                     switchback_sim)
set_target_properties(switchback-bench-rails PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${PROJECT_BINARY_DIR}/tests/bin)
