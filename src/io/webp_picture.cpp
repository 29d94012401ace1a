#include <webp/decode.h>

#include "io/picture_file.hpp"

namespace thalweg {
namespace {

std::size_t little_endian(std::string_view bytes) {
    std::size_t value = 0;
    for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[i]);
    return value;
}

class WebpPicture : public PictureFile {
public:
    explicit WebpPicture(const std::filesystem::path& path) : PictureFile(path) {
        // libwebp would take a vast canvas for damage.
        if (const std::string canvas = chunk("VP8X"); canvas.size() >= 10) {
            const auto side = [&](int at) {
                return static_cast<int>(little_endian(canvas.substr(at, 3))) + 1;
            };
            set_size(side(4), side(7));
            read_exif(chunk("EXIF"));
        }
        constexpr std::size_t kHeaderBytes = 64;
        const std::string start = load(0, kHeaderBytes);
        WebPBitstreamFeatures features{};
        check(WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(start.data()), start.size(), &features));
        if (features.has_animation != 0) refuse_variant("an animated WebP");
        set_size(features.width, features.height);
        file_bytes_ = little_endian(start.substr(4, 4)) + 8;
        if (file_bytes_ > std::filesystem::file_size(path)) check(VP8_STATUS_NOT_ENOUGH_DATA);
        // Lossless pixels, and those of a lossy file's alpha, are first decoded whole.
        working_bytes = file_bytes_ + (sizeof(Pixel) + 1) * width * height;
    }

    void read(Grid<Pixel>& pixels) override {
        const std::string bytes = load(0, file_bytes_);
        WebPDecoderConfig config;
        if (WebPInitDecoderConfig(&config) == 0) check(VP8_STATUS_INVALID_PARAM);
        config.output.colorspace = MODE_RGBA;
        config.output.is_external_memory = 1;
        config.output.u.RGBA = {reinterpret_cast<std::uint8_t*>(pixels.data()), width * 4, pixels.size() * 4};
        check(WebPDecode(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &config));
        check_profile(chunk("ICCP"));
    }

private:
    /// Fewer bytes where the file ends.
    std::string load(std::size_t at, std::size_t count) const {
        if (std::fseek(stream_.get(), static_cast<long>(at), SEEK_SET) != 0) return {};
        std::string bytes(count, '\0');
        bytes.resize(std::fread(bytes.data(), 1, count, stream_.get()));
        return bytes;
    }

    /// Empty if there is none. libwebpdemux would want the whole file in memory.
    std::string chunk(std::string_view name) const {
        constexpr int kMostChunks = 16;
        std::size_t at = 12;
        for (int i = 0; i < kMostChunks; ++i) {
            const std::string head = load(at, 8);
            if (head.size() < 8) break;
            const std::size_t length = little_endian(head.substr(4));
            if (head.starts_with(name)) return load(at + 8, std::min(length, kLongestProfile));
            at += 8 + length + length % 2;
        }
        return {};
    }

    void check(VP8StatusCode status) const {
        if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
        if (status == VP8_STATUS_NOT_ENOUGH_DATA) refuse_damaged(path_, "WebP", "it ends early");
        if (status != VP8_STATUS_OK) refuse_damaged(path_, "WebP", "its pixels cannot be decoded");
    }

    Stream stream_ = open_stream(path_);
    std::size_t file_bytes_ = 0;
};

}  // namespace

std::unique_ptr<PictureFile> open_webp_picture(const std::filesystem::path& path) {
    return std::make_unique<WebpPicture>(path);
}

}  // namespace thalweg
