#include "surface/build_zones.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "water/outlines.hpp"
#include "water/water_index.hpp"

namespace thalweg {
namespace {

/// By central differences, and one-sided at an edge.
float squared_slope(const Frame& frame, const Grid<float>& height_m, int x, int y) {
    const int west = frame.column(x - 1);
    const int east = frame.column(x + 1);
    const int north = frame.row(y - 1);
    const int south = frame.row(y + 1);
    const float across = (height_m(east, y) - height_m(west, y)) * (west == x || east == x ? 1.0F : 0.5F);
    const float down = (height_m(x, south) - height_m(x, north)) * (north == y || south == y ? 1.0F : 0.5F);
    return (across * across + down * down) / static_cast<float>(frame.cell_m * frame.cell_m);
}

Mask find_water(const Context& ctx, const Frame& frame, const Mask& land, const Waters& waters) {
    constexpr int kRows = 128;
    const WaterIndex index(waters, frame, WaterIndex::Beds::left_out);
    Mask wet(frame);
    const auto band = [&](int first, int end) {
        const Mask fresh = index.mask(0, first, frame.width, end - first);
        std::transform(fresh.begin(), fresh.end(), land.row(first), wet.row(first),
                       [](std::uint8_t water, std::uint8_t dry) { return water != 0 || dry == 0 ? 1 : 0; });
    };
    parallel_bands(ctx, frame.height, band, kRows);
    return wet;
}

/// Joins each sample with its eight neighbours.
template <class Join>
Mask join_neighbours(const Context& ctx, const Frame& frame, const Mask& mask, Join join) {
    Mask joined(frame);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        std::vector<std::uint8_t> line(frame.width + 2);
        for (int y = first; y < end; ++y) {
            std::transform(mask.row(y), mask.row(y) + frame.width, mask.row(frame.row(y - 1)), &line[1],
                           join);
            std::transform(&line[1], &line.back(), mask.row(frame.row(y + 1)), &line[1], join);
            line.front() = line[1 + frame.column(-1)];
            line.back() = line[1 + frame.column(frame.width)];
            std::transform(line.begin(), line.end() - 2, &line[1], joined.row(y), join);
            std::transform(line.begin() + 2, line.end(), joined.row(y), joined.row(y), join);
        }
    });
    return joined;
}

/// Entry `rows`: how many columns to each side lie within `least_m` of a sample that many rows away.
std::vector<int> disc_half_widths(const Frame& frame, float least_m) {
    const auto within = [&](std::int64_t x, std::int64_t y) {
        return static_cast<float>(std::sqrt(static_cast<double>(x * x + y * y)) * frame.cell_m) <= least_m;
    };
    std::vector<int> half_widths;
    for (int y = 0, x = frame.width; y < frame.height && within(0, y); ++y) {
        while (!within(x, y)) --x;
        half_widths.push_back(x);
    }
    return half_widths;
}

/// For rows [first, end): the rows to the nearest water in each column, but no more than `most`.
Grid<int> rows_to_water(const Mask& wet, int first, int end, int most) {
    const int width = wet.width();
    Grid<int> rows(width, end - first, most);
    const auto sweep = [&](int from, int to, int step) {
        std::vector<int> since(width, most);
        for (int y = from; y != to; y += step) {
            const std::uint8_t* water = wet.row(y);
            for (int x = 0; x < width; ++x) since[x] = water[x] != 0 ? 0 : since[x] + 1;
            if (y < first || y >= end) continue;
            int* row = rows.row(y - first);
            for (int x = 0; x < width; ++x) row[x] = std::min(row[x], since[x]);
        }
    };
    sweep(std::max(first - most, 0), end, 1);
    sweep(std::min(end + most, wet.height()) - 1, first - 1, -1);
    return rows;
}

/// Clears `fit` along one row wherever water is within the disc. `spans` is by rows to water: one more than
/// the disc's half width there, and 0 past its end.
void clear_near_water(const Frame& frame, const int* rows, const std::vector<int>& spans, std::uint8_t* fit) {
    const int lead = frame.wraps ? std::min(spans.front(), frame.width) : 0;
    for (const int step : {1, -1}) {
        const int start = step > 0 ? 0 : frame.width - 1;
        int left = 0;
        for (int i = -lead; i < 0; ++i)
            left = std::max(left - 1, spans[rows[frame.column(start + i * step)]]);
        for (int i = 0, x = start; i < frame.width; ++i, x += step) {
            left = std::max(left - 1, spans[rows[x]]);
            fit[x] &= static_cast<std::uint8_t>(left == 0);
        }
    }
}

