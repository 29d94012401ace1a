#include <array>
#include <csetjmp>

#include "io/picture_file.hpp"

// These need <cstdio> before them, and each other in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace thalweg {
namespace {

using namespace std::string_view_literals;

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

/// From the TIFF structure in an EXIF block; 1 if it gives none that is valid.
int exif_orientation(std::string_view tiff) {
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i)
            value = value << 8 | static_cast<std::uint8_t>(tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)]);
        return value;
    };
    constexpr std::size_t kOrientationTag = 274, kLongType = 4, kEntryBytes = 12;
    const std::size_t directory = number(4, 4);
    for (std::size_t i = 0; i < number(directory, 2); ++i) {
        const std::size_t entry = directory + 2 + i * kEntryBytes;
        if (number(entry, 2) != kOrientationTag) continue;
        const std::size_t value = number(entry + 8, number(entry + 2, 2) == kLongType ? 4 : 2);
        if (value >= 1 && value <= 8) return static_cast<int>(value);
    }
    return 1;
}

class JpegPicture : public PictureFile {
public:
    using PictureFile::PictureFile;
    ~JpegPicture() override { jpeg_destroy_decompress(&jpeg_); }

    void open() {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = on_error;
        errors_.emit_message = on_message;
        guarded([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.src = &source_;
            jpeg_save_markers(&jpeg_, kExifMarker, 0xffff);
            jpeg_save_markers(&jpeg_, kProfileMarker, 0xffff);
            jpeg_read_header(&jpeg_, TRUE);
        });
        set_size(jpeg_.image_width, jpeg_.image_height);
        read_markers();
    }

    void read(Grid<Pixel>& pixels) override {
        jpeg_.out_color_space = inked() ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg_.dct_method = JDCT_ISLOW;  // The one that gives the same bits on every machine.
        guarded([&] {
            jpeg_start_decompress(&jpeg_);
            for (int y = 0; y < size.height; ++y) {
                auto* row = reinterpret_cast<JSAMPROW>(pixels.row(y));
                jpeg_read_scanlines(&jpeg_, &row, 1);
            }
            jpeg_finish_decompress(&jpeg_);
        });
        if (!inked()) return;
        const int invert = jpeg_.saw_Adobe_marker != 0 ? 255 : 0;
        for (Pixel& pixel : pixels) {
            const auto [c, m, y] = pixel.colour;
            pixel = {from_inks(c ^ invert, m ^ invert, y ^ invert, pixel.alpha ^ invert)};
        }
    }

private:
    bool inked() const { return jpeg_.num_components == 4; }

    void read_markers() {
        std::string profile;
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.starts_with("Exif\0\0"sv) && orientation == 1)
                orientation = exif_orientation(data.substr(6));
            if (data.starts_with("ICC_PROFILE")) profile += data;
        }
        inked() ? note_inks() : check_profile(profile);
    }

    [[noreturn]] static void on_error(j_common_ptr jpeg) {
        std::longjmp(static_cast<JpegPicture*>(jpeg->client_data)->escape_, 1);
    }

    /// libjpeg only warns of damage, and goes on with made-up pixels.
    static void on_message(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        const bool in_header = static_cast<JpegPicture*>(jpeg->client_data)->jpeg_.input_scan_number == 0;
        const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                              code == JWRN_NOT_SEQUENTIAL || (code == JWRN_EXTRANEOUS_DATA && in_header);
        if (level < 0 && !harmless) on_error(jpeg);
    }

    static boolean fill(j_decompress_ptr jpeg) {
        auto& self = *static_cast<JpegPicture*>(jpeg->client_data);
        jpeg->src->next_input_byte = self.bytes_.data();
        jpeg->src->bytes_in_buffer =
            std::fread(self.bytes_.data(), 1, self.bytes_.size(), self.stream_.get());
        if (jpeg->src->bytes_in_buffer == 0) ERREXIT(jpeg, JERR_INPUT_EOF);
        return TRUE;
    }

    static void skip(j_decompress_ptr jpeg, long count) {
        for (; count > 0; --count) {
            if (jpeg->src->bytes_in_buffer == 0) fill(jpeg);
            ++jpeg->src->next_input_byte;
            --jpeg->src->bytes_in_buffer;
        }
    }

    /// An error jumps out of `calls`, which must therefore own nothing.
    template <class Calls>
    void guarded(const Calls& calls) {
        if (setjmp(escape_) != 0) refuse();
        calls();
    }

    [[noreturn]] void refuse() {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (errors_.msg_code == JERR_IMAGE_TOO_BIG) {
            set_size(jpeg_.image_width, jpeg_.image_height);
            refuse_variant("a JPEG past that format's limit of 65500 pixels a side");
        }
        if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED)
            refuse_variant("a 12-bit, lossless or damaged JPEG");
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
        refuse_damaged("JPEG", message.data());
    }

    Stream stream_ = open_stream();
    /// Given 512 bytes or more at once, libjpeg-turbo takes a short cut that lets bad Huffman codes pass.
    std::array<JOCTET, 500> bytes_{};
    jpeg_source_mgr source_{
        nullptr, 0, [](j_decompress_ptr) {}, fill, skip, jpeg_resync_to_restart, [](j_decompress_ptr) {}};
    jpeg_error_mgr errors_{};
    jpeg_decompress_struct jpeg_{};
    std::jmp_buf escape_{};
};

}  // namespace

std::unique_ptr<PictureFile> open_jpeg_picture(const std::filesystem::path& path) {
    auto picture = std::make_unique<JpegPicture>(path);
    picture->open();
    return picture;
}

}  // namespace thalweg
