#include "io/png_reader.hpp"
#include "io/raster.hpp"

namespace thalweg {
namespace {

class PngRaster : public RasterFile {
public:
    explicit PngRaster(const std::filesystem::path& path) : path_(path), reader_(path) {
        set_raster_size(header, path, reader_.width(), reader_.height());
        header.integers = true;
        header.white = 0xffff;
    }

    /// The passes of an interlaced file are taken one by one, so that only a row is held.
    Grid<float> read(std::vector<std::string>& /*notes*/) override {
        bool interlaced = false;
        reader_.guarded([&](png_structp png, png_infop info) {
            png_set_expand_16(png);
            png_read_update_info(png, info);
            channels_ = png_get_channels(png, info);
            interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
        });
        Grid<float> values(header.width, header.height);
        if (!interlaced) read_pass(values, 0, 0, 1, 1);
        for (int pass = 0; interlaced && pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
            read_pass(values, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass), PNG_PASS_COL_OFFSET(pass),
                      PNG_PASS_ROW_OFFSET(pass));
        }
        reader_.guarded([](png_structp png, png_infop) { png_read_end(png, nullptr); });
        return values;
    }

private:
    void read_pass(Grid<float>& values, int first_x, int first_y, int step_x, int step_y) {
        if (first_x >= header.width) return;
        std::vector<png_byte> row(std::size_t{2} * channels_ * header.width);
        for (int y = first_y; y < header.height; y += step_y) {
            reader_.guarded([&](png_structp png, png_infop) { png_read_row(png, row.data(), nullptr); });
            const png_byte* pixel = row.data();
            for (int x = first_x; x < header.width; x += step_x, pixel += 2 * channels_)
                values(x, y) = decode(pixel);
        }
    }

    float decode(const png_byte* pixel) const {
        const auto sample = [&](int channel) { return pixel[2 * channel] << 8 | pixel[2 * channel + 1]; };
        if (channels_ % 2 == 0 && sample(channels_ - 1) == 0) return kVoid;
        for (int colour = 1; channels_ >= 3 && colour < 3; ++colour)
            require_grey(path_, sample(0), sample(colour), header.white);
        return static_cast<float>(sample(0));
    }

    std::filesystem::path path_;
    PngReader reader_;
    /// Grey or RGB, with or without alpha.
    int channels_ = 0;
};

}  // namespace

std::unique_ptr<RasterFile> open_png_raster(const std::filesystem::path& path) {
    return std::make_unique<PngRaster>(path);
}

}  // namespace thalweg
