#include "io/painting.hpp"

#include <fmt/core.h>

#include <array>

#include "core/parallel.hpp"
#include "io/picture_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct OtherFormat {
    std::size_t offset;
    std::string_view signature;
    std::string_view name;
};

constexpr std::array<OtherFormat, 21> kOtherFormats{{
    {0, "8BPS", "a Photoshop document (PSD)"},
    {0, "gimp xcf", "a GIMP document (XCF)"},
    {38, "application/x-krita", "a Krita document (KRA)"},
    {38, "image/openraster", "an OpenRaster document (ORA)"},
    {0, "PK\x03\x04", "a ZIP archive, or an editor's own document"},
    {0, "PDN3", "a Paint.NET document"},
    {0, "CSFCHUNK", "a Clip Studio document"},
    {0, "\0\xffKA"sv, "an Affinity document"},
    {0, "GIF8", "a GIF picture"},
    {0, "BM", "a BMP picture"},
    {0, "%PDF", "a PDF document"},
    {0, "<svg", "an SVG drawing"},
    {0, "<?xml", "an SVG drawing or other XML"},
    {4, "ftypavi", "an AVIF picture"},
    {4, "ftyp", "a HEIF picture or a video"},
    {0, "\xff\x0a", "a JPEG XL picture"},
    {4, "JXL ", "a JPEG XL picture"},
    {4, "jP  ", "a JPEG 2000 picture"},
    {0, "v/1\x01", "an OpenEXR picture"},
    {0, "DDS ", "a DDS texture"},
    {0, "qoif", "a QOI picture"},
}};

using Opener = std::unique_ptr<PictureFile> (*)(const fs::path&);

std::string read_start(const fs::path& path) {
    return read_signature(path, "painting", 64);
}

/// Null if it starts as none of the formats does.
Opener opener_for(std::string_view start) {
    if (start.starts_with("\x89PNG")) return open_png_picture;
    if (start.starts_with("\xff\xd8")) return open_jpeg_picture;
    if (start.starts_with("RIFF") && start.substr(8, 4) == "WEBP") return open_webp_picture;
    return is_tiff(start) ? open_tiff_picture : nullptr;
}

std::unique_ptr<PictureFile> open_picture(const fs::path& path) {
    const std::string start = read_start(path);
    if (const Opener open = opener_for(start)) return open(path);

    const auto holds = [&](std::size_t offset, std::string_view text) {
        return start.compare(offset, text.size(), text) == 0;
    };
    constexpr std::string_view kCure = "Export it from your editor as PNG";
    for (const OtherFormat& other : kOtherFormats) {
        if (holds(other.offset, other.signature))
            refuse_file(path, fmt::format("this is {}, not a PNG, JPEG, WebP or TIFF file", other.name),
                        kCure);
    }
    if (holds(0, "version https://git-lfs"))
        refuse_file(path, "this is a Git LFS pointer, not the painting", "Run git lfs pull");
    refuse_file(path, "this is not a PNG, JPEG, WebP or TIFF file, or its start is damaged", kCure);
}

PaintingSize upright_size(const PictureFile& file) {
    const std::uint64_t grid_bytes = sizeof(Pixel) * file.width * file.height;
    const std::uint64_t peak_bytes =
        grid_bytes + file.working_bytes + (file.orientation != 1 ? grid_bytes : 0);
    if (file.orientation >= 5) return {file.height, file.width, peak_bytes};
    return {file.width, file.height, peak_bytes};
}

Grid<Pixel> turn_upright(const Context& ctx, const PictureFile& file, const Grid<Pixel>& stored) {
    const int turn = file.orientation;
    const bool from_right = turn == 2 || turn == 3 || turn == 7 || turn == 8;
    const bool from_bottom = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    const PaintingSize size = upright_size(file);
    return make_grid(ctx, Frame{size.width, size.height}, [&](int x, int y) {
        if (turn >= 5) std::swap(x, y);
        return stored(from_right ? stored.width() - 1 - x : x, from_bottom ? stored.height() - 1 - y : y);
    });
}

}  // namespace

PaintingSize inspect_painting(const fs::path& path) {
    return upright_size(*open_picture(path));
}

Painting read_painting(const Context& ctx, const fs::path& path) {
    const std::unique_ptr<PictureFile> file = open_picture(path);
    Grid<Pixel> pixels(file->width, file->height);
    file->read(pixels);
    if (file->orientation != 1) {
        pixels = turn_upright(ctx, *file, pixels);
        file->notes.push_back(
            fmt::format("it was turned upright, as its orientation tag ({}) asks", file->orientation));
    }
    return {std::move(pixels), std::move(file->notes)};
}

bool is_picture(const fs::path& path) {
    return opener_for(read_start(path)) != nullptr;
}

}  // namespace thalweg
