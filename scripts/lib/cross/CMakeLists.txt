# Builds and installs one library from its files, for those whose own build does not suit. The lists
# are relative to SOURCE, and those of files may have wildcards.
cmake_minimum_required(VERSION 3.25)
project(Library C CXX)

foreach(list IN ITEMS FILES HEADERS INCLUDES)
  separate_arguments(${list})
  list(TRANSFORM ${list} PREPEND ${SOURCE}/)
endforeach()
separate_arguments(options UNIX_COMMAND "${CFLAGS} ${OPTIONS}")

if(FILES)
  file(GLOB files ${FILES})
  add_library(${NAME} STATIC ${files})
  target_include_directories(${NAME} PRIVATE ${INCLUDES} ${CMAKE_INSTALL_PREFIX}/include)
  target_compile_options(${NAME} PRIVATE ${options})
  install(TARGETS ${NAME})
  set(LIBS "-L${CMAKE_INSTALL_PREFIX}/lib -l${NAME} ${LIBS}")
endif()
file(GLOB headers ${HEADERS})
foreach(header IN LISTS headers)
  if(IS_DIRECTORY ${header})
    install(DIRECTORY ${header} DESTINATION include/${FOLDER})
  else()
    install(FILES ${header} DESTINATION include/${FOLDER})
  endif()
endforeach()

file(WRITE ${PROJECT_BINARY_DIR}/${PACKAGE}.pc
     "Name: ${PACKAGE}\nDescription: ${PACKAGE}\nVersion: ${VERSION}\nLibs: ${LIBS}\n"
     "Cflags: -I${CMAKE_INSTALL_PREFIX}/include/${FOLDER} ${CFLAGS}\n")
install(FILES ${PROJECT_BINARY_DIR}/${PACKAGE}.pc DESTINATION lib/pkgconfig)
