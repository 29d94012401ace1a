# The tests make their files, and check ours, with other implementations.
target_link_libraries(io_tests PRIVATE GDAL::GDAL OpenEXR::OpenEXR PNG::PNG JPEG::JPEG TIFF::TIFF webp::webp)
