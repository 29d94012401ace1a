#include <algorithm>

#include "paint/land.hpp"
#include "paint/planet.hpp"

namespace thalweg {
namespace {

/// The sea that a landmass's frame shows round it, for its coarse levels and its sediment to end in.
constexpr int kMarginCells = 24;

/// Columns [first, end). On a cylinder `end` may lie past the seam.
struct Columns {
    int first = 0;
    int end = 0;
};

/// The fewest columns that hold all of `runs`.
Columns columns_of(const Frame& planet, const std::vector<Regions::Run>& runs) {
    std::vector<Columns> spans;
    spans.reserve(runs.size());
    for (const Regions::Run& run : runs) spans.push_back({run.first, run.end});
    std::sort(spans.begin(), spans.end(), [](Columns a, Columns b) { return a.first < b.first; });
    // Connected land leaves one gap at most: outside its columns, or between its parts on either side of the
    // seam.
    int reached = spans.front().first;
    for (const Columns span : spans) {
        if (span.first > reached) return {span.first, reached + planet.width};
        reached = std::max(reached, span.end);
    }
    return {spans.front().first, reached};
}

void frame_landmass(const Frame& planet, Landmass& landmass) {
    const Columns columns = columns_of(planet, landmass.runs);
    const int top = landmass.runs.front().y;
    const int bottom = landmass.runs.back().y;
    landmass.rings_planet = planet.wraps && columns.end - columns.first == planet.width;

    Vec2 sum;
    for (const Regions::Run& run : landmass.runs) {
        const double middle =
            0.5 * (run.first + run.end - 1) + (run.first < columns.first ? planet.width : 0);
        sum = sum + Vec2{middle, static_cast<double>(run.y)} * (run.end - run.first);
    }
    landmass.centre_m = sum * (planet.cell_m / static_cast<double>(landmass.cells));
    if (planet.wraps && landmass.centre_m.x >= planet.period_m()) landmass.centre_m.x -= planet.period_m();

    Columns shown{columns.first - kMarginCells, columns.end + kMarginCells};
    const bool wraps = planet.wraps && shown.end - shown.first >= planet.width;
    if (wraps) shown = {0, planet.width};
    if (!planet.wraps) shown = {std::max(shown.first, 0), std::min(shown.end, planet.width)};
    landmass.first_x = shown.first;
    landmass.first_y = std::max(top - kMarginCells, 0);
    landmass.frame = {.width = shown.end - shown.first,
                      .height = std::min(bottom + 1 + kMarginCells, planet.height) - landmass.first_y,
                      .cell_m = planet.cell_m,
                      .wraps = wraps,
                      .origin_x_m = planet.x_m(landmass.first_x),
                      .origin_y_m = planet.y_m(landmass.first_y)};
}

}  // namespace

std::vector<Landmass> find_landmasses(const Context& ctx, const PlanetSettings& settings,
                                      const Grid<std::uint8_t>& classes) {
    const Regions found = find_regions(ctx, settings.frame, land_of(ctx, settings.legend, classes), 1);
    std::vector<Landmass> landmasses(found.regions.size());
    for (const Regions::Run& run : found.runs) landmasses[run.region].runs.push_back(run);
    for (std::size_t i = 0; i < landmasses.size(); ++i) {
        landmasses[i].cells = found.regions[i].cells;
        landmasses[i].touches_edge = found.regions[i].on_edge;
        frame_landmass(settings.frame, landmasses[i]);
    }
    std::stable_sort(landmasses.begin(), landmasses.end(),
                     [](const Landmass& a, const Landmass& b) { return a.cells > b.cells; });
    return landmasses;
}

}  // namespace thalweg
