#include <webp/decode.h>

#include "io/picture_file.hpp"

namespace thalweg {
namespace {

class WebpPicture : public PictureFile {
public:
    explicit WebpPicture(const std::filesystem::path& path) : PictureFile(path) {
        constexpr std::size_t kHeaderBytes = 64;
        load(kHeaderBytes);
        WebPBitstreamFeatures features{};
        check(WebPGetFeatures(data(), bytes_.size(), &features));
        if (features.has_animation != 0) refuse_variant("an animated WebP");
        set_size(features.width, features.height);
    }

    void read(Grid<Pixel>& pixels) override {
        load(std::min<std::size_t>(chunk_bytes(0) + 8, std::filesystem::file_size(path_)));
        if (bytes_.size() < chunk_bytes(0) + 8) check(VP8_STATUS_NOT_ENOUGH_DATA);
        WebPDecoderConfig config;
        WebPInitDecoderConfig(&config);
        config.output.colorspace = MODE_RGBA;
        config.output.is_external_memory = 1;
        config.output.u.RGBA = {reinterpret_cast<std::uint8_t*>(pixels.data()), size.width * 4,
                                pixels.size() * 4};
        check(WebPDecode(data(), bytes_.size(), &config));

        constexpr std::size_t kProfileAt = 30;  // Straight after the extended header.
        if (bytes_.size() > kProfileAt + 8 && bytes_.compare(kProfileAt, 4, "ICCP") == 0)
            check_profile(std::string_view(bytes_).substr(kProfileAt + 8, chunk_bytes(kProfileAt)));
    }

private:
    const std::uint8_t* data() const { return reinterpret_cast<const std::uint8_t*>(bytes_.data()); }

    void load(std::size_t count) {
        bytes_.resize(count);
        bytes_.resize(std::fread(bytes_.data(), 1, count, open_stream().get()));
    }

    std::size_t chunk_bytes(std::size_t at) const {
        std::size_t count = 0;
        for (std::size_t i = 7; i >= 4; --i) count = count << 8 | data()[at + i];
        return count;
    }

    void check(VP8StatusCode status) const {
        if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
        if (status == VP8_STATUS_NOT_ENOUGH_DATA) refuse_damaged("WebP", "it ends early");
        if (status != VP8_STATUS_OK) refuse_damaged("WebP", "its pixels cannot be decoded");
    }

    std::string bytes_;
};

}  // namespace

std::unique_ptr<PictureFile> open_webp_picture(const std::filesystem::path& path) {
    return std::make_unique<WebpPicture>(path);
}

}  // namespace thalweg
