# The tests make their files, and check ours, with other implementations.
find_package(PNG REQUIRED)
target_link_libraries(io_tests PRIVATE GDAL::GDAL OpenEXR::OpenEXR PNG::PNG)
