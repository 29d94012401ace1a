#include "io/elevation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "io/placement.hpp"
#include "io/raster.hpp"
#include "io/voids.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using Notes = std::vector<std::string>;

constexpr double kFootM = 0.3048;
constexpr double kSurveyFootM = 1200.0 / 3937.0;
/// No planet's relief comes near this; the lowest float and -999999 are past it.
constexpr double kImpossibleHeightM = 90'000.0;
/// What files use for a void, often without saying so.
constexpr std::array kVoidCodes{-9999.0F, -32767.0F, -32768.0F, 32767.0F, 65535.0F};
/// GDAL itself, and its cache.
constexpr std::uint64_t kReaderBytes = 128 << 20;

struct Source {
    std::unique_ptr<RasterFile> file;
    Placement placement;
};

std::unique_ptr<RasterFile> open_heights(const fs::path& path, const ElevationOptions& options) {
    std::unique_ptr<RasterFile> file = open_raster(path);
    const RasterHeader& header = file->header;
    if (!header.transform && header.integers && !options.elevation_m) {
        refuse_file(path, "a bare image of whole numbers does not say what heights they stand for",
                    "Give the heights of black and white in metres, with --source-elevation LO HI or "
                    "source.elevation_m");
    }
    return file;
}

Source open_source(const fs::path& path, const ElevationOptions& options) {
    std::unique_ptr<RasterFile> file = open_heights(path, options);
    const RasterHeader& header = file->header;
    Placement placement =
        header.transform ? place_on_map(path, header, options.size) : place_on_canvas(header, options.canvas);
    return {std::move(file), std::move(placement)};
}

std::optional<double> parse_height_unit(std::string_view text) {
    const std::string unit = lower_case(text);
    const auto has = [&](std::string_view part) { return unit.find(part) != std::string::npos; };
    if (has("ft") || has("foot") || has("feet")) return has("us") || has("survey") ? kSurveyFootM : kFootM;
    if (unit == "mm" || has("millimet")) return 0.001;
    if (unit == "cm" || has("centimet")) return 0.01;
    if (unit == "dm" || has("decimet")) return 0.1;
    if (unit == "km" || has("kilomet")) return 1000.0;
    if (unit == "m" || unit.starts_with("met")) return 1.0;
    return std::nullopt;
}

double height_unit_m(const Source& source, const ElevationOptions& options, Notes& notes) {
    const std::string& named = source.file->header.height_unit;
    std::optional<double> unit_m = parse_height_unit(options.height_unit);
    if (!unit_m) unit_m = parse_height_unit(named);
    if (!unit_m) unit_m = source.placement.height_unit_m;
    if (unit_m) {
        if (*unit_m != 1.0)
            notes.push_back(fmt::format("Heights were converted to metres from units of {:.7g} m.", *unit_m));
        return *unit_m;
    }
    if (std::abs(source.placement.map_unit_m - kFootM) < 1e-4) {
        notes.emplace_back(
            "The file names no unit of height, so heights were taken as feet, like its distances. "
            "If they are metres, set source.height_unit to \"m\".");
        return source.placement.map_unit_m;
    }
    if (!named.empty())
        notes.emplace_back(
            "The file's unit of height is not one that Thalweg knows, and was taken as metres.");
    return 1.0;
}

bool is_void_code(float sample) {
    return std::ranges::count(kVoidCodes, sample) > 0;
}

template <class Change>
void change_each(const Context& ctx, Grid<float>& values, const Change& change) {
    parallel_cells(ctx, Frame{values.width(), values.height()},
                   [&](std::size_t i) { values[i] = change(values[i]); });
}

/// Turns samples into metres, and those that cannot be heights into voids.
void convert_to_metres(const Context& ctx, Grid<float>& values, double unit_m, bool scaled) {
    // In small units the codes are ordinary heights.
    const bool has_codes = !scaled && unit_m > 0.3;
    change_each(ctx, values, [&](float sample) {
        if (has_codes && is_void_code(sample)) return kVoid;
        const double height_m = sample * unit_m;
        return std::abs(height_m) < kImpossibleHeightM ? static_cast<float>(height_m) : kVoid;
    });
}

Range<double> range_of(const Grid<float>& values) {
    Range<double> range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    for (const double value : values) {
        if (!std::isnan(value)) range = {std::min(range.lo, value), std::max(range.hi, value)};
    }
    return range;
}

