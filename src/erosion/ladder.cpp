#include "erosion/ladder.hpp"

#include "core/math.hpp"

namespace thalweg {
namespace {

/// The coarsest level has from this many to twice as many cells across the world's shorter side.
constexpr double kCoarsestCells = 48;
constexpr int kCoarsestSteps = 240;
/// The main valleys settle on the first four levels, so no run stops short of those.
constexpr int kSettlingLevels = 4;

/// How fast a change of base level climbs a hillslope.
double hillslope_celerity_m_yr(const FluvialParams& params, double cell_m, double uplift_mm_yr) {
    const double power = params.k * math::pow(params.hillslope_area_m2 + cell_m * cell_m, params.m);
    const double slope = math::pow(std::max(uplift_mm_yr, 1e-3) / 1000 / power, 1 / params.n);
    return params.n * power * math::pow(std::min(slope, 1.0), params.n - 1);
}

}  // namespace

Level refining_level(const FluvialParams& params, int rung, double uplift_mm_yr) {
    Level level{.rung = rung};
    const double cell_m = level.nominal_cell_m();
    level.dt_yr = 0.9 * cell_m / hillslope_celerity_m_yr(params, cell_m, uplift_mm_yr);
    level.steps = static_cast<int>(std::clamp(8 * math::pow(cell_m / 8, 0.75) + 0.5, 6.0, 80.0));
    return level;
}

double Level::nominal_cell_m() const {
    return std::ldexp(1.0, rung);
}

int rung_of(double cell_m) {
    int exponent = 0;
    std::frexp(cell_m * std::numbers::sqrt2, &exponent);
    return exponent - 1;
}

int coarsest_rung(const Frame& frame) {
    return rung_of(std::min(frame.extent_x_m(), frame.extent_y_m()) / kCoarsestCells / std::numbers::sqrt2);
}

std::vector<Level> plan_ladder(const Frame& frame, const FluvialParams& params, double uplift_mm_yr) {
    const int own = rung_of(frame.cell_m);
    int top = coarsest_rung(frame);
    int bottom = std::min(own, top - kSettlingLevels + 1);
    if (params.levels > 0) {
        top = std::clamp(top, own, own + params.levels - 1);
        bottom = own;
    }
    if (top == bottom || params.steps == 0) return {{frame, own, params.steps, params.dt_yr}};

    // The finer levels take at most half the landscape's age. They are reckoned to a fixed depth, whatever
    // this run's, so that the levels that two runs share are the same.
    double refining_yr = 0;
    for (int rung = top - 1; rung >= top - 8; --rung) {
        const Level level = refining_level(params, rung, uplift_mm_yr);
        refining_yr += level.steps * level.dt_yr;
    }
    const double age_yr = params.steps * params.dt_yr;
    const double maturity = std::min(1.0, 0.5 * age_yr / refining_yr);

    std::vector<Level> levels{{{}, top, kCoarsestSteps, (age_yr - maturity * refining_yr) / kCoarsestSteps}};
    for (int rung = top - 1; rung >= bottom; --rung) {
        Level& level = levels.emplace_back(refining_level(params, rung, uplift_mm_yr));
        level.dt_yr *= maturity;
        level.maturity = maturity;
    }
    for (Level& level : levels) {
        level.frame = level.rung == own && own == bottom ? frame : frame.with_cell(level.nominal_cell_m());
    }
    return levels;
}

}  // namespace thalweg
