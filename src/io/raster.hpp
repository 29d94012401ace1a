// One interface over the elevation formats: a header that is cheap to read, then the samples.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/grid.hpp"

namespace thalweg {

constexpr float kVoid = std::numeric_limits<float>::quiet_NaN();

/// From a pixel's corner to the map, as in GDAL: x = t[0] + t[1] column + t[2] row, and y likewise from t[3].
using GeoTransform = std::array<double, 6>;

struct RasterHeader {
    int width = 0;
    int height = 0;
    /// Empty for a bare image.
    std::optional<GeoTransform> transform;
    /// The coordinate system as WKT, or as the text of a .prj file; empty if there is none.
    std::string crs;
    /// As the file spells it; empty if it does not say.
    std::string height_unit;
    bool integers = false;
    /// The sample that stands for white in a picture of unsigned integers; else 0.
    double white = 0.0;
    /// Whether the samples were stored with a scale or an offset.
    bool scaled = false;
};

class RasterFile {
public:
    virtual ~RasterFile() = default;
    /// In the file's own order and unit, after its scale and offset. What it declares missing is `kVoid`.
    virtual Grid<float> read(std::vector<std::string>& notes) = 0;

    RasterHeader header;
};

/// Chooses among the formats below.
std::unique_ptr<RasterFile> open_raster(const std::filesystem::path& path);

enum class GdalFormat { tiff, png, hgt, bil };
std::unique_ptr<RasterFile> open_with_gdal(const std::filesystem::path& path, GdalFormat format);
std::unique_ptr<RasterFile> open_ascii_grid(const std::filesystem::path& path);
std::unique_ptr<RasterFile> open_raw(const std::filesystem::path& path, int sample_bits);
std::unique_ptr<RasterFile> open_exr(const std::filesystem::path& path);

/// A file's first `bytes`, padded with zeros. Refuses one that is missing or empty, calling it a `kind`.
std::string read_signature(const std::filesystem::path& path, std::string_view kind, std::size_t bytes);
bool is_tiff(std::string_view signature);

/// Throws the InputError "PATH: FAULT. CURE."
[[noreturn]] void refuse_file(const std::filesystem::path& path, std::string_view fault,
                              std::string_view cure);
constexpr std::string_view kFetchAgain = "Download or export it again";

/// Refuses a size that is past the limits, and otherwise sets it.
void set_raster_size(RasterHeader& header, const std::filesystem::path& path, std::int64_t width,
                     std::int64_t height);

std::string lower_case(std::string_view text);

}  // namespace thalweg
