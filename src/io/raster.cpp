#include "io/raster.hpp"

#include <fmt/core.h>

#include <cmath>
#include <sstream>

namespace thalweg {

namespace fs = std::filesystem;

void set_raster_size(RasterHeader& header, const fs::path& path, std::int64_t width, std::int64_t height) {
    check_image_size(path, width, height, "Crop or shrink it first, with gdal_translate for one");
    if (width < 2 || height < 2) {
        refuse_file(path, fmt::format("{} x {} samples cover no ground", width, height),
                    "Export a larger area");
    }
    header.width = static_cast<int>(width);
    header.height = static_cast<int>(height);
}

void read_prj(RasterHeader& header, const fs::path& path) {
    const std::string text = read_sidecar(path, ".prj").text;
    if (header.crs.empty()) header.crs = text;
    // ArcInfo's older form names the unit of height, which GDAL passes over.
    std::istringstream words(lower_case(text));
    for (std::string word, unit; header.height_unit.empty() && words >> word;) {
        if (word == "zunits" && words >> unit && unit != "no") header.height_unit = unit;
    }
}

void require_grey(const fs::path& path, double first, double second, double white) {
    constexpr double kTolerance = 0.012;
    if (std::abs(first - second) <= kTolerance * white) return;
    refuse_file(path, "this is a colour picture, not heights",
                "Export the heights as 16-bit grey or as a GeoTIFF");
}

std::unique_ptr<RasterFile> open_raster(const fs::path& path) {
    const std::string signature = read_signature(path, "elevation file", 4);
    const std::string extension = lower_case(path.extension().string());

    // These have no signature, and their first samples may look like one.
    if (extension == ".hgt") return open_with_gdal(path, GdalFormat::hgt);
    if (extension == ".bil" || extension == ".flt") return open_with_gdal(path, GdalFormat::bil);
    if (extension == ".r16" || extension == ".raw") return open_raw(path, 16);
    if (extension == ".r32") return open_raw(path, 32);

    if (is_tiff(signature)) return open_with_gdal(path, GdalFormat::tiff);
    if (signature == "\x89PNG") return open_png_raster(path);
    if (signature == "v/1\x01") return open_exr(path);
    if (signature.starts_with("PK\x03\x04") || signature.starts_with("\x1f\x8b")) {
        refuse_file(path, "this is an archive", "Unpack it, and name the elevation file inside");
    }
    if (extension == ".asc" || lower_case(signature) == "ncol") return open_ascii_grid(path);
    if (extension == ".tif" || extension == ".tiff" || extension == ".png" || extension == ".exr") {
        refuse_file(path, fmt::format("it does not begin as a {} file does", extension), kFetchAgain);
    }
    refuse_file(path, "this is not a GeoTIFF, .asc, .hgt, .bil, PNG, EXR, .r16 or .raw file",
                "Convert it to GeoTIFF, with gdal_translate for one");
}

}  // namespace thalweg
