#include "io/painting.hpp"

#include <fmt/core.h>

#include <array>

#include "core/parallel.hpp"
#include "io/picture_file.hpp"
#include "io/raster.hpp"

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

std::unique_ptr<PictureFile> open_picture(const fs::path& path) {
    const std::string start = read_signature(path, "painting", 64);
    const auto holds = [&](std::size_t offset, std::string_view text) {
        return start.compare(offset, text.size(), text) == 0;
    };
    if (holds(0, "\x89PNG")) return open_png_picture(path);
    if (holds(0, "\xff\xd8")) return open_jpeg_picture(path);
    if (holds(0, "RIFF") && holds(8, "WEBP")) return open_webp_picture(path);
    if (is_tiff(start)) return open_tiff_picture(path);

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
    return file.orientation >= 5 ? PaintingSize{file.size.height, file.size.width} : file.size;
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
    Grid<Pixel> pixels(file->size.width, file->size.height);
    file->read(pixels);
    if (file->orientation != 1) {
        pixels = turn_upright(ctx, *file, pixels);
        file->notes.push_back(
            fmt::format("it was turned upright, as its orientation tag ({}) asks", file->orientation));
    }
    return {std::move(pixels), std::move(file->notes)};
}

}  // namespace thalweg
