#include <fmt/core.h>

#include <array>
#include <csetjmp>
#include <span>

#include "io/picture_file.hpp"

// These need <cstdio> before them, and each other in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace thalweg {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;
/// Each scan passes over the whole picture, and may take a few bytes. Editors write about ten.
constexpr int kMostScans = 100;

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
            jpeg_.progress = &progress_;
            // Not jpeg_save_markers, whose time grows with the square of their number.
            jpeg_set_marker_processor(&jpeg_, kExifMarker, on_marker);
            jpeg_set_marker_processor(&jpeg_, kProfileMarker, on_marker);
            jpeg_read_header(&jpeg_, TRUE);
        });
        set_size(jpeg_.image_width, jpeg_.image_height);
        read_exif(exif_);
        inked() ? note_inks() : check_profile(profile_);
        // A file of several scans is held whole, as coefficients.
        if (jpeg_has_multiple_scans(&jpeg_) == 0) return;
        for (const jpeg_component_info& part : std::span(jpeg_.comp_info, jpeg_.num_components))
            working_bytes += sizeof(JBLOCK) * part.width_in_blocks * part.height_in_blocks;
    }

    void read(Grid<Pixel>& pixels) override {
        jpeg_.out_color_space = inked() ? JCS_CMYK : JCS_EXT_RGBA;
        jpeg_.dct_method = JDCT_ISLOW;  // The one that gives the same bits on every machine.
        guarded([&] {
            jpeg_start_decompress(&jpeg_);
            for (int y = 0; y < height; ++y) {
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

    static JpegPicture& self_of(j_decompress_ptr jpeg) {
        return *static_cast<JpegPicture*>(jpeg->client_data);
    }

    static boolean on_marker(j_decompress_ptr jpeg) {
        JpegPicture& self = self_of(jpeg);
        const int high = next_byte(jpeg);
        self.marker_.resize(std::max((high << 8 | next_byte(jpeg)) - 2, 0));
        for (char& byte : self.marker_) byte = static_cast<char>(next_byte(jpeg));
        if (self.marker_.starts_with(kExifLabel) && self.exif_.empty()) self.exif_ = self.marker_;
        if (self.marker_.starts_with("ICC_PROFILE") && self.profile_.size() < kLongestProfile)
            self.profile_ += self.marker_;
        return TRUE;
    }

    static void on_progress(j_common_ptr jpeg) {
        if (static_cast<JpegPicture*>(jpeg->client_data)->jpeg_.input_scan_number > kMostScans)
            on_error(jpeg);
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
        JpegPicture& self = self_of(jpeg);
        jpeg->src->next_input_byte = self.bytes_.data();
        jpeg->src->bytes_in_buffer =
            std::fread(self.bytes_.data(), 1, self.bytes_.size(), self.stream_.get());
        if (jpeg->src->bytes_in_buffer == 0) ERREXIT(jpeg, JERR_INPUT_EOF);
        return TRUE;
    }

    static int next_byte(j_decompress_ptr jpeg) {
        if (jpeg->src->bytes_in_buffer == 0) fill(jpeg);
        --jpeg->src->bytes_in_buffer;
        return *jpeg->src->next_input_byte++;
    }

    static void skip(j_decompress_ptr jpeg, long count) {
        for (; count > 0; --count) next_byte(jpeg);
    }

    /// An error jumps out of `calls`, which must therefore own nothing.
    template <class Calls>
    void guarded(const Calls& calls) {
        if (setjmp(escape_) != 0) refuse();
        calls();
    }

    [[noreturn]] void refuse() {
        if (jpeg_.input_scan_number > kMostScans)
            refuse_variant(fmt::format("a JPEG past the limit of {} scans", kMostScans));
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (errors_.msg_code == JERR_IMAGE_TOO_BIG) {
            set_size(jpeg_.image_width, jpeg_.image_height);
            refuse_variant("a JPEG past that format's limit of 65500 pixels a side");
        }
        if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED)
            refuse_variant("a 12-bit, lossless or damaged JPEG");
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), message.data());
        refuse_damaged(path_, "JPEG", message.data());
    }

    Stream stream_ = open_stream(path_);
    /// Given 512 bytes or more at once, libjpeg-turbo takes a short cut that lets bad Huffman codes pass.
    std::array<JOCTET, 500> bytes_{};
    jpeg_source_mgr source_{
        nullptr, 0, [](j_decompress_ptr) {}, fill, skip, jpeg_resync_to_restart, [](j_decompress_ptr) {}};
    jpeg_progress_mgr progress_{.progress_monitor = on_progress};
    jpeg_error_mgr errors_{};
    jpeg_decompress_struct jpeg_{};
    std::jmp_buf escape_{};
    std::string marker_, exif_, profile_;
};

}  // namespace

std::unique_ptr<PictureFile> open_jpeg_picture(const std::filesystem::path& path) {
    auto picture = std::make_unique<JpegPicture>(path);
    picture->open();
    return picture;
}

}  // namespace thalweg
