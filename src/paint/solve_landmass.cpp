#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "paint/paced_forcing.hpp"
#include "paint/planet.hpp"

namespace thalweg {
namespace {

constexpr float kLeastHeightM = 0.01F;

/// The index in the landmass's frame of a run's first cell.
std::size_t start_of(const Frame& planet, const Landmass& landmass, const Regions::Run& run) {
    return static_cast<std::size_t>(run.y - landmass.first_y) * landmass.frame.width +
           planet.column(run.first - landmass.first_x);
}

Mask own_land(const Frame& planet, const Landmass& landmass) {
    Mask land(landmass.frame);
    for (const Regions::Run& run : landmass.runs)
        std::fill_n(&land[start_of(planet, landmass, run)], run.end - run.first, 1);
    return land;
}

}  // namespace

std::vector<Level> landmass_levels(const Survey& survey, const Landmass& landmass) {
    const Frame& frame = landmass.frame;
    std::vector<Level> levels;
    const int own = rung_of(frame.cell_m);
    for (int rung = rung_of(survey.frame.cell_m) - 1; rung > own; --rung) {
        levels.push_back(paced_level(frame.with_cell(std::ldexp(1.0, rung)), rung));
    }
    levels.push_back(paced_level(frame, own));
    return levels;
}

Landscape solve_levels(const Context& ctx, const PlanetSettings& settings, const Survey& survey,
                       const Landmass& landmass, std::vector<Level> levels, SolvedGround start) {
    const Frame frame = levels.back().frame;
    const Mask land = own_land(settings.frame, landmass);
    const PacedForcing forcing(settings, survey, landmass.frame, land);
    if (start.height_m.empty()) start = {forcing.window(), forcing.crop(ctx, survey.height_m)};
    Landscape landscape =
        erode_on(ctx, std::move(levels), forcing, forcing.params(), settings.seed, std::move(start));

    // An open edge, and a rock that is too small to be solved, stand just clear of the sea.
    if (frame == landmass.frame) {
        for (const Regions::Run& run : landmass.runs) {
            for (float& height_m : std::span(&landscape.height_m[start_of(settings.frame, landmass, run)],
                                             run.end - run.first)) {
                height_m = std::max(height_m, kLeastHeightM);
            }
        }
    }

    // The solver's own were paced.
    const auto restore = [&](Grid<float>& values, const Grid<float>& surveyed) {
        values = {};
        values = resample(ctx, forcing.window(), forcing.crop(ctx, surveyed), frame, Interpolation::linear);
    };
    restore(landscape.forcing.uplift_mm_yr, survey.uplift_mm_yr);
    restore(landscape.forcing.erodibility, survey.erodibility);
    return landscape;
}

Landscape solve_landmass(const Context& ctx, const PlanetSettings& settings, const Survey& survey,
                         const Landmass& landmass) {
    return solve_levels(ctx, settings, survey, landmass, landmass_levels(survey, landmass));
}

}  // namespace thalweg
