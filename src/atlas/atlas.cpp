#include "atlas/atlas.hpp"

#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// The climate is solved on coarser cells still.
constexpr int kClimateReliefWidth = 720;

/// Areas, and values times areas.
struct Sums {
    double area = 0, land = 0, land_m = 0, sea_m = 0, temperature_c = 0, rain_mm_yr = 0;
    std::array<double, AtlasFigures::kSteps> heights{};
    std::array<double, 32> koppen{}, biomes{};

    void add(const Sums& other, double weight) {
        for (double Sums::*sum : {&Sums::area, &Sums::land, &Sums::land_m, &Sums::sea_m, &Sums::temperature_c,
                                  &Sums::rain_mm_yr}) {
            this->*sum += weight * other.*sum;
        }
        for (std::size_t i = 0; i < heights.size(); ++i) heights[i] += weight * other.heights[i];
        for (std::size_t i = 0; i < koppen.size(); ++i) {
            koppen[i] += weight * other.koppen[i];
            biomes[i] += weight * other.biomes[i];
        }
    }
};

Sums sum_row(const Atlas& atlas, int y) {
    const ClimateMaps& maps = atlas.climate_maps;
    Sums sums{.area = static_cast<double>(atlas.elevation_m.width())};
    for (int x = 0; x < atlas.elevation_m.width(); ++x) {
        const float height_m = atlas.elevation_m(x, y);
        const float step = (height_m - AtlasFigures::kLowestM) / AtlasFigures::kStepM;
        ++sums.heights[static_cast<int>(std::clamp(step, 0.0F, AtlasFigures::kSteps - 1.0F))];
        (height_m > 0 ? sums.land_m : sums.sea_m) += height_m;
        if (atlas.climate) sums.temperature_c += maps.temperature_c(x, y);
        if (height_m <= 0) continue;
        ++sums.land;
        if (!atlas.climate) continue;
        sums.rain_mm_yr += maps.rain_mm_yr(x, y);
        ++sums.koppen[maps.koppen(x, y)];
        ++sums.biomes[maps.biome(x, y)];
    }
    return sums;
}

}  // namespace

void declare(const ParamGroup& group, AtlasParams& params) {
    declare(group, params.surface);
    group.add("climate", &params.has_climate,
              {.help = "Gives the globe a climate, Köppen classes and biomes."});
    declare(group, params.climate);
    group.add(
        "map_width", &params.map_width,
        {"px", 0, 16384,
         "Width of the globe's maps, 64 or more. 0 suits them to the regions, or to the given relief."});
}

Grid<float> resize_map(const Context& ctx, const Grid<float>& map, int width, int height) {
    // `resample` knows square cells alone, so a map of other proportions first gets the rows that it lacks.
    const int rows = std::max(1, static_cast<int>(std::lround(1.0 * height * map.width() / width)));
    const Frame from{map.width(), rows, 1.0 / map.width(), true, 0.5 / map.width(), 0.5 / map.width()};
    const Frame to{width, height, 1.0 / width, true, 0.5 / width, 0.5 / width};
    if (rows == map.height()) return resample(ctx, from, map, to, Interpolation::linear);
    const Frame own{map.width(), map.height(), 1.0, true};
    const float step = static_cast<float>(map.height()) / static_cast<float>(rows);
    const Grid<float> stretched = make_grid(ctx, from, [&](int x, int y) {
        return sample_linear(own, map, static_cast<float>(x),
                             std::max((static_cast<float>(y) + 0.5F) * step - 0.5F, 0.0F));
    });
    return resample(ctx, from, stretched, to, Interpolation::linear);
}

PlanetClimate climate_of(const Context& ctx, const Globe& globe, const PlanetClimateParams& params) {
    const Grid<float> relief_m =
        rasterise(ctx, globe.mesh, globe.elevation_m, kClimateReliefWidth, kClimateReliefWidth / 2);
    return make_planet_climate(ctx, relief_m, 1000 * globe.radius_km, params);
}

AtlasFigures measure_atlas(const Context& ctx, const Atlas& atlas) {
    const int rows = atlas.elevation_m.height();
    const auto band = [&](int first, int end) {
        Sums sums;
        for (int y = first; y < end; ++y) sums.add(sum_row(atlas, y), row_width(y, rows));
        return sums;
    };
    const Sums sums =
        parallel_reduce(ctx, rows, Sums{}, band, [](Sums& all, const Sums& part) { all.add(part, 1); });
    const auto over = [](double sum, double area) { return area > 1e-6 ? sum / area : 0.0; };

    AtlasFigures figures{.land_share = sums.land / sums.area,
                         .elevation_m = {smallest(ctx, atlas.elevation_m), largest(ctx, atlas.elevation_m)},
                         .mean_land_m = over(sums.land_m, sums.land),
                         .mean_sea_m = over(sums.sea_m, sums.area - sums.land)};
    for (const double area : sums.heights) figures.height_shares.push_back(area / sums.area);
    if (!atlas.climate) return figures;
    figures.mean_temperature_c = sums.temperature_c / sums.area;
    figures.land_rain_mm_yr = over(sums.rain_mm_yr, sums.land);
    for (std::size_t i = 0; i < koppen_classes().size(); ++i)
        figures.koppen_shares.push_back(over(sums.koppen[i], sums.land));
    for (std::size_t i = 0; i < biomes().size(); ++i)
        figures.biome_shares.push_back(over(sums.biomes[i], sums.land));
    return figures;
}

}  // namespace thalweg