/// Gentle, and clear of `wet`. It works by bands, where a distance transform would take eight bytes a sample.
Mask find_gentle_dry_ground(const Context& ctx, const Frame& frame, const BuildZoneParams& params,
                            const Grid<float>& height_m, const Mask& wet) {
    // Both the water and the zone reach half a cell past their last samples.
    std::vector<int> spans = disc_half_widths(frame, static_cast<float>(params.clearance_m + frame.cell_m));
    const auto most_rows = static_cast<int>(spans.size());
    for (int& span : spans) ++span;
    spans.push_back(0);
    const auto steepest = static_cast<float>(math::square(math::tan(math::radians(params.max_slope_deg))));
    Mask fit(frame);
    const auto band = [&](int first, int end) {
        const Grid<int> rows = rows_to_water(wet, first, end, most_rows);
        for (int y = first; y < end; ++y) {
            std::uint8_t* row = fit.row(y);
            std::fill_n(row, frame.width, 1);
            clear_near_water(frame, rows.row(y - first), spans, row);
            for (int x = 0; x < frame.width; ++x) {
                if (row[x] != 0) row[x] = squared_slope(frame, height_m, x, y) <= steepest ? 1 : 0;
            }
        }
    };
    parallel_bands(ctx, frame.height, band, std::max(kBandRows, most_rows));
    return fit;
}

Mask find_fit_ground(const Context& ctx, const Frame& frame, const BuildZoneParams& params,
                     const Grid<float>& height_m, const Mask& land, const Waters& waters) {
    Mask fit = find_gentle_dry_ground(ctx, frame, params, height_m, find_water(ctx, frame, land, waters));
    // A strip under three samples wide, such as a ridge's crest, is no place to build and links nothing.
    fit = join_neighbours(ctx, frame, fit, std::bit_and<std::uint8_t>());
    return join_neighbours(ctx, frame, fit, std::bit_or<std::uint8_t>());
}

BuildZone describe(const Frame& frame, const Grid<float>& height_m, std::span<const Regions::Run> runs) {
    BuildZone zone{outline_region(frame, runs)};
    zone.area_m2 = std::round(area_m2(zone.outline));
    double cells = 0;
    double slope = 0;
    for (const Regions::Run& run : runs) {
        cells += run.end - run.first;
        for (int x = run.first; x < run.end; ++x) {
            slope += std::sqrt(squared_slope(frame, height_m, x, run.y));
            zone.mean_height_m += height_m(x, run.y);
        }
    }
    zone.mean_slope_deg = math::degrees(math::atan(slope / cells));
    zone.mean_height_m /= cells;
    return zone;
}

}  // namespace

void declare(const ParamGroup& group, BuildZoneParams& params) {
    group.add("max_slope_deg", &params.max_slope_deg, {"deg", 0, 45, "The steepest ground in a build zone."});
    group.add("least_area_m2", &params.least_area_m2, {"m2", 0, 1e12, "The smallest zone that is listed."});
    group.add("clearance_m", &params.clearance_m, {"m", 0, 1e4, "Kept between a zone and any water."});
}

std::vector<BuildZone> find_build_zones(const Context& ctx, const Frame& frame, const BuildZoneParams& params,
                                        const Grid<float>& height_m, const Mask& land, const Waters& waters) {
    const Regions regions =
        find_regions(ctx, frame, find_fit_ground(ctx, frame, params, height_m, land, waters), 1);
    const auto runs = runs_by_region(regions);
    std::vector<BuildZone> zones(runs.size());
    parallel_for(ctx, static_cast<int>(runs.size()), [&](int i) {
        const double cells_m2 = static_cast<double>(regions.regions[i].cells) * frame.cell_m * frame.cell_m;
        if (cells_m2 >= params.least_area_m2) zones[i] = describe(frame, height_m, runs[i]);
    });
    std::erase_if(zones,
                  [&](const BuildZone& zone) { return zone.area_m2 < std::max(1.0, params.least_area_m2); });
    std::ranges::stable_sort(zones, std::greater<>(), &BuildZone::area_m2);
    return zones;
}

}  // namespace thalweg
