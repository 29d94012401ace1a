#include "climate/climate_maps.hpp"

#include "climate/downscale.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr int kMargin = 2;
/// How far upwind a ridge is looked for, on a planet of the Earth's size, and what a kilometre of it takes.
constexpr std::array<float, 5> kUpwindDeg{0.5F, 1.1F, 1.8F, 2.7F, 3.8F};

template <class V>
V mix(const V& a, const V& b, float share) {
    return a + (b - a) * share;
}

}  // namespace

Downscaler::Downscaler(const Context& ctx, const PlanetClimate& climate, const Grid<float>& relief_m,
                       const ClimateConstants& constants)
    : relief_m_(&relief_m),
      constants_(constants),
      columns_per_pixel_(static_cast<float>(climate.land.width()) / static_cast<float>(relief_m.width())),
      first_column_(kMargin + 0.5F * columns_per_pixel_ - 0.5F - static_cast<float>(climate.shift)) {
    samples_ = make_grid(ctx, Frame{climate.land.width(), climate.land.height()}, [&](int x, int y) {
        constexpr float kSteadyMS = 2;
        const auto& months = climate.months;
        const Months temperature_c = each_month([&](int m) { return months[m].temperature_c(x, y); });
        const Months rain_mm = each_month([&](int m) { return months[m].rain_mm(x, y); });
        const Months weight = rain_mm * (1 / (mean(rain_mm) + 1e-6F));
        const float east = mean(weight * each_month([&](int m) { return months[m].wind.east(x, y); }));
        const float north = mean(weight * each_month([&](int m) { return months[m].wind.north(x, y); }));
        const float speed = std::sqrt(east * east + north * north + kSteadyMS * kSteadyMS);
        return Sample{temperature_c,           rain_mm,      mean(temperature_c),
                      kMonths * mean(rain_mm), east / speed, north / speed};
    });
}

Downscaler::Row Downscaler::row(int y) const {
    const double down = (y + 0.5) / relief_m_->height();
    const double at = std::clamp(down * samples_.height() - 0.5, 0.0, samples_.height() - 1.0);
    const int upper = std::min(static_cast<int>(at), samples_.height() - 2);
    const auto share = static_cast<float>(at - upper);
    const double width = std::max(math::sin(math::kPi * down), 0.05);
    Row row{y, static_cast<float>(relief_m_->width() / (2 * width * relief_m_->height())), {}};
    row.samples.reserve(samples_.width() + 2 * kMargin);
    for (int x = -kMargin; x < samples_.width() + kMargin; ++x) {
        const Sample& a = samples_((x + samples_.width()) % samples_.width(), upper);
        const Sample& b = samples_((x + samples_.width()) % samples_.width(), upper + 1);
        row.samples.push_back({mix(a.temperature_c, b.temperature_c, share), mix(a.rain_mm, b.rain_mm, share),
                               mix(a.mean_c, b.mean_c, share), mix(a.rain_mm_yr, b.rain_mm_yr, share),
                               mix(a.east, b.east, share), mix(a.north, b.north, share)});
    }
    return row;
}

std::pair<const Downscaler::Sample*, float> Downscaler::place(const Row& row, int x) const {
    const float column = first_column_ + static_cast<float>(x) * columns_per_pixel_;
    const auto west = static_cast<int>(column);
    return {&row.samples[west], column - static_cast<float>(west)};
}

float Downscaler::height_m(float x, float y) const {
    const Frame frame{relief_m_->width(), relief_m_->height(), 1, true};
    // Both lie within one turn of the grid.
    const int west = static_cast<int>(x + static_cast<float>(frame.width)) - frame.width;
    const int north = static_cast<int>(y + static_cast<float>(frame.height)) - frame.height;
    const auto along = [&](int row) {
        const float* heights = relief_m_->row(frame.row(row));
        return mix(larger(heights[frame.column(west)], 0), larger(heights[frame.column(west + 1)], 0),
                   x - static_cast<float>(west));
    };
    return mix(along(north), along(north + 1), y - static_cast<float>(north));
}

Year Downscaler::on_land(const Row& row, int x) const {
    const auto [west, share] = place(row, x);
    const Sample& a = west[0];
    const Sample& b = west[1];
    const float own_m = (*relief_m_)(x, row.y);
    const float rows_per_deg = static_cast<float>(relief_m_->height()) / 180;
    const float step_x = -mix(a.east, b.east, share) * rows_per_deg * row.columns_per_row;
    const float step_y = mix(a.north, b.north, share) * rows_per_deg;
    float upwind_m = 0;
    for (const float reach : kUpwindDeg) {
        upwind_m +=
            height_m(static_cast<float>(x) + reach * step_x, static_cast<float>(row.y) + reach * step_y);
    }
    upwind_m /= kUpwindDeg.size();
    const float lift = 1e-3F * constants_.shadow_per_km * (own_m - upwind_m);
    const float wetter = growth(lift / std::sqrt(1 + lift * lift));
    return {(mix(a.temperature_c, b.temperature_c, share) - 1e-3F * constants_.lapse_c_km * own_m).of,
            (mix(a.rain_mm, b.rain_mm, share) * wetter).of};
}

Downscaler::Means Downscaler::at_sea(const Row& row, int x) const {
    const auto [west, share] = place(row, x);
    return {mix(west[0].mean_c, west[1].mean_c, share), mix(west[0].rain_mm_yr, west[1].rain_mm_yr, share)};
}

ClimateMaps map_climate(const Context& ctx, const PlanetClimate& climate, const Grid<float>& relief_m) {
    const Downscaler downscaler(ctx, climate, relief_m, {});
    const Frame frame{relief_m.width(), relief_m.height()};
    ClimateMaps maps{Mask(frame), Mask(frame), Grid<float>(frame), Grid<float>(frame)};
    parallel_rows(ctx, frame.height, [&](int y) {
        const Downscaler::Row row = downscaler.row(y);
        for (int x = 0; x < frame.width; ++x) {
            Downscaler::Means means{};
            if (relief_m(x, y) > 0) {
                const Year year = downscaler.on_land(row, x);
                maps.koppen(x, y) = koppen_of(year);
                maps.biome(x, y) = static_cast<std::uint8_t>(biome_of(year));
                for (int month = 0; month < kMonths; ++month) {
                    means.temperature_c += year.temperature_c[month];
                    means.rain_mm_yr += year.rain_mm[month];
                }
                means.temperature_c /= kMonths;
            } else {
                means = downscaler.at_sea(row, x);
            }
            maps.temperature_c(x, y) = means.temperature_c;
            maps.rain_mm_yr(x, y) = means.rain_mm_yr;
        }
    });
    return maps;
}

}  // namespace thalweg
