#include "coast/rivers.hpp"

#include <bit>

#include "core/hash.hpp"
#include "core/regions.hpp"
#include "core/sparse.hpp"
#include "erosion/breach_pits.hpp"
#include "erosion/flow_tree.hpp"

namespace thalweg::coast {
namespace {

constexpr float kLeastRiverM2 = 1e5;
constexpr double kLeastLagoonM2 = 2e5;
constexpr double kLeastIsletM2 = 600;
constexpr double kLeastSpeckCells = 2.5;

/// A column that is chosen by what lies in it.
int landmark_column(const Context& ctx, const Terrain& terrain) {
    if (!terrain.frame.wraps) return 0;
    using Prints = std::vector<std::uint64_t>;
    const auto band = [&](int first, int end) {
        Prints prints(terrain.frame.width);
        for (int y = first; y < end; ++y) {
            for (int x = 0; x < terrain.frame.width; ++x) {
                if (terrain.land(x, y) != 0)
                    prints[x] += mix(std::bit_cast<std::uint32_t>(terrain.height_m(x, y)));
            }
        }
        return prints;
    };
    const Prints prints = parallel_reduce(
        ctx, terrain.frame.height, Prints(terrain.frame.width), band,
        [](Prints& all, const Prints& part) { std::ranges::transform(all, part, all.begin(), std::plus()); },
        256);
    return static_cast<int>(std::ranges::max_element(prints) - prints.begin());
}

/// The ground as rivers see it, with the sea at its surface. Routing breaks ties between equal passes by
/// their index, so on a cylinder the copy begins at a column that moves with the ground.
struct Surface {
    Surface(const Context& ctx, const Terrain& terrain)
        : shift(landmark_column(ctx, terrain)),
          height_m(make_grid(ctx, terrain.frame,
                             [&](int x, int y) {
                                 const int column =
                                     x + shift - (x + shift < terrain.frame.width ? 0 : terrain.frame.width);
                                 return std::max(terrain.height_m(column, y), terrain.level_m);
                             })),
          domain(ctx, terrain.frame, make_mask(ctx, terrain.frame, [&](std::size_t i) {
                     return height_m[i] > terrain.level_m;
                 })) {}

    /// Turns a grid that lies as the copy does back to the world's columns.
    template <class T>
    void restore(const Context& ctx, Grid<T>& grid) const {
        parallel_rows(ctx, shift == 0 ? 0 : grid.height(), [&](int y) {
            std::rotate(grid.row(y), grid.row(y) + grid.width() - shift, grid.row(y) + grid.width());
        });
    }

    int shift;
    Grid<float> height_m;
    Domain domain;
};

/// A painted sea lies at its surface already, so a planet is spared the copy.
Grid<float> trace_painted_area_m2(const Context& ctx, const Terrain& terrain) {
    const Domain domain(ctx, terrain.frame, terrain.land);
    const FlowTree tree(ctx, domain, terrain.height_m);
    // Whole numbers of cells add up exactly, in any order, as far as a float holds them.
    constexpr float kMostCells = 0x1p24F;
    Grid<float> area = sparse_grid<float>(terrain.frame);
    tree.downstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            area[cell] = std::min(area[cell] + 1, kMostCells);
            if (terrain.land[below] != 0) area[below] = std::min(area[below] + area[cell], kMostCells);
        },
        area, terrain.land);
    const auto cell_m2 = static_cast<float>(math::square(terrain.frame.cell_m));
    parallel_cells(ctx, terrain.frame, [&](std::size_t i) {
        if (terrain.land[i] != 0) area[i] *= cell_m2;
    });
    return area;
}

Grid<float> trace_area_m2(const Context& ctx, const Terrain& terrain) {
    if (terrain.painted != nullptr) return trace_painted_area_m2(ctx, terrain);
    Surface surface(ctx, terrain);
    const Grid<std::uint32_t> cells = FlowTree(ctx, surface.domain, surface.height_m).cells_drained();
    Grid<float> area_m2 = std::move(surface.height_m);
    const auto cell_m2 = static_cast<float>(math::square(terrain.frame.cell_m));
    parallel_cells(ctx, terrain.frame,
                   [&](std::size_t i) { area_m2[i] = static_cast<float>(cells[i]) * cell_m2; });
    surface.restore(ctx, area_m2);
    return area_m2;
}

