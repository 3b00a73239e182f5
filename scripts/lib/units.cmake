# Joins each folder's sources into one translation unit, so that the compiler and clang-tidy read
# the headers once for the folder. CMake's own unity files hold absolute paths, which would keep
# checkouts from sharing a cache.

# Sets `result` to the files to compile for SOURCES. Those in ALONE stay as they are.
function(switchback_units result)
  cmake_parse_arguments(ARG "" "" "SOURCES;ALONE" ${ARGN})
  set(units)
  set(folders)
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE local)
    if(local IN_LIST ARG_ALONE)
      list(APPEND units ${source})
      continue()
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(APPEND folders ${folder})
    string(APPEND includes_${folder} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    # Clang's analyzer looks inside the included sources only of a file with this name.
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/UnifiedSource_${folder}.cpp)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${includes_${folder}}")
    list(APPEND units ${unit})
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()
