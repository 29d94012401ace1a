#include "climate/local_rain.hpp"

#include "climate/moisture.hpp"
#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

constexpr float kLapseCPerM = 6.5e-3F;

/// Cells along the side of a square world: more for a cylinder, which holds many landmasses.
constexpr double kFlatCells = 128;
constexpr double kCylinderCells = 320;
/// The height over which what air can hold falls by e.
constexpr double kVapourHeightM = 2500;
constexpr float kOpenHumidity = 0.8F;
constexpr int kNewtonSteps = 16;

// Rates for each width of a range that the wind crosses, so that a miniature has the same wet and dry sides
// as a range of true size.
constexpr float kLevelFallout = 0.3F;
constexpr float kSeaUptake = 0.6F;
constexpr float kLandUptake = 0.03F;
constexpr float kMixing = 0.04F;

/// The wind is not always the prevailing one.
struct Spell {
    double veer_deg;
    float share;
};
constexpr std::array<Spell, 4> kSpells{{{0, 0.5F}, {-30, 0.23F}, {30, 0.23F}, {180, 0.04F}}};

/// A table with a value for each tenth degree from the equator.
double at_latitude(const std::array<double, 10>& table, double latitude_deg) {
    const double place = std::abs(latitude_deg) / 10;
    const auto below = std::min<std::size_t>(static_cast<std::size_t>(place), 8);
    return math::lerp(table[below], table[below + 1], place - static_cast<double>(below));
}

/// Block means of the ground above the sea, on a frame of about `cell_m`.
Grid<float> coarse_ground_m(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                            float sea_level_m, const Frame& coarse) {
    const double scale = coarse.cell_m / frame.cell_m;
    const auto reach = static_cast<int>(scale / 2);
    const int stride = 1 + reach / 4;
    return make_grid(ctx, coarse, [&](int x, int y) {
        const auto column = static_cast<int>(std::lround(x * scale));
        const auto row = static_cast<int>(std::lround(y * scale));
        float sum_m = 0;
        float count = 0;
        for (int j = -reach / stride; j <= reach / stride; ++j) {
            for (int i = -reach / stride; i <= reach / stride; ++i) {
                sum_m += larger(
                    height_m(frame.column(column + i * stride), frame.row(row + j * stride)) - sea_level_m,
                    0);
                ++count;
            }
        }
        return sum_m / count;
    });
}

/// The rise from one cell to the next, east and south.
std::pair<float, float> rise(const Frame& frame, const Grid<float>& ground, int x, int y) {
    return {0.5F * (ground(frame.column(x + 1), y) - ground(frame.column(x - 1), y)),
            0.5F * (ground(x, frame.row(y + 1)) - ground(x, frame.row(y - 1)))};
}

/// From the foot of a typical range to its crest: twice its height over its slope.
double flank_m(const Frame& frame, const Grid<float>& ground_m) {
    double heights_m = 0;
    double rises_m = 1e-3;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const auto [east_m, south_m] = rise(frame, ground_m, x, y);
            heights_m += ground_m(x, y);
            rises_m += math::hypot(east_m, south_m);
        }
    }
    const double widest = 0.25 * std::max(frame.width, frame.height);
    return frame.cell_m * std::min(std::max(2 * heights_m / rises_m, 3.0), widest);
}

/// A range a few kilometres wide is a miniature of a real one, so its air is made shallower to match.
double vapour_height_m(double flank, double highest_m) {
    const double miniature_m = std::clamp(0.9 * highest_m, 300.0, kVapourHeightM);
    return math::lerp(miniature_m, kVapourHeightM, math::smoothstep(4e3, 4e4, flank));
}

/// `ground` is in vapour heights. Under a wind of one flank a second, as a multiple of the rain on level
/// ground.
Grid<float> rain_in_spell(const Context& ctx, const Frame& frame, const Grid<float>& ground, const Mask& sea,
                          float flank, double wind_from_deg) {
    const auto east = static_cast<float>(-math::sin(math::radians(wind_from_deg)));
    const auto north = static_cast<float>(-math::cos(math::radians(wind_from_deg)));
    const float cells = flank / static_cast<float>(frame.cell_m);
    const float level_rain = AirColumn<float>{1, kLevelFallout}.rain(kOpenHumidity);
    auto air = make_grid(ctx, frame, [&](int x, int y) {
        const auto [to_east, to_south] = rise(frame, ground, x, y);
        const float lift = (east * to_east - north * to_south) * cells;
        const float uptake = sea(x, y) != 0 ? kSeaUptake : kLandUptake;
        return AirColumn<float>{growth(-ground(x, y)),
                                kLevelFallout * growth(2 * lift / std::sqrt(1 + 4 * lift * lift)), 0, uptake};
    });
    const Grid<Flow<float>> flow(frame, {east * flank, north * flank, kMixing * flank * flank});
    Transport<float> transport({frame, std::vector<float>(frame.height, 1)}, flow, Carried::property,
                               Ruler::wind);
    Grid<float> water(frame, kOpenHumidity);
    for (int step = 0; step < kNewtonSteps; ++step) {
        // Ground in a rain shadow has little to give back, so the shadow is long.
        for (std::size_t i = 0; i < air.size(); ++i) {
            const float damp = sea[i] != 0 ? 1 : smaller(water[i] / kOpenHumidity, 1);
            air[i].supply = level_rain * damp * damp * damp + air[i].uptake * kOpenHumidity;
        }
        carry_moisture(ctx, frame, transport, air, water);
    }
    return make_grid(ctx, frame, [&](int x, int y) { return air(x, y).rain(water(x, y)) / level_rain; });
}

}  // namespace

