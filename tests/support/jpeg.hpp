#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include "core/colour.hpp"
#include "core/grid.hpp"

// It needs <cstdio> before it.
#include <jpeglib.h>

namespace thalweg::test {

/// With hue at half resolution, as most editors save it.
inline std::string encode_jpeg(const Grid<Pixel>& picture, int quality, bool progressive = false) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = picture.width();
    jpeg.image_height = picture.height();
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < picture.height(); ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<Pixel*>(picture.row(y)));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string file(reinterpret_cast<const char*>(bytes), size);
    std::free(bytes);
    return file;
}

}  // namespace thalweg::test
