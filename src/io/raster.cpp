#include "io/raster.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "core/error.hpp"
#include "io/elevation.hpp"

namespace thalweg {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

std::string read_signature(const fs::path& path, std::string_view kind, std::size_t bytes) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) {
        refuse_file(path, "there is no such file",
                    fmt::format("Give the path of the {} on this machine", kind));
    }
    if (error) refuse_file(path, error.message(), "Check the path and its permissions");
    if (!fs::is_regular_file(status))
        refuse_file(path, "this is not a plain file", fmt::format("Name the {} itself", kind));
    std::ifstream file(path, std::ios::binary);
    if (!file) refuse_file(path, std::generic_category().message(errno), "Check its permissions");
    std::string signature(bytes, '\0');
    file.read(signature.data(), std::ssize(signature));
    if (file.gcount() == 0) refuse_file(path, "the file is empty", kFetchAgain);
    return signature;
}

bool is_tiff(std::string_view signature) {
    const std::string_view start = signature.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

void refuse_file(const fs::path& path, std::string_view fault, std::string_view cure) {
    throw InputError(fmt::format("{}: {}. {}.", path.string(), fault, cure));
}

void set_raster_size(RasterHeader& header, const fs::path& path, std::int64_t width, std::int64_t height) {
    if (width > kMaxImageSide || height > kMaxImageSide || width * height > kMaxImagePixels) {
        refuse_file(path,
                    fmt::format("{} x {} samples is past the limit of {} a side and 1 Gpx in all", width,
                                height, kMaxImageSide),
                    "Crop or shrink it first, with gdal_translate for one");
    }
    if (width < 2 || height < 2) {
        refuse_file(path, fmt::format("{} x {} samples cover no ground", width, height),
                    "Export a larger area");
    }
    header.width = static_cast<int>(width);
    header.height = static_cast<int>(height);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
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
    if (signature == "\x89PNG") return open_with_gdal(path, GdalFormat::png);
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