double SettledClimate::snow_line_m() const {
    constexpr double kSnowLineC = -3;
    return (temperature_c - kSnowLineC) / kLapseCPerM;
}

SettledClimate settle(const LocalClimate& climate) {
    // Round figures for the Earth's lowlands.
    constexpr std::array<double, 10> kRainMm{2000, 1500, 800, 600, 850, 850, 650, 350, 180, 120};
    constexpr std::array<double, 10> kTemperatureC{27, 27, 25, 21, 14, 7, 1, -9, -17, -22};
    const double out_deg = std::abs(climate.latitude_deg);
    // Westerlies, between the trade winds and the polar easterlies.
    const double northern_deg = out_deg >= 30 && out_deg < 66 ? 260 : 70;
    const double usual_deg = climate.latitude_deg >= 0 ? northern_deg : std::fmod(540 - northern_deg, 360);
    return {climate.wind_from_deg.value_or(usual_deg),
            climate.rain_mm_yr.value_or(at_latitude(kRainMm, out_deg)),
            climate.temperature_c.value_or(at_latitude(kTemperatureC, out_deg))};
}

RainMap rain_over(const Context& ctx, const Frame& frame, const Grid<float>& height_m, double sea_level_m,
                  const SettledClimate& climate) {
    const double side_m = std::sqrt(frame.extent_x_m() * frame.extent_y_m());
    const Frame coarse =
        frame.with_cell(std::max(frame.cell_m, side_m / (frame.wraps ? kCylinderCells : kFlatCells)));
    if (coarse.width < 3) return {coarse, Grid<float>(coarse, static_cast<float>(climate.rain_mm_yr))};

    Grid<float> ground_m = coarse_ground_m(ctx, frame, height_m, static_cast<float>(sea_level_m), coarse);
    const Mask sea = make_mask(ctx, coarse, [&](std::size_t i) { return ground_m[i] <= 0; });
    // The wind arrives on the lowest ground, and passes over valleys.
    const float lowest_m = smallest(ctx, ground_m);
    for (float& value_m : ground_m) value_m -= lowest_m;
    ground_m = gaussian_blur(ctx, coarse, ground_m, 0.2 * flank_m(coarse, ground_m));
    const auto flank = static_cast<float>(flank_m(coarse, ground_m));

    const auto per_m = static_cast<float>(1 / vapour_height_m(flank, largest(ctx, ground_m)));
    const auto ground = make_grid(ctx, coarse, [&](int x, int y) { return per_m * ground_m(x, y); });

    std::array<Grid<float>, kSpells.size()> spells;
    parallel_for(ctx, kSpells.size(), [&](int i) {
        spells[i] = rain_in_spell({nullptr, ctx.simd}, coarse, ground, sea, flank,
                                  climate.wind_from_deg + kSpells[i].veer_deg);
    });
    return {coarse, make_grid(ctx, coarse, [&](int x, int y) {
                float times = 0;
                for (std::size_t i = 0; i < spells.size(); ++i) times += kSpells[i].share * spells[i](x, y);
                return times * static_cast<float>(climate.rain_mm_yr);
            })};
}

Grid<float> relative_rain(const Context& ctx, const RainMap& rain, const Frame& frame, const Mask& land,
                          const Grid<std::uint8_t>& groups) {
    constexpr float kWidest = 4;
    Grid<float> relative = resample(ctx, rain.frame, rain.rain_mm_yr, frame, Interpolation::linear);
    std::array<double, 256> sums{};
    std::array<double, 256> counts{};
    for (std::size_t i = 0; i < relative.size(); ++i) {
        if (land[i] == 0) continue;
        // Slopes go with a power of the rain, so it is the geometric mean that must stay.
        sums[groups[i]] += math::log(relative[i]);
        ++counts[groups[i]];
    }
    std::array<float, 256> means{};
    for (std::size_t group = 0; group < means.size(); ++group) {
        means[group] = counts[group] > 0 ? static_cast<float>(math::exp(sums[group] / counts[group])) : 0;
    }
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float usual = means[groups[i]];
        relative[i] = usual > 0 ? std::clamp(relative[i] / usual, 1 / kWidest, kWidest) : 1;
    });
    return relative;
}

float moisture_of(float rain_mm_yr, float sea_level_c, float height_m) {
    // After Holdridge (1967), with a floor for the summers of a cold place.
    constexpr float kMmPerC = 55;
    constexpr float kLeastDemandMm = 200;
    const float demand_mm =
        kLeastDemandMm + kMmPerC * larger(sea_level_c - kLapseCPerM * larger(height_m, 0), 0);
    return rain_mm_yr / (rain_mm_yr + demand_mm);
}

float runoff_mm_yr(float rain_mm_yr, float moisture) {
    // Budyko's curve, in the form of Turc and Pike.
    return rain_mm_yr * (1 - (1 - moisture) / math::hypot(moisture, 1 - moisture));
}

}  // namespace thalweg
