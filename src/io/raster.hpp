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
#include "io/reading.hpp"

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
    /// The memory that reading takes, besides its result.
    std::uint64_t working_bytes = 0;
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

enum class GdalFormat { tiff, hgt, bil };
std::unique_ptr<RasterFile> open_with_gdal(const std::filesystem::path& path, GdalFormat format);
std::unique_ptr<RasterFile> open_ascii_grid(const std::filesystem::path& path);
std::unique_ptr<RasterFile> open_raw(const std::filesystem::path& path, int sample_bits);
std::unique_ptr<RasterFile> open_png_raster(const std::filesystem::path& path);
std::unique_ptr<RasterFile> open_exr(const std::filesystem::path& path);

/// Refuses a size that is past the limits, and otherwise sets it.
void set_raster_size(RasterHeader& header, const std::filesystem::path& path, std::int64_t width,
                     std::int64_t height);

/// Takes the coordinate system from the .prj file beside `path`, if the header has none and there is one.
void read_prj(RasterHeader& header, const std::filesystem::path& path);

/// Refuses a picture in which two channels of a pixel differ by more than colour management explains.
void require_grey(const std::filesystem::path& path, double first, double second, double white);

}  // namespace thalweg
