# The example's own build is beside this one, where its objects have the same keys in ccache.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
add_test(NAME Embedding.ExampleBuildsInAnotherProjectAndDrives
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/embedding_test.sh $<TARGET_FILE:switchback-server>
                 ${PROJECT_BINARY_DIR}-embedding -G ${CMAKE_GENERATOR}
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}
                 -DSWITCHBACK_ASSERTIONS=${SWITCHBACK_ASSERTIONS}
                 "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
                 "-DCMAKE_CXX_FLAGS_${type}=${CMAKE_CXX_FLAGS_${type}}")
set_tests_properties(Embedding.ExampleBuildsInAnotherProjectAndDrives PROPERTIES TIMEOUT 1800)

# Never built here: it tells the linter how the example is compiled.
add_library(embedding_example OBJECT EXCLUDE_FROM_ALL
            ${PROJECT_SOURCE_DIR}/docs/examples/embedding/main.cpp)
target_link_libraries(embedding_example PRIVATE switchback_replica)
