#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "io/picture_file.hpp"

namespace thalweg {
namespace {

constexpr int kFull = 65535;

std::uint8_t to_byte(int value) {
    return static_cast<std::uint8_t>((value + 128) / 257);
}

/// Reads the samples itself where it can: libtiff's RGBA interface premultiplies, and knows few layouts.
class TiffPicture : public PictureFile {
public:
    explicit TiffPicture(const std::filesystem::path& path) : PictureFile(path) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
        if (!options) throw std::bad_alloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
        tiff_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
        if (fault_.starts_with(path.string() + ": ")) fault_.erase(0, path.string().size() + 2);
        if (!tiff_) refuse_damaged(path_, "TIFF", fault_);
        set_size(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
        orientation = std::clamp<int>(field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
        read_layout();
        measure_blocks();

        std::uint32_t length = 0;
        const char* profile = nullptr;
        TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &length, &profile);
        model_ == PHOTOMETRIC_SEPARATED
            ? note_inks()
            : check_profile({profile, std::min<std::size_t>(length, kLongestProfile)});
    }

    void read(Grid<Pixel>& pixels) override {
        fault_.clear();  // So far it can only be about a tag that we do not need.
        colours_ == 0 ? read_converted(pixels) : read_blocks(pixels);
    }

private:
    /// Up to four colours and an alpha.
    using Samples = std::array<int, 5>;

    static int on_error(TIFF*, void* self, const char*, const char* format, va_list arguments) {
        std::array<char, 1024> message{};
        std::vsnprintf(message.data(), message.size(), format, arguments);
        std::string& fault = static_cast<TiffPicture*>(self)->fault_;
        if (fault.empty()) fault = message.data();
        return 1;
    }

    /// These codecs only warn of damage.
    static int on_warning(TIFF* tiff, void* self, const char* module, const char* format, va_list arguments) {
        const std::string_view from = module == nullptr ? "" : module;
        const bool damage = from == "JPEGLib" || from == "PackBitsDecode" || from.starts_with("Fax");
        return damage ? on_error(tiff, self, module, format, arguments) : 1;
    }

    template <class T>
    T field(std::uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    void check(bool ok) const {
        if (!ok || !fault_.empty())
            refuse_damaged(path_, "TIFF", fault_.empty() ? "its layout makes no sense" : fault_);
    }

    void read_layout() {
        bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        samples_ = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        // The tag is required, and has no default. This is the guess of libtiff's own RGBA interface.
        std::uint16_t model = samples_ < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
        TIFFGetField(tiff_.get(), TIFFTAG_PHOTOMETRIC, &model);
        model_ = model;
        planar_ = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const int format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        if (bits_ < 1 || bits_ > 16 || (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID))
            refuse_variant("a TIFF of signed, floating-point or 32-bit samples, like an elevation file");
        if (TIFFIsCODECConfigured(field<std::uint16_t>(TIFFTAG_COMPRESSION)) == 0)
            refuse_variant("a TIFF with an unknown compression");

        if (model_ <= PHOTOMETRIC_MINISBLACK || model_ == PHOTOMETRIC_PALETTE) colours_ = 1;
        if (model_ == PHOTOMETRIC_RGB) colours_ = 3;
        if (model_ == PHOTOMETRIC_SEPARATED) colours_ = 4;
        if (samples_ < colours_ || samples_ > 16) refuse_variant("a TIFF with an odd set of channels");
        if (model_ == PHOTOMETRIC_PALETTE &&
            TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &reds_, &greens_, &blues_) == 0)
            refuse_damaged(path_, "TIFF", "its palette is missing");
        // Writers widen a byte by 256 or by 257, and its high byte is right for both. Some do not widen it.
        for (const std::uint16_t* map : {reds_, greens_, blues_}) {
            if (map != nullptr && *std::max_element(map, map + (1 << bits_)) > 255) palette_shift_ = 8;
        }

        // An extra channel of no stated kind is a saved selection, not transparency.
        std::uint16_t extras = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
        if (extras > 0 && samples_ > colours_) alpha_kind_ = kinds[0];
    }

    /// A block is a tile or a strip.
    void measure_blocks() {
        const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
        const std::int64_t columns = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
        const std::int64_t rows =
            tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                  : std::min<std::int64_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
        if (columns < 1 || rows < 1) refuse_damaged(path_, "TIFF", "its layout makes no sense");
        check_tile_size(path_, width, height, columns, rows);
        block_width_ = static_cast<int>(columns);
        block_height_ = static_cast<int>(rows);
        // A block is held both as it is stored and unpacked.
        const std::uint64_t block_bytes = (columns * samples_ * bits_ + 7) / 8 * rows;
        working_bytes = block_bytes + std::min<std::uint64_t>(block_bytes, std::filesystem::file_size(path_));
    }