void scale_bare_image(const Context& ctx, Grid<float>& values, const RasterHeader& header,
                      const std::optional<Range<double>>& elevation_m, Notes& notes) {
    if (header.white == 0.0) {
        change_each(ctx, values, [&](float sample) {
            return (sample < 0 && is_void_code(sample)) ||
                           (!header.integers && std::abs(sample) > kImpossibleHeightM)
                       ? kVoid
                       : sample;
        });
    }
    const Range<double> found = header.white > 0.0 ? Range<double>{0.0, header.white} : range_of(values);
    const bool normalised = !header.integers && found.lo > -0.1 && found.hi < 1.1;
    if (!elevation_m) {
        if (normalised)
            notes.emplace_back(
                "The heights, which lie between 0 and 1, were taken as metres. Scale them with "
                "--source-elevation LO HI.");
        return;
    }
    const Range<double> from = normalised ? Range<double>{0.0, 1.0} : found;
    if (header.white == 0.0 && !normalised) {
        notes.emplace_back(
            "The image's lowest and highest samples were set to the ends of the elevation range.");
    }
    change_each(ctx, values, [&](float sample) {
        return static_cast<float>(
            elevation_m->at((sample - from.lo) / (from.hi > from.lo ? from.hi - from.lo : 1.0)));
    });
}

void repair_voids(const Context& ctx, const fs::path& path, Grid<float>& height_m, double pixel_m,
                  const ElevationOptions& options, Notes& notes) {
    const auto voids =
        static_cast<std::size_t>(std::ranges::count_if(height_m, [](float h) { return std::isnan(h); }));
    if (voids == 0) return;
    if (voids == height_m.size()) {
        refuse_file(path, "every sample is void (nodata)",
                    "Choose a file that covers land, or correct its nodata value");
    }
    const auto describe = [&](std::size_t count) {
        return fmt::format("{} void sample{} ({:.3g} %)", count, count == 1 ? "" : "s",
                           100.0 * static_cast<double>(count) / static_cast<double>(height_m.size()));
    };
    std::size_t flooded = 0;
    if (options.voids != "fill") {
        // The first sample inland stands higher where pixels are larger.
        const double shore_m =
            options.voids == "sea" ? 2 * kImpossibleHeightM : std::clamp(0.5 * pixel_m, 3.0, 20.0);
        flooded =
            flood_sea_voids(height_m, static_cast<float>(options.sea_level_m), static_cast<float>(shore_m));
    }
    if (flooded > 0) {
        notes.push_back(fmt::format(
            "Took {} beyond the shore as sea. To make land of them, set source.voids to \"fill\".",
            describe(flooded)));
    }
    if (voids > flooded) {
        fill_voids(ctx, height_m);
        notes.push_back(fmt::format("Filled {} smoothly from the ground around.", describe(voids - flooded)));
    }
}

/// A survey clipped to a catchment often has 0 outside it, and does not say so. Zero is also the sea, so
/// the heights stay as they are.
void note_zero_margin(const Grid<float>& height_m, double pixel_m, Notes& notes) {
    int rim = 0;
    int walls = 0;
    const auto step_inside = [&](const auto& first, const auto& end) {
        const auto ground = std::find_if(first, end, [](float h) { return h != 0.0F; });
        if (ground == first || ground == end) return;
        ++rim;
        if (*ground > 2 * pixel_m) ++walls;
    };
    for (int y = 0; y < height_m.height(); ++y) {
        const std::span row(height_m.row(y), height_m.width());
        step_inside(row.begin(), row.end());
        step_inside(row.rbegin(), row.rend());
    }
    if (rim < height_m.height() / 4 || 2 * walls <= rim) return;
    notes.emplace_back(
        "The ground ends in a cliff above a margin at exactly 0 m, which was kept. If that margin is "
        "outside the survey, declare it with gdal_edit.py -a_nodata 0 and it will be filled.");
}

void flip(Grid<float>& values, const ElevationOptions& options) {
    for (int y = 0; options.flip_x && y < values.height(); ++y)
        std::reverse(values.row(y), values.row(y) + values.width());
    for (int y = 0; options.flip_y && y < values.height() / 2; ++y) {
        std::swap_ranges(values.row(y), values.row(y) + values.width(), values.row(values.height() - 1 - y));
    }
}

std::unique_ptr<RasterFile> open_planet(const fs::path& path, const ElevationOptions& options) {
    std::unique_ptr<RasterFile> file = open_heights(path, options);
    const RasterHeader& header = file->header;
    if (!header.transform) return file;
    const GeoTransform& to_map = *header.transform;
    // A grid of nodes has a row and a column more than a grid of cells.
    const auto spans = [](double step, int count, double degrees) {
        return std::abs(std::abs(step) * count - degrees) <= 1.01 * std::abs(step);
    };
    if (to_map[1] <= 0 || to_map[2] != 0 || to_map[4] != 0 || !spans(to_map[1], header.width, 360) ||
        !spans(to_map[5], header.height, 180)) {
        refuse_file(
            path, "it does not cover a whole planet in degrees of longitude and latitude",
            "Reproject it with gdalwarp -t_srs EPSG:4326 -te -180 -90 180 90, or make a flat world of it "
            "with `thalweg generate --source-file`");
    }
    return file;
}