/// Beside the sea, and with no larger river beside it to flow into.
bool is_mouth(const Terrain& terrain, const Grid<float>& area_m2, int x, int y) {
    bool by_sea = false;
    for (int direction = 0; direction < 8; ++direction) {
        const std::size_t i = area_m2.index(terrain.frame.column(x + kStepX[direction]),
                                            terrain.frame.row(y + kStepY[direction]));
        if (terrain.land[i] != 0 && area_m2[i] > area_m2(x, y)) return false;
        by_sea = by_sea || terrain.land[i] == 0;
    }
    return by_sea;
}

/// By region of land, or of water, whether it is a speck.
std::vector<bool> find_specks(const Terrain& terrain, const Regions& found, bool land) {
    const double least_cells = std::max(
        (land ? kLeastIsletM2 : kLeastLagoonM2) / math::square(terrain.frame.cell_m), kLeastSpeckCells);
    std::vector<bool> specks;
    specks.reserve(found.regions.size());
    for (const Regions::Region& region : found.regions) {
        specks.push_back(!region.on_edge && static_cast<double>(region.cells) < least_cells);
    }
    if (terrain.painted == nullptr) return specks;
    for (const Regions::Run& run : found.runs) {
        const std::uint8_t* row = terrain.painted->row(run.y);
        if (specks[run.region] && std::count(row + run.first, row + run.end, land ? 1 : 0) > 0)
            specks[run.region] = false;
    }
    return specks;
}

}  // namespace

Rivers find_rivers(const Context& ctx, const Terrain& terrain, const Grid<float>* area_m2) {
    const Frame& frame = terrain.frame;
    const Grid<float> traced_m2 = area_m2 == nullptr ? trace_area_m2(ctx, terrain) : Grid<float>();
    const Grid<float>& area = area_m2 == nullptr ? traced_m2 : *area_m2;
    Rivers rivers;
    rivers.channel = make_mask(
        ctx, frame, [&](std::size_t i) { return terrain.land[i] != 0 && area[i] >= kLeastRiverM2; });
    const auto band = [&](int first, int end) {
        std::vector<Mouth> mouths;
        for (int y = first; y < end; ++y) {
            const std::uint8_t* channel = rivers.channel.row(y);
            for (int x = 0; x < frame.width; ++x) {
                if (channel[x] == 0 || !is_mouth(terrain, area, x, y)) continue;
                const double area_km2 = area(x, y) / 1e6;
                mouths.push_back({{x, y}, area_km2, frame.y_m(y) / 170 + 3 * math::log(area_km2)});
            }
        }
        return mouths;
    };
    rivers.mouths =
        parallel_reduce(ctx, frame.height, std::vector<Mouth>{}, band,
                        [](auto& all, const auto& part) { all.insert(all.end(), part.begin(), part.end()); });
    return rivers;
}

Moved remove_specks(const Context& ctx, const Terrain& terrain) {
    const Frame& frame = terrain.frame;
    Moved moved;
    for (const bool land : {false, true}) {
        const Regions found = find_regions(ctx, frame, terrain.land, land ? 1 : 0);
        const std::vector<bool> specks = find_specks(terrain, found, land);
        for (const Regions::Run& run : found.runs) {
            if (!specks[run.region]) continue;
            for (int x = run.first; x < run.end; ++x) {
                const std::size_t i = terrain.land.index(x, run.y);
                // A faint mirror image, which leaves no flat for water to stand on.
                const float across_m = 0.05F + 0.1F * std::min(std::abs(terrain.above_m(i)), 5.0F);
                moved.count(terrain.move_to(i, terrain.level_m + (land ? -across_m : across_m)));
            }
        }
    }
    return moved;
}

Moved drain_land(const Context& ctx, const Terrain& terrain) {
    Moved moved;
    if (terrain.painted != nullptr) {
        const Breached breached =
            breach_pits(ctx, terrain.frame, terrain.land, {}, terrain.level_m, terrain.height_m);
        moved.cut = to_ticks(breached.cut_m);
        if (breached.left == 0) return moved;
    }
    Surface surface(ctx, terrain);
    FlowTree(ctx, surface.domain, surface.height_m).breach(surface.height_m);
    surface.restore(ctx, surface.height_m);
    moved.add(move_cells(ctx, Band(terrain.frame), [&](Band::Cell cell) {
        const std::size_t i = cell.index;
        const bool changed = terrain.land[i] != 0 && surface.height_m[i] != terrain.height_m[i];
        return changed ? terrain.move_to(i, surface.height_m[i]) : 0;
    }));
    return moved;
}

}  // namespace thalweg::coast
