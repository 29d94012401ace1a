// The report's pictures and a mesh's textures are JPEG, at a tenth of the size of PNG.
#include "render/jpeg.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

// After <cstdio>, which it needs and does not include.
#include <jpeglib.h>

#include "core/error.hpp"
#include "render/canvas.hpp"

namespace thalweg {
namespace {

[[noreturn]] void throw_error(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    throw RunError(std::string("cannot encode a picture as JPEG: ") + message.data());
}

}  // namespace

std::string to_jpeg(const Grid<Colour>& picture, const JpegStyle& style) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct codec{};
    codec.err = jpeg_std_error(&errors);
    errors.error_exit = throw_error;
    jpeg_create_compress(&codec);
    const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> cleanup(
        &codec, jpeg_destroy_compress);

    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&codec, &bytes, &size);
    codec.image_width = picture.width();
    codec.image_height = picture.height();
    codec.input_components = 3;
    codec.in_color_space = JCS_RGB;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, style.quality, TRUE);
    if (style.sharp_hue) codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = 1;
    codec.dct_method = JDCT_ISLOW;  // In integers, so the same with and without SIMD.
    jpeg_start_compress(&codec, TRUE);
    for (int y = 0; y < picture.height(); ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<Colour*>(picture.row(y)));
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), size};
}

std::string to_jpeg(const Canvas& canvas) {
    return to_jpeg(canvas, {});
}

}  // namespace thalweg
