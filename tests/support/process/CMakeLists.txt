switchback_library(test_process PUBLIC switchback_platform)
file(WRITE ${PROJECT_BINARY_DIR}/source-root.txt ${PROJECT_SOURCE_DIR})
