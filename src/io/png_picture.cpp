#include <png.h>

#include "io/picture_file.hpp"

namespace thalweg {
namespace {

/// On libpng's low-level interface, since the simplified one applies gamma and takes 16 bits as linear.
class PngPicture : public PictureFile {
public:
    using PictureFile::PictureFile;
    ~PngPicture() override { png_destroy_read_struct(&png_, &info_, nullptr); }

    void open() {
        png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                      [](png_structp, png_const_charp) {});
        info_ = png_create_info_struct(png_);
        if (info_ == nullptr) throw std::bad_alloc();
        guarded([&] {
            png_init_io(png_, stream_.get());
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours give the better message.
            // By default a damaged tRNS chunk is dropped, and the transparency with it.
            png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS,
                                        reinterpret_cast<png_const_bytep>("cICP"), 1);
            png_read_info(png_, info_);
        });
        set_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
        check_colour_space();
    }

    void read(Grid<Pixel>& pixels) override {
        guarded([&] {
            png_set_expand(png_);
            png_set_scale_16(png_);
            png_set_gray_to_rgb(png_);
            png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
            const int passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
            for (int pass = 0; pass < passes; ++pass) {
                for (int y = 0; y < size.height; ++y)
                    png_read_row(png_, reinterpret_cast<png_bytep>(pixels.row(y)), nullptr);
            }
            png_read_end(png_, nullptr);
        });
    }

private:
    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngPicture*>(png_get_error_ptr(png))->fault_ = message;
        png_longjmp(png, 1);
    }

    /// An error jumps out of `calls`, which must therefore own nothing.
    template <class Calls>
    void guarded(const Calls& calls) {
        if (setjmp(png_jmpbuf(png_)) != 0)
            refuse_damaged("PNG", std::feof(stream_.get()) != 0 ? "it ends early" : fault_);
        calls();
    }

    /// In the order of precedence that the PNG standard gives.
    void check_colour_space() {
        png_unknown_chunkp code_points = nullptr;
        png_charp name = nullptr;
        png_bytep profile = nullptr;
        png_uint_32 length = 0;
        int compression = 0;
        png_fixed_point gamma = 0;
        if (png_get_unknown_chunks(png_, info_, &code_points) > 0 && code_points->size >= 2) {
            constexpr int kSrgbPrimaries = 1, kSrgbCurve = 13;
            if (code_points->data[0] != kSrgbPrimaries || code_points->data[1] != kSrgbCurve)
                note_colour_space("a colour space that is not sRGB");
        } else if (png_get_iCCP(png_, info_, &name, &compression, &profile, &length) != 0) {
            check_profile({reinterpret_cast<const char*>(profile), length});
        } else if (png_get_gAMA_fixed(png_, info_, &gamma) != 0 && (gamma < 43000 || gamma > 48000)) {
            note_colour_space("a gamma that is not sRGB's");
        }
    }

    Stream stream_ = open_stream();
    png_structp png_ = nullptr;
    png_infop info_ = nullptr;
    std::string fault_;
};

}  // namespace

std::unique_ptr<PictureFile> open_png_picture(const std::filesystem::path& path) {
    auto picture = std::make_unique<PngPicture>(path);
    picture->open();
    return picture;
}

}  // namespace thalweg
