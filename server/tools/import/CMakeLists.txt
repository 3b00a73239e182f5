pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
find_package(nlohmann_json REQUIRED)
set(gdal_sources terrain/gdal_height_unit.cpp terrain/gdal_georeference.cpp terrain/gdal_raster.cpp)
switchback_library(import PUBLIC switchback_content switchback_program
                   PRIVATE PkgConfig::GLTF PkgConfig::PUGIXML nlohmann_json::nlohmann_json
                   ALONE ${gdal_sources} terrain/raster.cpp)
if(SWITCHBACK_GDAL)
  find_package(GDAL REQUIRED)
  # GDAL's own dependency.
  find_path(GEOTIFF_INCLUDE_DIR geotiff.h PATH_SUFFIXES geotiff libgeotiff REQUIRED)
  find_library(GEOTIFF_LIBRARY geotiff REQUIRED)
  target_include_directories(switchback_import SYSTEM PRIVATE ${GEOTIFF_INCLUDE_DIR})
  target_link_libraries(switchback_import PRIVATE GDAL::GDAL ${GEOTIFF_LIBRARY})
  set_source_files_properties(terrain/raster.cpp PROPERTIES COMPILE_DEFINITIONS SWITCHBACK_GDAL)
else()
  set_source_files_properties(${gdal_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

switchback_program(import switchback_import)
