#include <libdeflate.h>

#include "io/picture_file.hpp"
#include "io/png_reader.hpp"

namespace thalweg {
namespace {

/// From an iCCP chunk: a name, two zeros and a zlib stream. Empty if it is damaged or very long.
std::string unpack_profile(std::string_view chunk) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    chunk.remove_prefix(std::min(chunk.find('\0') + 2, chunk.size()));
    std::string profile(kLongestProfile, '\0');
    std::size_t length = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        decompressor.get(), chunk.data(), chunk.size(), profile.data(), profile.size(), &length);
    return profile.substr(0, result == LIBDEFLATE_SUCCESS ? length : 0);
}

class PngPicture : public PictureFile {
public:
    explicit PngPicture(const std::filesystem::path& path) : PictureFile(path), reader_(path) {
        set_size(reader_.width(), reader_.height());
        read_exif(reader_.chunk("eXIf"));
    }

    void read(Grid<Pixel>& pixels) override {
        check_colour_space();
        reader_.guarded([&](png_structp png, png_infop info) {
            png_set_expand(png);
            png_set_scale_16(png);
            png_set_gray_to_rgb(png);
            png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
            const int passes = png_set_interlace_handling(png);
            png_read_update_info(png, info);
            for (int pass = 0; pass < passes; ++pass) {
                for (int y = 0; y < height; ++y)
                    png_read_row(png, reinterpret_cast<png_bytep>(pixels.row(y)), nullptr);
            }
            png_read_end(png, nullptr);
        });
    }

private:
    /// In the order of precedence that the PNG standard gives.
    void check_colour_space() {
        constexpr std::string_view kSrgbPrimariesAndCurve = "\x01\x0d";
        if (const std::string_view code_points = reader_.chunk("cICP"); !code_points.empty()) {
            if (!code_points.starts_with(kSrgbPrimariesAndCurve))
                note_colour_space("a colour space that is not sRGB");
        } else if (const std::string_view profile = reader_.chunk("iCCP"); !profile.empty()) {
            check_profile(unpack_profile(profile));
        } else if (const std::string_view stated = reader_.chunk("gAMA");
                   stated.size() == 4 && reader_.chunk("sRGB").empty()) {
            const png_uint_32 gamma = png_get_uint_32(reinterpret_cast<png_const_bytep>(stated.data()));
            if (gamma < 43000 || gamma > 48000) note_colour_space("a gamma that is not sRGB's");
        }
    }

    PngReader reader_;
};

}  // namespace

std::unique_ptr<PictureFile> open_png_picture(const std::filesystem::path& path) {
    return std::make_unique<PngPicture>(path);
}

}  // namespace thalweg