    /// YCbCr and Lab.
    void read_converted(Grid<Pixel>& pixels) {
        std::array<char, 1024> reason{};
        if (TIFFRGBAImageOK(tiff_.get(), reason.data()) == 0)
            refuse_variant("a TIFF in an unusual colour model");
        auto* words = reinterpret_cast<std::uint32_t*>(pixels.data());
        // Asking for the file's own orientation leaves the rows as they are stored.
        check(TIFFReadRGBAImageOriented(tiff_.get(), width, height, words, orientation, 1) != 0);
        for (Pixel& pixel : pixels) {
            std::uint32_t abgr = 0;
            std::memcpy(&abgr, &pixel, sizeof abgr);
            pixel = {rgb(TIFFGetR(abgr) << 16 | TIFFGetG(abgr) << 8 | TIFFGetB(abgr))};
        }
    }

    void read_blocks(Grid<Pixel>& pixels) {
        const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
        const std::int64_t row_bytes =
            (std::int64_t{block_width_} * (planar_ ? 1 : samples_) * bits_ + 7) / 8;
        const std::int64_t plane_bytes = row_bytes * block_height_;
        const int planes = planar_ ? channels() : 1;
        Buffer<std::uint8_t> block(plane_bytes * planes + 2);  // `sample` reads ahead.

        for (int top = 0; top < height; top += block_height_) {
            const int rows = std::min(block_height_, height - top);
            for (int left = 0; left < width; left += block_width_) {
                for (int plane = 0; plane < planes; ++plane)
                    read_block(left, top, plane, &block[plane * plane_bytes],
                               tiled ? plane_bytes : rows * row_bytes);
                const int columns = std::min(block_width_, width - left);
                for (int y = 0; y < rows; ++y)
                    convert_row(&block[y * row_bytes], plane_bytes, columns, pixels.row(top + y) + left);
            }
        }
    }

    void read_block(int left, int top, int plane, std::uint8_t* out, std::int64_t bytes) {
        TIFF* tiff = tiff_.get();
        check(bytes ==
              (TIFFIsTiled(tiff) != 0
                   ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), out, bytes)
                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), out, bytes)));
    }

    int channels() const { return colours_ + (alpha_kind_ == EXTRASAMPLE_UNSPECIFIED ? 0 : 1); }

    int sample(const std::uint8_t* row, int index) const {
        if (bits_ == 8) return row[index];
        if (bits_ == 16) return reinterpret_cast<const std::uint16_t*>(row)[index];
        const std::uint8_t* at = row + index * bits_ / 8;
        return (at[0] << 16 | at[1] << 8 | at[2]) >> (24 - bits_ - index * bits_ % 8) & ((1 << bits_) - 1);
    }

    void convert_row(const std::uint8_t* row, std::int64_t plane_bytes, int columns, Pixel* out) const {
        Samples last{-1};
        for (int x = 0; x < columns; ++x) {
            Samples stored{};
            for (int c = 0; c < channels(); ++c)
                stored[c] = planar_ ? sample(row + c * plane_bytes, x) : sample(row, x * samples_ + c);
            out[x] = stored == last ? out[x - 1] : to_pixel(stored);
            last = stored;
        }
    }

    Pixel to_pixel(const Samples& stored) const {
        const int most = (1 << bits_) - 1;
        const auto scaled = [&](int c, std::int64_t full) {
            return to_byte(
                static_cast<int>(std::min<std::int64_t>(kFull, stored[c] * std::int64_t{kFull} / full)));
        };
        const std::uint8_t alpha = channels() > colours_ ? scaled(colours_, most) : 255;
        const int full = alpha_kind_ == EXTRASAMPLE_ASSOCALPHA ? std::max(stored[colours_], 1) : most;
        const auto value = [&](int c) { return scaled(c, full); };
        if (model_ == PHOTOMETRIC_RGB) return {{value(0), value(1), value(2)}, alpha};
        if (model_ == PHOTOMETRIC_SEPARATED)
            return {from_inks(value(0), value(1), value(2), value(3)), alpha};
        if (model_ == PHOTOMETRIC_PALETTE) {
            const auto entry = [&](const std::uint16_t* map) {
                return static_cast<std::uint8_t>(map[stored[0]] >> palette_shift_);
            };
            return {{entry(reds_), entry(greens_), entry(blues_)}, alpha};
        }
        const auto grey =
            static_cast<std::uint8_t>(model_ == PHOTOMETRIC_MINISWHITE ? 255 - value(0) : value(0));
        return {{grey, grey, grey}, alpha};
    }

    std::string fault_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
    int bits_ = 0;
    int samples_ = 0;
    int model_ = 0;
    bool planar_ = false;
    /// The samples that make a colour; 0 in a model that libtiff must convert.
    int colours_ = 0;
    int alpha_kind_ = EXTRASAMPLE_UNSPECIFIED;
    const std::uint16_t* reds_ = nullptr;
    const std::uint16_t* greens_ = nullptr;
    const std::uint16_t* blues_ = nullptr;
    int palette_shift_ = 0;
    int block_width_ = 0;
    int block_height_ = 0;
};

}  // namespace

std::unique_ptr<PictureFile> open_tiff_picture(const std::filesystem::path& path) {
    return std::make_unique<TiffPicture>(path);
}

}  // namespace thalweg
