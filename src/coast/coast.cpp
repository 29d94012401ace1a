#include "coast/coast.hpp"

#include "coast/deposits.hpp"
#include "coast/painted_shore.hpp"
#include "coast/sea_floor.hpp"
#include "coast/soften.hpp"
#include "coast/surf.hpp"
#include "coast/waterline.hpp"
#include "core/sea_level.hpp"
#include "core/sparse.hpp"

namespace thalweg {
namespace coast {
namespace {

/// A made sea floor rises to the waterline from this far out.
constexpr float kShorefaceM = 330;

/// Sediment on its way along the shore. It is kept by cell, since the shoreline is about to be traced again.
struct Load {
    std::size_t cell = 0;
    double m3 = 0;
};

/// A sum that does not depend on the order of its terms.
double sorted_sum(std::vector<double> terms) {
    std::ranges::sort(terms);
    double sum = 0;
    for (const double term : terms) sum += term;
    return sum;
}

/// Where the mask and the heights disagree, the mask is right.
void reconcile(const Context& ctx, const Terrain& terrain) {
    const float lowest_land_m = std::nextafter(terrain.level_m + 1e-3F, 1e30F);
    parallel_cells(ctx, terrain.frame, [&](std::size_t i) {
        const bool land = terrain.land[i] != 0;
        if (land != (terrain.height_m[i] > terrain.level_m))
            terrain.height_m[i] = land ? lowest_land_m : terrain.level_m;
        terrain.land[i] = land ? 1 : 0;
    });
}

void lay_open_ocean(const Context& ctx, const Terrain& terrain, const CoastGround& ground) {
    if (ground.painted != nullptr) {
        lay_painted_floor(ctx, terrain, *ground.painted, Band(ctx, terrain.frame, {}, 0));
    } else {
        std::ranges::fill(terrain.height_m,
                          terrain.level_m - std::max(static_cast<float>(ground.deep_m), 0.0F));
    }
}

std::vector<double> gather(const Shore& shore, std::vector<Load> loads) {
    std::ranges::sort(loads, {}, &Load::m3);  // As in `sorted_sum`.
    std::vector<double> supply_m3(shore.line.size());
    for (const Load& load : loads) {
        const std::size_t packed = shore.band.find(load.cell);
        if (packed != Band::kOutside) supply_m3[shore.nearest[packed]] += load.m3;
    }
    return supply_m3;
}

/// The "exposure" field of a world without a shore.
Grid<float> even_exposure(const Terrain& terrain) {
    return terrain.painted != nullptr ? Grid<float>()
                                      : Grid<float>(terrain.frame, terrain.land[0] == 0 ? 1.0F : 0.0F);
}

Grid<float> exposure_field(const Context& ctx, Shore shore) {
    constexpr float kInlandM = 400;
    constexpr float kOffshoreM = 1200;
    const Frame& frame = shore.line.frame;
    Grid<float> field = std::move(shore.inland_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float own = shore.exposure[shore.nearest[i]];
        field[i] = field[i] > 0 ? own * math::smoothstep(kInlandM, 0.25F * kInlandM, field[i])
                                : math::lerp(own, 1.0F, math::smoothstep(0.0F, kOffshoreM, -field[i]));
    });
    shore.nearest = {};
    soften(ctx, shore.band, field, 40);
    // Coarse steps keep the stored field small.
    parallel_cells(ctx, frame, [&](std::size_t i) {
        field[i] = std::floor(std::min(field[i], 1.0F) * 256 + 0.5F) / 256;
    });
    return field;
}

void measure_shore(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                   CoastFigures& figures) {
    const Shoreline line = trace_shoreline(ctx, terrain);
    const double reach_m = std::max(params.surf_reach_m, terrain.frame.cell_m);
    const std::vector<float> behind_m =
        backshore_m(ctx, terrain, line, seaward_normals(ctx, line, reach_m), reach_m, 2 * reach_m);
    figures.shoreline_km = line.length_m() / 1e3;
    figures.backshore_median_m = shore_quantile(line, behind_m, 0.5);
    figures.backshore_p90_m = shore_quantile(line, behind_m, 0.9);
}

void measure_areas(const Context& ctx, const Terrain& terrain, const Mask& was_land, CoastFigures& figures) {
    struct Counts {
        double sea = 0, shelf = 0, lost = 0, gained = 0;
    };
    const auto break_m = static_cast<float>(terrain.level_m - figures.break_m);
    const auto band = [&](int first, int end) {
        std::uint32_t sea = 0, shelf = 0, lost = 0, gained = 0;
        const std::size_t width = terrain.frame.width;
        for (std::size_t i = first * width; i < end * width; ++i) {
            const std::uint32_t wet = 1U - terrain.land[i];
            sea += wet;
            shelf += terrain.height_m[i] >= break_m ? wet : 0;
            lost += wet & was_land[i];
            gained += terrain.land[i] > was_land[i] ? 1 : 0;
        }
        return Counts{1.0 * sea, 1.0 * shelf, 1.0 * lost, 1.0 * gained};
    };
    const Counts counts =
        parallel_reduce(ctx, terrain.frame.height, Counts{}, band, [](Counts& all, const Counts& part) {
            all = {all.sea + part.sea, all.shelf + part.shelf, all.lost + part.lost,
                   all.gained + part.gained};
        });
    const double cell_km2 = math::square(terrain.frame.cell_m / 1e3);
    figures.shelf_share = counts.shelf / std::max(counts.sea, 1.0);
    figures.land_lost_km2 = counts.lost * cell_km2;
    figures.land_gained_km2 = counts.gained * cell_km2;
}

Shore survey(const Context& ctx, const Terrain& terrain, const CoastParams& params, Shoreline line,
             double sight_m) {
    Shore shore = survey_shore(ctx, terrain, std::move(line), sight_m, shore_reach_m(terrain.frame, params));
    if (terrain.painted != nullptr) limit_shift(ctx, shore);
    return shore;
}

/// Returns the land that joining it to the shore takes away.
Ticks lay_sea_floor(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                    const CoastParams& params, const Rivers& rivers, Shore& shore) {
    round_waterline(ctx, terrain, shore);
    if (ground.painted != nullptr) {
        return join_floor(ctx, terrain, shore, lay_painted_floor(ctx, terrain, *ground.painted, shore.band),
                          static_cast<float>(ground.painted->shoreface_m));
    }
    return join_floor(ctx, terrain, shore,
                      margin_depths_m(ctx, terrain, ground, params, rivers.mouths, shore), kShorefaceM);
}

/// Everything that needs the shoreline as it came in. Returns the sediment that is left for beaches.
std::vector<Load> carve(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                        const CoastParams& params, Rivers& rivers, Shoreline line, Moved& moved) {
    const Frame& frame = terrain.frame;
    Shore shore =
        survey(ctx, terrain, params, std::move(line), ground.painted != nullptr ? 0 : margin_sight_m(params));
    moved.cut += lay_sea_floor(ctx, terrain, ground, params, rivers, shore);
    // The sea floor is scenery, which no sediment made, so the budget leaves out its ponds too.
    remove_specks(ctx, {frame, terrain.level_m, terrain.height_m, terrain.land, nullptr, terrain.painted});
    ctx.progress(0.35);

    std::vector<Load> loads;
    const std::vector<Ticks> cut = cut_platform(ctx, terrain, ground, params, shore);
    for (std::size_t i = 0; i < cut.size(); ++i) {
        moved.cut += cut[i];
        if (cut[i] > 0) loads.push_back({shore.line.points[i].at.cell(frame), terrain.m3(cut[i])});
    }
    const Deltas deltas = build_deltas(ctx, terrain, params, shore, rivers);
    moved.laid += deltas.laid;
    for (std::size_t i = 0; i < rivers.mouths.size(); ++i) {
        loads.push_back({rivers.mouths[i].at.cell(frame), deltas.spare_m3[i]});
    }
    moved.add(remove_specks(ctx, terrain));
    return loads;
}

Coast shape(const Context& ctx, const CoastGround& ground, const CoastParams& params) {
    const Frame& frame = ground.frame;
    if (ground.sediment_m != nullptr && ground.sediment_m->empty()) {
        *ground.sediment_m = ground.painted != nullptr ? sparse_grid<float>(frame) : Grid<float>(frame);
    }
    Terrain terrain{frame, level_of(ground.sea_level_m), ground.height_m, ground.land, ground.sediment_m};
    reconcile(ctx, terrain);
    const Mask was_land = terrain.land.clone();
    if (ground.painted != nullptr) terrain.painted = &was_land;

    Coast result;
    CoastFigures& figures = result.figures;
    figures.break_m = params.break_m.value_or(ground.auto_break_m);
    if (ground.painted == nullptr) figures.break_m = std::min(figures.break_m, ground.deep_m);
    Shoreline line = trace_shoreline(ctx, terrain);
    if (line.points.empty()) {
        if (terrain.land[0] == 0) {
            lay_open_ocean(ctx, terrain, ground);
        } else {
            drain_land(ctx, terrain);
        }
        result.exposure = even_exposure(terrain);
        return result;
    }

    Rivers rivers = find_rivers(ctx, terrain, ground.drainage_area_m2);
    Moved moved;
    std::vector<Load> loads = carve(ctx, terrain, ground, params, rivers, std::move(line), moved);
    ctx.progress(0.55);

    line = trace_shoreline(ctx, terrain);
    if (line.points.empty()) {
        result.exposure = even_exposure(terrain);
    } else {
        Shore shore = survey(ctx, terrain, params, std::move(line), 0);
        moved.laid +=
            build_beaches(ctx, terrain, params, shore, rivers.channel, gather(shore, std::move(loads)));
        figures.exposure_p10 = shore_quantile(shore.line, shore.exposure, 0.1);
        figures.exposure_median = shore_quantile(shore.line, shore.exposure, 0.5);
        figures.exposure_p90 = shore_quantile(shore.line, shore.exposure, 0.9);
        if (terrain.painted == nullptr) result.exposure = exposure_field(ctx, std::move(shore));
    }
    rivers.channel = {};
    ctx.progress(0.8);
    moved.add(remove_specks(ctx, terrain));
    moved.add(drain_land(ctx, terrain));

    std::vector<double> areas_km2;
    areas_km2.reserve(rivers.mouths.size());
    for (const Mouth& mouth : rivers.mouths) areas_km2.push_back(mouth.area_km2);
    SedimentBudget& budget = figures.budget;
    budget = {terrain.m3(moved.cut), params.river_m3_per_km2 * sorted_sum(areas_km2), terrain.m3(moved.laid)};
    budget.exported_m3 = std::max(budget.cut_m3 + budget.rivers_m3 - budget.laid_m3, 0.0);
    figures.river_mouths = static_cast<int>(rivers.mouths.size());
    measure_shore(ctx, terrain, params, figures);
    measure_areas(ctx, terrain, was_land, figures);
    return result;
}

}  // namespace
}  // namespace coast

double SedimentBudget::imbalance() const {
    const double in_m3 = cut_m3 + rivers_m3;
    const double out_m3 = laid_m3 + exported_m3;
    return in_m3 == out_m3 ? 0.0 : std::abs(in_m3 - out_m3) / std::max(in_m3, out_m3);
}

Coast shape_coast(const Context& ctx, const CoastGround& ground, const CoastParams& params) {
    Coast result = coast::shape(ctx, ground, params);
    ctx.progress(1.0);
    return result;
}

}  // namespace thalweg
