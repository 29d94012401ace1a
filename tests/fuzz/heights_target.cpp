// The head is an ending (asc, r16 or r32), a size, a number whose bits choose the other options, and any
// sidecar file. The body is the elevation file.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "fuzz/targets.hpp"
#include "io/elevation.hpp"
#include "io/raster.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::fuzz {
namespace {

/// A grid past this is left unread: its cost has been stated, and a run would weigh that.
constexpr std::size_t kMostSamples = 1 << 16;
constexpr int kMostSize = 129;

ElevationOptions options_of(int size, int bits) {
    const auto has = [bits](int bit) { return (bits & bit) != 0; };
    ElevationOptions options{.flip_y = has(1),
                             .flip_x = has(1),
                             .smoothing_px = has(2) ? 1.5 : 0,
                             .height_unit = has(4) ? "ft" : "auto",
                             .voids = has(8) ? "sea" : "auto",
                             .size = size < 2 ? 0 : std::min(size, kMostSize),
                             .canvas = {17, 17, 10}};
    if (!has(16)) options.elevation_m = Range<double>{-100, 900};
    return options;
}

void expect_finite(const Grid<float>& height_m) {
    expect(std::ranges::all_of(height_m, [](float each) { return std::isfinite(each); }),
           "every height is finite");
}

bool run(std::string_view head, std::string_view body) {
    static const test::ScratchFolder folder;
    const std::string_view ending = take_until(head, " ");
    // Any other format is read by a library.
    const bool foreign = is_tiff(body) || body.starts_with("\x89PNG") || body.starts_with("v/1");
    if (ending != "r16" && ending != "r32" && (ending != "asc" || foreign)) return false;
    const int size = take_number(head);
    const ElevationOptions options = options_of(size, take_number(head));
    test::write_bytes(folder / "ground.json", std::string(head));
    const auto file = test::write_bytes(folder / fmt::format("ground.{}", ending), std::string(body));

    passes([&] { expect_finite(read_planet_relief({}, file, options).height_m); });
    ElevationProbe probe;
    if (!passes([&] { probe = probe_elevation(file, options); })) return false;
    const Frame& frame = probe.frame;
    expect(frame.width > 1 && frame.height > 1 && frame.cell_m > 0 &&
               std::isfinite(frame.extent_x_m() + frame.extent_y_m()),
           "the grid covers ground");
    expect(probe.peak_bytes > frame.size(), "the cost is stated");
    if (frame.size() > kMostSamples) return true;

    Elevation read;
    if (!passes([&] { read = read_elevation({}, file, options); })) return false;
    expect(read.frame == frame && read.height_m.size() == frame.size(),
           "the grid is the one that was probed");
    expect(std::abs(read.place.easting_m) + std::abs(read.place.northing_m) < 1e12,
           "the place is one that a stored world can have");
    expect_finite(read.height_m);
    return true;
}

Texts seeds() {
    std::string shorts, floats;
    for (int i = 0; i < 36; ++i) {
        shorts += {static_cast<char>(37 * i), static_cast<char>(i / 6)};
        const auto bytes =
            std::bit_cast<std::array<char, 4>>(i == 14 ? -9999.0F : 0.5F * static_cast<float>(i));
        floats.append(bytes.data(), bytes.size());
    }
    const char* rows = "0 1.5 2 3\n0 -9999 12.25 +7\n-9999 4 NA 1e2\n";
    return {fmt::format("asc 0 0\nncols 4\nnrows 3\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\n"
                        "NODATA_value -9999\n{}",
                        rows),
            fmt::format("asc 9 11\nNCOLS 4\rNROWS 3\rXLLCENTRE 100\rYLLCENTER 200\rDX 2,5\rDY 4\r{}", rows),
            fmt::format("asc 0 4\nncols 4 nrows 3 xllcorner 7.5 yllcorner 46 cellsize 0.0003\n{}", rows),
            fmt::format("asc 0 0\nncols 4 nrows 3 xllcorner -135 yllcorner -90 dx 90 dy 60\n{}", rows),
            fmt::format("r16 0 0\n{}", shorts),
            fmt::format("r16 0 3 {}\n{}", R"({"width": 9, "height": 8, "bbp": 8})", shorts),
            fmt::format("r32 0 16\n{}", floats),
            fmt::format("r32 0 10 {}\n{}", R"({"width": 12, "height": 3, "bpp": 32})", floats)};
}

Texts words() {
    return {"ncols", "nrows",  "xllcenter", "yllcentre", "cellsize", "dx",  "dy",           "nodata",
            "nan",   "inf",    "-1.#IND",   "*",         "-32768",   "1,5", "\xef\xbb\xbf", "\xff\xfe",
            "\x1a",  "3.4e38", "\"width\"", "\"bpp\"",   "r16",      "r32"};
}

}  // namespace

const Target kHeights{"heights", run, seeds, words};

}  // namespace thalweg::fuzz