/// Puts north at the top and 180 degrees west at the left.
void orient_planet(Grid<float>& values, const GeoTransform& to_map) {
    flip(values, {.flip_y = to_map[5] > 0});
    const int columns = values.width();
    const auto first = static_cast<int>(std::lround(std::remainder(-180 - to_map[0], 360.0) / to_map[1]));
    for (int y = 0; y < values.height(); ++y)
        std::rotate(values.row(y), values.row(y) + (first + columns) % columns, values.row(y) + columns);
}

}  // namespace

ElevationProbe probe_elevation(const fs::path& path, const ElevationOptions& options) {
    const Source source = open_source(path, options);
    const RasterHeader& header = source.file->header;
    const std::uint64_t file_bytes = sizeof(float) * header.width * header.height;
    const std::uint64_t grid_bytes = sizeof(float) * source.placement.frame.size();
    // Filling a file that is nearly all void takes a list of its samples and its coarser levels; smoothing
    // takes two more grids.
    const std::uint64_t peak_bytes =
        std::max({3 * file_bytes, file_bytes + header.working_bytes, file_bytes + grid_bytes,
                  options.smoothing_px > 0.0 ? 3 * grid_bytes : 0});
    return {header.transform.has_value(), header.width, header.height, source.placement.frame,
            peak_bytes + kReaderBytes};
}

Elevation read_elevation(const Context& ctx, const fs::path& path, const ElevationOptions& options) {
    const Source source = open_source(path, options);
    const RasterHeader& header = source.file->header;
    const Placement& placement = source.placement;
    Elevation result{.georeferenced = header.transform.has_value(),
                     .frame = placement.frame,
                     .place = placement.place,
                     .notes = placement.notes};

    Grid<float> values = source.file->read(result.notes);
    if (result.georeferenced) {
        convert_to_metres(ctx, values, height_unit_m(source, options, result.notes), header.scaled);
        if (placement.depths) {
            change_each(ctx, values, [](float depth_m) { return 0.0F - depth_m; });
            result.notes.emplace_back(
                "The file's vertical axis points down, so its depths were made heights.");
        }
        note_zero_margin(values, placement.pixel_m, result.notes);
        if (options.elevation_m) {
            result.notes.emplace_back(
                "A georeferenced file keeps its own heights, so the source's elevation range was not used.");
        }
    } else {
        scale_bare_image(ctx, values, header, options.elevation_m, result.notes);
    }
    repair_voids(ctx, path, values, placement.pixel_m, options, result.notes);

    result.height_m = regrid(ctx, std::move(values), placement.sampling, result.frame);
    flip(result.height_m, options);
    if (options.smoothing_px > 0.0) {
        result.height_m =
            gaussian_blur(ctx, result.frame, result.height_m, options.smoothing_px * placement.pixel_m);
    }
    return result;
}

ElevationProbe probe_planet_relief(const fs::path& path, const ElevationOptions& options) {
    const RasterHeader header = open_planet(path, options)->header;
    const std::uint64_t file_bytes = sizeof(float) * header.width * header.height;
    return {header.transform.has_value(),
            header.width,
            header.height,
            {},
            file_bytes + std::max(file_bytes, header.working_bytes) + kReaderBytes};
}

Elevation read_planet_relief(const Context& ctx, const fs::path& path, const ElevationOptions& options) {
    const Source source{open_planet(path, options), {}};
    const RasterHeader& header = source.file->header;
    Elevation result{.georeferenced = header.transform.has_value()};
    Notes& notes = result.notes;
    Grid<float>& values = result.height_m = source.file->read(notes);
    if (header.transform) {
        convert_to_metres(ctx, values, height_unit_m(source, options, notes), header.scaled);
        orient_planet(values, *header.transform);
        if (options.elevation_m)
            notes.emplace_back(
                "A georeferenced file keeps its own heights, so the source's elevation range was not used.");
    } else {
        scale_bare_image(ctx, values, header, options.elevation_m, notes);
        if (std::abs(header.width - 2 * header.height) > 2) {
            notes.push_back(
                fmt::format("An equirectangular map is twice as wide as high. This one, of {} x {}, was "
                            "stretched from pole to pole.",
                            header.width, header.height));
        }
    }
    flip(values, options);
    if (const auto voids = std::ranges::count_if(values, [](float h) { return std::isnan(h); }); voids > 0)
        notes.push_back(fmt::format("Took {} void sample{} as sea.", voids, voids == 1 ? "" : "s"));
    const auto sea_level_m = static_cast<float>(options.sea_level_m);
    change_each(ctx, values,
                [&](float height_m) { return std::isnan(height_m) ? -100.0F : height_m - sea_level_m; });
    return result;
}

}  // namespace thalweg
