find_package(GDAL 3.4 REQUIRED GLOBAL)
set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)  # Debian's Imath reports its absent Python bindings at length.
find_package(OpenEXR REQUIRED GLOBAL)
unset(CMAKE_MESSAGE_LOG_LEVEL)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)

# Debian's libwebp ships no CMake package.
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
add_library(webp::webp UNKNOWN IMPORTED GLOBAL)
set_target_properties(webp::webp PROPERTIES
    IMPORTED_LOCATION ${WEBP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${WEBP_INCLUDE_DIR})

thalweg_room(io PUBLIC thalweg::store
    PRIVATE deflate::deflate nlohmann_json::nlohmann_json OpenEXR::OpenEXR OpenEXR::OpenEXRCore ${CMAKE_DL_LIBS}
        PNG::PNG JPEG::JPEG TIFF::TIFF webp::webp)

# GDAL is not linked: gdal_library.cpp loads it when a file needs it. The name is the one that a linker would
# record, libgdal.so.32, so that a later release with the same interface is found too.
get_target_property(gdal_file GDAL::GDAL LOCATION)
file(REAL_PATH ${gdal_file} gdal_file)
string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" gdal_file ${gdal_file})
target_compile_definitions(thalweg_io PRIVATE THALWEG_GDAL_LIBRARY="${gdal_file}")
target_include_directories(thalweg_io SYSTEM PRIVATE
    $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
