// The survey settles the large valleys and calibrates the classes, once for the whole planet. It is cheap
// enough for every job of a bake to repeat, and each landmass's solve goes on from it.
#include <numeric>

#include "climate/local_rain.hpp"
#include "core/distance.hpp"
#include "core/parallel.hpp"
#include "paint/class_fit.hpp"
#include "paint/land.hpp"
#include "paint/paced_forcing.hpp"
#include "paint/planet.hpp"

namespace thalweg {
namespace {

constexpr double kMostLandCells = 130e3;
constexpr double kMostCells = 600e3;
/// With less sea than this, rivers also leave by the planet's edge.
constexpr double kLeastSeaShare = 0.01;
/// The first level has about this many cells from the shore to the furthest land.
constexpr double kCellsInland = 24;
constexpr int kFirstSpells = 5;
constexpr int kRainSpell = 2;
constexpr int kSpellSteps = 48;

double share_of(const Context& ctx, const Mask& mask) {
    const auto count = [&](int first, int end) {
        std::uint64_t sum = 0;
        for (int y = first; y < end; ++y) sum += std::accumulate(mask.row(y), mask.row(y) + mask.width(), 0U);
        return sum;
    };
    const auto add = [](std::uint64_t& total, std::uint64_t part) { total += part; };
    return static_cast<double>(parallel_reduce(ctx, mask.height(), std::uint64_t{0}, count, add)) /
           static_cast<double>(mask.size());
}

int survey_rung(const Frame& planet, double land_share) {
    const double area_m2 = planet.extent_x_m() * planet.extent_y_m();
    const double least_cell_m2 = std::max(area_m2 * land_share / kMostLandCells, area_m2 / kMostCells);
    int rung = rung_of(planet.cell_m) + 1;
    while (std::ldexp(1.0, 2 * rung) < least_cell_m2) ++rung;
    return rung;
}

int first_rung(const Context& ctx, const Survey& survey) {
    const Frame& frame = survey.frame;
    const Mask outlets = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        return survey.land(x, y) == 0 || (!survey.closed_edge && frame.on_edge(x, y)) ? 1 : 0;
    });
    const double inland_m = std::min(1.0 * largest(ctx, distance_transform(ctx, frame, outlets).distance_m),
                                     std::min(frame.extent_x_m(), frame.extent_y_m()));
    return rung_of(std::max(inland_m / kCellsInland, frame.cell_m));
}

}  // namespace

Survey survey_planet(const Context& ctx, const PlanetSettings& settings, const Grid<std::uint8_t>& classes) {
    Survey survey;
    int last_rung = 0;
    {
        const Mask land = land_of(ctx, settings.legend, classes);
        const double land_share = share_of(ctx, land);
        last_rung = survey_rung(settings.frame, land_share);
        survey.frame = settings.frame.with_cell(std::ldexp(1.0, last_rung));
        survey.land = coarsen_land(ctx, settings.frame, land, survey.frame);
        survey.closed_edge = 1 - land_share >= kLeastSeaShare;
        if (land_share == 0) {
            for (Grid<float>* grid : {&survey.height_m, &survey.uplift_mm_yr, &survey.raised,
                                      &survey.hillslope_area_m2, &survey.soil}) {
                *grid = Grid<float>(survey.frame);
            }
            survey.erodibility = Grid<float>(survey.frame, 1.0F);
            survey.reach.resize(settings.legend.classes.size());
            return survey;
        }
    }

    // A smaller --size keeps the classes of the full one.
    const SlopeLaw law(settings.fluvial, std::min(settings.params.cell_m, settings.frame.cell_m));
    Country country = lay_out_country(ctx, settings, law, classes, survey.frame);
    survey.erodibility = country.erodibility.clone();
    ClassFit fit(ctx, settings, law, country);

    const Context quiet{ctx.executor, ctx.simd};
    const PacedForcing forcing(settings, survey, survey.frame, survey.land);
    SolvedGround ground;
    const auto solve = [&](const Level& level) {
        fit.set_rates(survey);
        ground = {
            level.frame,
            erode_on(quiet, {level}, forcing, forcing.params(), settings.seed, std::move(ground)).height_m};
        fit.correct(ground);
    };
    const auto level_at = [&](int rung) {
        return paced_level(rung == last_rung ? survey.frame : survey.frame.with_cell(std::ldexp(1.0, rung)),
                           rung);
    };
    const int top = std::max(first_rung(ctx, survey), last_rung);
    Level first = level_at(top);
    first.steps = kSpellSteps;
    for (int spell = 0; spell < kFirstSpells; ++spell) {
        solve(first);
        // Early, so that the classes are fitted to the ground as it erodes under this rain.
        if (spell != kRainSpell || !settings.climate) continue;
        const RainMap rain = rain_over(ctx, ground.frame, ground.height_m, 0, settle(*settings.climate));
        survey.rainfall = relative_rain(ctx, rain, survey.frame, survey.land, country.classes);
    }
    for (int rung = top - 1; rung >= last_rung; --rung) solve(level_at(rung));
    fit.correct(ground);

    fit.set_rates(survey);
    survey.reach = fit.reach(ground);
    survey.height_m = std::move(ground.height_m);
    survey.raised = std::move(country.raised);
    survey.faults = std::move(country.faults);
    return survey;
}

}  // namespace thalweg
