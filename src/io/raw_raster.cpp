// Headerless heightmaps: square, unless Unreal's sidecar file gives their size.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/raster.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestSidecar = 4096;

struct RawLayout {
    std::int64_t width;
    std::int64_t height;
    int sample_bits;
};

/// Empty if there is no such file, or it is something else of the same name, such as a manifest.
std::optional<RawLayout> stated_layout(const Sidecar& sidecar, int sample_bits) {
    if (sidecar.text.size() > kLongestSidecar) return std::nullopt;
    const auto json = nlohmann::json::parse(sidecar.text, nullptr, false, true);
    const auto whole = [&](const char* key) -> std::int64_t {
        const bool usable = json.contains(key) && json[key].is_number_unsigned() && json[key] < 1 << 30;
        return usable ? json[key].get<std::int64_t>() : 0;
    };
    if (whole("width") == 0 || whole("height") == 0) return std::nullopt;
    // Epic's guide spells the key "bbp".
    const std::int64_t bits = std::max(whole("bpp"), whole("bbp"));
    if (bits != 0 && bits != 8 && bits != 16 && bits != 32) {
        refuse_file(sidecar.path, fmt::format("bpp is {}", bits), "Give 8, 16, or 32 for floats");
    }
    return RawLayout{whole("width"), whole("height"), bits != 0 ? static_cast<int>(bits) : sample_bits};
}

std::uint32_t swap_bytes(float sample) {
    const auto bits = static_cast<std::uint32_t>(sample);
    return (bits & 0xff) << 8 | bits >> 8;
}

/// Read in the wrong byte order ground is noise, whose steps average a third of the range.
bool looks_big_endian(const Grid<float>& values) {
    std::int64_t as_read = 0;
    std::int64_t swapped = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        as_read += std::abs(static_cast<std::int64_t>(values[i] - values[i - 1]));
        swapped += std::abs(std::int64_t{swap_bytes(values[i])} - swap_bytes(values[i - 1]));
    }
    return as_read > 6000 * std::ssize(values) && as_read > 8 * swapped;
}

class RawRaster : public RasterFile {
public:
    RawRaster(const fs::path& path, int sample_bits) : path_(path) {
        std::error_code error;
        const auto bytes = static_cast<std::int64_t>(fs::file_size(path, error));
        const Sidecar sidecar = read_sidecar(path, ".json");
        const std::optional<RawLayout> stated = stated_layout(sidecar, sample_bits);
        const std::int64_t side = std::llround(std::sqrt(static_cast<double>(bytes) * 8 / sample_bits));
        const RawLayout layout = stated.value_or(RawLayout{side, side, sample_bits});
        sample_bytes_ = layout.sample_bits / 8;
        if (layout.width * layout.height * sample_bytes_ != bytes) {
            const std::string shape =
                stated ? fmt::format("{} x {}", layout.width, layout.height) : "a square of";
            refuse_file(path,
                        fmt::format("{} bytes are not {} {}-bit samples", bytes, shape, layout.sample_bits),
                        fmt::format(R"(If it is cut short, export it again; if not, describe it in {} as )"
                                    R"({{"width": W, "height": H, "bpp": 8 or 16}})",
                                    sidecar.path.filename().string()));
        }
        set_raster_size(header, path, layout.width, layout.height);
        header.integers = layout.sample_bits < 32;
        header.white = header.integers ? (1 << layout.sample_bits) - 1 : 0;
    }

    Grid<float> read(std::vector<std::string>& notes) override {
        Grid<float> values(header.width, header.height);
        std::ifstream file(path_, std::ios::binary);
        std::string row(static_cast<std::size_t>(header.width) * sample_bytes_, '\0');
        for (int y = 0; y < header.height; ++y) {
            if (!file.read(row.data(), std::ssize(row))) {
                refuse_file(path_, fmt::format("row {} cannot be read", y), kFetchAgain);
            }
            for (int x = 0; x < header.width; ++x) {
                std::uint32_t bits = 0;
                for (int b = sample_bytes_ - 1; b >= 0; --b) {
                    bits = bits << 8 | static_cast<std::uint8_t>(row[x * sample_bytes_ + b]);
                }
                values(x, y) = header.integers ? static_cast<float>(bits) : std::bit_cast<float>(bits);
            }
        }
        if (sample_bytes_ == 2 && looks_big_endian(values)) {
            for (float& value : values) value = static_cast<float>(swap_bytes(value));
            notes.emplace_back(
                "The samples were read as big-endian, since they are noise the other way round.");
        }
        return values;
    }

private:
    fs::path path_;
    int sample_bytes_ = 0;
};

}  // namespace

std::unique_ptr<RasterFile> open_raw(const fs::path& path, int sample_bits) {
    return std::make_unique<RawRaster>(path, sample_bits);
}

}  // namespace thalweg
