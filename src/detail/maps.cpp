#include "detail/maps.hpp"

#include <cmath>

#include "core/math.hpp"

namespace thalweg {
namespace {

/// Calls `row(y, first, out)` for each row of the window, with its first index in the sheet and in the maps.
template <class Row>
void for_window_rows(const Sheet& sheet, const SampleWindow& window, const Row& row) {
    for (int y = 0; y < window.height; ++y)
        row(window.y + y, sheet.index(window.x, window.y + y), Index{y} * window.width);
}

/// Past the world's edge the ground is level. Continuing its slope instead keeps a false crease off the maps.
void continue_past_edges(const SampleWindow& window, Sheet& sheet) {
    const SampleWindow read = window.grown(kShapeReach);
    const auto mirror = [&](int x, int y, int east, int south, int samples) {
        const auto h = [&](int k) -> float& {
            return sheet.height_m[sheet.index(x + k * east, y + k * south)];
        };
        for (int k = 1; k <= samples; ++k) h(k) = 2 * h(0) - h(-k);
    };
    const int last_x = sheet.frame.width - 1;
    const int last_y = sheet.frame.height - 1;
    for (int y = read.y; y < read.end_y() && !sheet.frame.wraps; ++y) {
        if (read.x < 0 && window.x >= 0) mirror(0, y, -1, 0, -read.x);
        if (read.end_x() > last_x && window.end_x() <= last_x + 1) {
            mirror(last_x, y, 1, 0, read.end_x() - 1 - last_x);
        }
    }
    for (int x = read.x; x < read.end_x(); ++x) {
        if (read.y < 0 && window.y >= 0) mirror(x, 0, 0, -1, -read.y);
        if (read.end_y() > last_y && window.end_y() <= last_y + 1) {
            mirror(x, last_y, 0, 1, read.end_y() - 1 - last_y);
        }
    }
}

}  // namespace

int sea_distance_reach(const Frame& frame) {
    return static_cast<int>(std::ceil(kWaterDistanceCapM / frame.cell_m));
}

void size_maps(const SampleWindow& window, DetailMaps& maps) {
    maps.window = window;
    for (auto* map : {&maps.height_m, &maps.slope, &maps.curvature_per_m, &maps.wear_m, &maps.deposit_m,
                      &maps.flow_m2, &maps.water_distance_m, &maps.sea_distance_m, &maps.bare_rock}) {
        map->resize(window.size());
    }
}

void derive_shape(Sheet& sheet, DetailMaps& maps) {
    continue_past_edges(maps.window, sheet);
    const float per_m = 1.0F / sheet.cell_m();
    // On coarser grids the same ground bends less between samples. This keeps one scale good for all.
    const float bend_per_m = per_m * 0.5F / 12;
    for_window_rows(sheet, maps.window, [&](int y, Index first, Index out) {
        std::copy_n(&sheet.height_m[first], maps.window.width, &maps.height_m[out]);
        wide_for(sheet.simd, 0, maps.window.width,
                 [=, h = &sheet.height_m[first], slope = &maps.slope[out], bend = &maps.curvature_per_m[out],
                  n = sheet.down(y, -1), s = sheet.down(y, 1), far_n = sheet.down(y, -2),
                  far_s = sheet.down(y, 2)](Index i) {
                     const float east = h[i + 1] - h[i - 1];
                     const float south = h[i + s] - h[i + n];
                     slope[i] = std::sqrt(east * east + south * south) * (0.5F * per_m);
                     const auto above = [=](Index to, Index from) {
                         return (h[i] - h[i + to]) + (h[i] - h[i + from]);
                     };
                     bend[i] =
                         (2 * (above(1, -1) + above(s, n)) + 3 * (above(s + 1, n - 1) + above(s - 1, n + 1)) +
                          (above(2, -2) + above(far_s, far_n))) *
                         bend_per_m;
                 });
    });
}

void derive_surface(const Sheet& sheet, double density, DetailMaps& maps) {
    const auto visits_per_m2 = static_cast<float>(density / math::square(sheet.frame.cell_m));
    const float per_droplet = density > 0 ? static_cast<float>(1 / density) : 0.0F;
    const std::vector<float> zeros(maps.window.width);
    const bool varies = density > 0 && !sheet.more_droplets.empty();
    const float m2_per_visit = visits_per_m2 > 0 ? 1.0F / visits_per_m2 : 0.0F;
    // Droplets range too little to count a stream's area, but they do show where in its valley it runs.
    const float least_share = visits_per_m2 > 0 ? 0.02F : 1.0F;
    const float per_cell = 1.0F / (sheet.cell_m() * sheet.cell_m());
    for_window_rows(sheet, maps.window, [&](int y, Index first, Index out) {
        for (auto* map : {&maps.flow_m2, &maps.wear_m, &maps.deposit_m, &maps.bare_rock})
            std::fill_n(&(*map)[out], maps.window.width, 0.0F);
        sheet.sweep_land_row(
            maps.window, y, maps.window.x,
            [=, dry = &sheet.dry[first], visits = &sheet.visits[first], channel = &sheet.channel_m[first],
             cut = &sheet.wear_m[first], laid = &sheet.deposit_m[first], bare = &sheet.bare[first],
             flow = &maps.flow_m2[out], wear = &maps.wear_m[out], deposit = &maps.deposit_m[out],
             rock = &maps.bare_rock[out],
             more = varies ? &sheet.more_droplets[first] : zeros.data()](Index i) {
                // A class with few droplets has too few to show that, and takes the geology's streams.
                const float rain = 1.0F + more[i] * per_droplet;
                const float near_m2 = visits[i] * m2_per_visit / greater(rain, 0.25F);
                const float share = greater(ramp(30.0F, 200.0F, near_m2 * per_cell),
                                            greater(least_share, ramp(0.4F, 0.05F, rain)));
                const float area_m2 = greater(near_m2, share * channel[i] * channel[i]);
                const float uncovered = held(bare[i], 0.0F, 1.0F) * ramp(0.6F, 0.1F, laid[i]);
                const float cut_m = cut[i];
                const float laid_m = laid[i];
                const bool on_land = dry[i] > 0.0F;
                flow[i] = on_land ? area_m2 : 0.0F;
                wear[i] = on_land ? cut_m : 0.0F;
                deposit[i] = on_land ? laid_m : 0.0F;
                rock[i] = on_land ? uncovered : 0.0F;
            });
    });
}

void count_rows_from_sea(const SampleWindow& ground, const SampleWindow& strip, Sheet& sheet) {
    const auto far = static_cast<float>(sea_distance_reach(sheet.frame) + 1);
    float* column = sheet.spare_a.data();
    const float* dry = sheet.dry.data();
    for (int y = strip.y; y < strip.end_y(); ++y) {
        if (y == ground.y) {
            sheet.sweep(strip.rows(y, y + 1), [=](Index i) { column[i] = dry[i] * far; });
        } else {
            sheet.sweep(strip.rows(y, y + 1), [=, n = sheet.down(y, -1)](Index i) {
                column[i] = dry[i] * lesser(column[i + n] + 1, far);
            });
        }
    }
}

void measure_sea_distance(Sheet& sheet, DetailMaps& maps) {
    const int reach = sea_distance_reach(sheet.frame);
    const SampleWindow& window = maps.window;
    const SampleWindow read = window.grown(reach);
    const auto far = static_cast<float>(reach + 1);

    // Back up each column, in cells; then the nearest of the columns within reach.
    float* column = sheet.spare_a.data();
    for (int y = read.end_y() - 2; y >= window.y; --y) {
        sheet.sweep(read.rows(y, y + 1),
                    [=, s = sheet.down(y, 1)](Index i) { column[i] = lesser(column[i], column[i + s] + 1); });
    }

    constexpr Index kStretch = 128;
    for_window_rows(sheet, window, [&](int /*y*/, Index first, Index out) {
        for (Index x = 0; x < window.width; x += kStretch) {
            const Index count = std::min(kStretch, window.width - x);
            const float* near = column + first + x;
            float* distance = &maps.sea_distance_m[out + x];
            int shore = 0;
            for (Index i = -reach; i < count + reach; ++i) shore |= near[i] < far ? 1 : 0;
            wide_for(sheet.simd, 0, count, [=](Index i) { distance[i] = near[i] * near[i]; });
            for (int to = 1; to <= (shore != 0 ? reach : 0) && any_positive(distance, count); ++to) {
                wide_for(sheet.simd, 0, count, [=, across = static_cast<float>(to * to)](Index i) {
                    const float along = lesser(near[i - to], near[i + to]);
                    distance[i] = lesser(distance[i], along * along + across);
                });
            }
            wide_for(sheet.simd, 0, count, [=, cell_m = sheet.cell_m()](Index i) {
                distance[i] = lesser(std::sqrt(distance[i]) * cell_m, kWaterDistanceCapM);
            });
        }
    });
}

}  // namespace thalweg
