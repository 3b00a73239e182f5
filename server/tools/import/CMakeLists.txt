find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)
switchback_library(import PUBLIC switchback_content PRIVATE PNG::PNG nlohmann_json::nlohmann_json
                   ALONE terrain/gdal_raster.cpp terrain/raster.cpp)
if(SWITCHBACK_GDAL)
  find_package(GDAL REQUIRED)
  target_link_libraries(switchback_import PRIVATE GDAL::GDAL)
  set_source_files_properties(terrain/raster.cpp PROPERTIES COMPILE_DEFINITIONS SWITCHBACK_GDAL)
else()
  set_source_files_properties(terrain/gdal_raster.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_executable(switchback-import main.cpp)
target_link_libraries(switchback-import PRIVATE switchback_import)
