#include "pipeline/solved_landmass.hpp"

#include "core/parallel.hpp"
#include "core/sparse.hpp"

namespace thalweg {
namespace {

/// Calls `visit(packed, x, y)` for each of a landmass's cells: its index in the packed arrays, and its place
/// on a grid that starts at the planet's (`first_x`, `first_y`).
template <class Visit>
void for_each_cell(const Context& ctx, const Frame& planet, const Landmass& landmass, int first_x,
                   int first_y, const Visit& visit) {
    const std::vector<Regions::Run>& runs = landmass.runs;
    std::vector<std::size_t> starts{0};
    for (const Regions::Run& run : runs) starts.push_back(starts.back() + (run.end - run.first));
    assert(starts.back() == landmass.cells);
    constexpr int kRunsTogether = 256;
    const auto visit_runs = [&](int first, int end) {
        for (int i = first; i < end; ++i) {
            std::size_t packed = starts[i];
            for (int x = runs[i].first - first_x; x < runs[i].end - first_x; ++x) {
                visit(packed++, planet.wraps ? planet.column(x) : x, runs[i].y - first_y);
            }
        }
    };
    parallel_bands(ctx, static_cast<int>(runs.size()), visit_runs, kRunsTogether);
}

}  // namespace

SolvedLandmass pack_landmass(const Context& ctx, const Frame& planet, const Landmass& landmass,
                             const Landscape& landscape, double k) {
    SolvedLandmass solved(landmass.cells);
    solved.cell_steps = landscape.cell_steps;
    const ForcingGrids& forcing = landscape.forcing;
    const auto ordinary = static_cast<float>(k);
    for_each_cell(ctx, planet, landmass, landmass.first_x, landmass.first_y,
                  [&](std::size_t to, int x, int y) {
                      const std::size_t from = landscape.height_m.index(x, y);
                      solved.height_m[to] = landscape.height_m[from];
                      solved.land[to] = forcing.land[from];
                      solved.uplift_mm_yr[to] = forcing.uplift_mm_yr[from];
                      solved.erodibility[to] =
                          forcing.erodibility.empty() ? ordinary : forcing.erodibility[from] * ordinary;
                      solved.sediment_m[to] = landscape.fill_m.empty() ? 0.0F : landscape.fill_m[from];
                  });
    return solved;
}

Geology empty_sea(const Context& ctx, const Frame& frame, double sea_level_m) {
    Geology geology{frame, {}, sea_level_m, Mask(frame), Grid<float>(frame)};
    if (sea_level_m != 0) {
        parallel_cells(ctx, frame,
                       [&](std::size_t i) { geology.height_m[i] = static_cast<float>(sea_level_m); });
    }
    for (const char* name : {"uplift", "erodibility", "sediment"}) {
        geology.fields[name] = sparse_grid<float>(frame);
    }
    return geology;
}

void place_landmass(const Context& ctx, const Frame& planet, const Landmass& landmass,
                    const SolvedLandmass& solved, int first_x, int first_y, Geology& geology) {
    Grid<float>& uplift_mm_yr = geology.fields.at("uplift");
    Grid<float>& erodibility = geology.fields.at("erodibility");
    Grid<float>& sediment_m = geology.fields.at("sediment");
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    const float lowest_land_m = sea_level_m + 2e-3F;  // Enough to tell from any sea level.
    for_each_cell(ctx, planet, landmass, first_x, first_y, [&](std::size_t from, int x, int y) {
        const std::size_t to = geology.land.index(x, y);
        const float height_m = solved.height_m[from] + sea_level_m;
        geology.land[to] = solved.land[from];
        geology.height_m[to] =
            solved.land[from] != 0 ? std::max(height_m, lowest_land_m) : std::min(height_m, sea_level_m);
        uplift_mm_yr[to] = solved.uplift_mm_yr[from];
        erodibility[to] = solved.erodibility[from];
        sediment_m[to] = solved.sediment_m[from];
    });
}

}  // namespace thalweg
