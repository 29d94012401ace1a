// One interface over the painting formats: a header that is cheap to read, then the pixels.
#pragma once

#include <memory>
#include <string_view>

#include "io/painting.hpp"
#include "io/reading.hpp"

namespace thalweg {

static_assert(sizeof(Pixel) == 4, "The decoders write RGBA bytes straight into a grid");

/// Of a colour profile, only so much is read. Those of screens take a few kilobytes.
constexpr std::size_t kLongestProfile = 1 << 20;
constexpr std::string_view kExifLabel{"Exif\0\0", 6};

class PictureFile {
public:
    explicit PictureFile(std::filesystem::path path) : path_(std::move(path)) {}
    PictureFile(const PictureFile&) = delete;
    PictureFile& operator=(const PictureFile&) = delete;
    virtual ~PictureFile() = default;

    /// Fills a grid of its size, in the file's own order.
    virtual void read(Grid<Pixel>& pixels) = 0;

    /// As stored.
    int width = 0;
    int height = 0;
    /// The memory that `read` takes, besides the grid.
    std::uint64_t working_bytes = 0;
    /// As in TIFF and EXIF: 1 is upright, and 5 to 8 swap the sides.
    int orientation = 1;
    std::vector<std::string> notes;

protected:
    /// Refuses a size that is past the limits, and otherwise sets it.
    void set_size(std::int64_t columns, std::int64_t rows);
    /// Takes the orientation from an EXIF block, if it gives one.
    void read_exif(std::string_view exif);
    /// Notes an ICC profile unless it is sRGB.
    void check_profile(std::string_view profile);
    void note_colour_space(std::string_view space);
    void note_inks();
    [[noreturn]] void refuse_variant(std::string_view variant) const;

    std::filesystem::path path_;
};

std::unique_ptr<PictureFile> open_png_picture(const std::filesystem::path& path);
std::unique_ptr<PictureFile> open_jpeg_picture(const std::filesystem::path& path);
std::unique_ptr<PictureFile> open_webp_picture(const std::filesystem::path& path);
std::unique_ptr<PictureFile> open_tiff_picture(const std::filesystem::path& path);

/// White paper under perfect inks, each from 0 for none to 255.
constexpr Colour from_inks(int cyan, int magenta, int yellow, int black) {
    const auto left = [&](int ink) {
        return static_cast<std::uint8_t>(((255 - ink) * (255 - black) + 127) / 255);
    };
    return {left(cyan), left(magenta), left(yellow)};
}

}  // namespace thalweg
