// A painting becomes ground in three steps: it is laid on the geology grid, the whole planet is surveyed on
// coarse cells, and each landmass is then solved alone. See docs/planets.md.
#pragma once

#include <cstdint>
#include <vector>

#include "climate/climate_params.hpp"
#include "core/regions.hpp"
#include "erosion/solver.hpp"
#include "paint/legend.hpp"
#include "paint/marks.hpp"
#include "paint/planet_params.hpp"
#include "tectonics/faults.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

struct PlanetSettings {
    /// The geology grid. A painting or overlay of any size covers exactly its extent, edge to edge.
    Frame frame;
    Legend legend;
    MarkLegend marks;
    PlanetParams params;
    FluvialParams fluvial;
    LithologyParams lithology;
    Seed seed;
    std::optional<LocalClimate> climate;
};

/// Land that is connected, by a corner at least.
struct Landmass {
    /// The samples that it is solved on. They may reach across the seam: sample (x, y) of `frame` is column
    /// `first_x + x`, wrapped, and row `first_y + y` of the planet.
    Frame frame;
    int first_x = 0;
    int first_y = 0;
    /// Its cells, in the planet's columns and rows.
    std::vector<Regions::Run> runs;
    std::uint64_t cells = 0;
    Vec2 centre_m;
    bool rings_planet = false;
    bool touches_edge = false;
};

/// What a land class will be like once it is baked.
struct ClassReach {
    double peak_m = 0;
    double slope_deg = 0;
    /// The share of the class that is raised ground, and the slope of the rest.
    double raised_share = 1;
    double floor_slope_deg = 0;
    int faults = 0;
};

/// The whole planet, eroded on coarse cells. All grids lie on `frame`.
struct Survey {
    Frame frame;
    Mask land;
    /// Above the sea; 0 at sea.
    Grid<float> height_m;
    /// These run on under the sea. The erodibility multiplies `FluvialParams::k`.
    Grid<float> uplift_mm_yr;
    Grid<float> erodibility;
    /// 1 on massifs and wherever a class has none; 0 on floors and coastal plains.
    Grid<float> raised;
    Grid<float> hillslope_area_m2;
    Grid<float> soil;
    /// For `ForcingGrids::rainfall`; empty without a climate.
    Grid<float> rainfall;
    /// Whether land on the planet's edge is a divide. With next to no sea, rivers leave there instead.
    bool closed_edge = true;
    /// By class.
    std::vector<ClassReach> reach;
    std::vector<FaultTrace> faults;
};

/// The class at each sample of `settings.frame`, with the shore roughened. `painted` holds no stroke class.
/// `marks` is an overlay's raster of any size, or empty.
Grid<std::uint8_t> lay_painting(const Context& ctx, const PlanetSettings& settings,
                                const Grid<std::uint8_t>& painted, const Grid<std::uint8_t>& marks);

/// Largest first.
std::vector<Landmass> find_landmasses(const Context& ctx, const PlanetSettings& settings,
                                      const Grid<std::uint8_t>& classes);

Survey survey_planet(const Context& ctx, const PlanetSettings& settings, const Grid<std::uint8_t>& classes);

/// The ground on `landmass.frame`. Only the landmass's own cells count. It depends on no other solve.
Landscape solve_landmass(const Context& ctx, const PlanetSettings& settings, const Survey& survey,
                         const Landmass& landmass);

/// The levels that it goes through below the survey's. The last lies on `landmass.frame`.
std::vector<Level> landmass_levels(const Survey& survey, const Landmass& landmass);

/// Some of those, going on from the level before them, or with an empty `start` from the survey. However they
/// are grouped, the last gives the bits of `solve_landmass`.
Landscape solve_levels(const Context& ctx, const PlanetSettings& settings, const Survey& survey,
                       const Landmass& landmass, std::vector<Level> levels, SolvedGround start = {});

}  // namespace thalweg
