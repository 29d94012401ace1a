#include "paint/craters.hpp"

#include <limits>

#include "core/distance.hpp"
#include "core/math.hpp"
#include "core/sea_level.hpp"
#include "core/sparse.hpp"
#include "erosion/breach_pits.hpp"
#include "erosion/flow_tree.hpp"
#include "paint/crater_shape.hpp"

namespace thalweg {
namespace {

using Runs = std::vector<Regions::Run>;

struct Patch {
    const Crater* crater = nullptr;
    std::uint64_t cells = 0;
    Runs runs;
};

/// Largest first.
std::vector<Patch> find_patches(const Context& ctx, const Frame& frame, const Legend& legend,
                                const Grid<std::uint8_t>& classes) {
    constexpr std::uint64_t kLeastCells = 30;
    std::vector<Patch> patches;
    for (std::size_t k = 0; k < legend.classes.size(); ++k) {
        const std::optional<Crater>& crater = legend.classes[k].crater;
        if (!crater) continue;
        const Regions found = find_regions(ctx, frame, classes, static_cast<std::uint8_t>(k));
        const std::size_t first = patches.size();
        for (const Regions::Region& region : found.regions) patches.push_back({&*crater, region.cells});
        for (const Regions::Run& run : found.runs) patches[first + run.region].runs.push_back(run);
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.cells < kLeastCells; });
    std::ranges::stable_sort(patches, std::greater(), &Patch::cells);
    return patches;
}

/// A window of the world that holds a patch in one piece, with a border round it.
class Site {
public:
    Site(const Frame& world, const Runs& runs, int border) : world_(world), frame_(world) {
        std::vector<bool> used(world.width);
        for (const Regions::Run& run : runs)
            std::fill(used.begin() + run.first, used.begin() + run.end, true);
        const auto columns = static_cast<int>(std::ranges::count(used, true));
        frame_.wraps = world.wraps && columns + 2 * border > world.width;
        if (!frame_.wraps) {
            while (!used[first_x_] ||
                   (first_x_ != world.column(first_x_ - 1) && used[world.column(first_x_ - 1)]))
                ++first_x_;
            first_x_ -= border;
            const int end = first_x_ + columns + 2 * border;
            if (!world.wraps) first_x_ = std::max(first_x_, 0);
            frame_.width = (world.wraps ? end : std::min(end, world.width)) - first_x_;
        }
        first_y_ = std::max(runs.front().y - border, 0);
        frame_.height = std::min(runs.back().y + 1 + border, world.height) - first_y_;
    }

    const Frame& frame() const { return frame_; }
    /// The world's index of a sample.
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(first_y_ + y) * world_.width + world_.column(first_x_ + x);
    }
    std::size_t index(std::size_t i) const {
        return index(static_cast<int>(i % frame_.width), static_cast<int>(i / frame_.width));
    }

    /// The land of `runs`, and all that it encloses. The world's edge is left out, so the rim closes before
    /// it.
    Mask outline(const Context& ctx, const Runs& runs, const Mask& land) const {
        Mask patch(frame_);
        for (const Regions::Run& run : runs) {
            for (int x = run.first; x < run.end; ++x) {
                const int column = world_.wraps ? world_.column(x - first_x_) : x - first_x_;
                if (!world_.on_edge(x, run.y)) patch(column, run.y - first_y_) = land(x, run.y);
            }
        }
        remove_small_regions(ctx, frame_, 0, std::numeric_limits<double>::infinity(), patch);
        return patch;
    }

    /// In the world's columns and rows.
    Runs runs_of(const Context& ctx, const Mask& cells) const {
        Runs runs;
        for (const Regions::Run& run : find_regions(ctx, frame_, cells, 1).runs) {
            const int first = world_.column(first_x_ + run.first);
            const int end = first + run.end - run.first;
            runs.push_back({first_y_ + run.y, first, std::min(end, world_.width), 0});
            if (end > world_.width) runs.push_back({first_y_ + run.y, 0, end - world_.width, 0});
        }
        std::ranges::sort(runs, {}, [](const Regions::Run& run) { return std::pair(run.y, run.first); });
        return runs;
    }

private:
    Frame world_;
    Frame frame_;
    int first_x_ = 0;
    int first_y_ = 0;
};

/// The world, while craters are stamped on it.
struct Ground {
    Frame frame;
    /// The greatest height that is not land.
    float level_m = 0;
    Mask& land;
    Grid<float>& height_m;
    /// 1 in the basins so far.
    Mask closed;
};

/// Roughening a shore leaves specks of sea just inside it. A crater would take one for a painted lake, and
/// drain its floor there.
void fill_specks(const Context& ctx, const Legend& legend, const Grid<std::uint8_t>& classes,
                 Ground& ground) {
    constexpr std::uint64_t kMostCells = 64;
    const Frame& frame = ground.frame;
    const Regions sea = find_regions(ctx, frame, ground.land, 0);
    const auto in_crater = [&](int x, int y) {
        return legend.classes[classes(frame.column(x), y)].crater.has_value();
    };
    std::vector<bool> is_speck;
    is_speck.reserve(sea.regions.size());
    for (const Regions::Region& region : sea.regions)
        is_speck.push_back(region.cells <= kMostCells && !region.on_edge);
    for (const Regions::Run& run : sea.runs) {
        if (!in_crater(run.first - 1, run.y) && !in_crater(run.end, run.y)) is_speck[run.region] = false;
    }
    for (const Regions::Run& run : sea.runs) {
        if (!is_speck[run.region]) continue;
        // On the seam, one neighbour is the rest of the speck.
        const float bank_m = std::max(ground.height_m(frame.column(run.first - 1), run.y),
                                      ground.height_m(frame.column(run.end), run.y));
        std::fill(ground.land.row(run.y) + run.first, ground.land.row(run.y) + run.end, 1);
        std::fill(ground.height_m.row(run.y) + run.first, ground.height_m.row(run.y) + run.end, bank_m);
    }
}

/// Brings the crater's ground down to any water that was painted inside it.
void make_banks(const Context& ctx, const Frame& frame, const Mask& water, Grid<float>& above_m) {
    if (largest(ctx, water) == 0) return;
    const Grid<float> off_m = distance_transform(ctx, frame, water).distance_m;
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float bank_m = off_m[i] * (0.05F + 0.004F * off_m[i]);
        if (above_m[i] > 0) above_m[i] *= bank_m / math::hypot(bank_m, above_m[i]);
    });
}

/// Makes all that is `dry` drain, outward or to a floor's middle, and returns what goes to each dry one.
std::vector<Mask> drain(const Context& ctx, const Frame& frame, Mask dry,
                        const std::vector<std::size_t>& floors, float level_m, Grid<float>& height_m) {
    for (const std::size_t i : floors) dry[i] = 0;
    const Domain domain(ctx, frame, dry);
    // To a river, a flooded floor lies at the sea's surface.
    Grid<float> surface_m =
        make_grid(ctx, frame, [&](int x, int y) { return std::max(height_m(x, y), level_m); });
    FlowTree(ctx, domain, surface_m).breach(surface_m);
    parallel_cells(ctx, frame,
                   [&](std::size_t i) { height_m[i] = dry[i] != 0 ? surface_m[i] : height_m[i]; });
    const FlowTree tree(ctx, domain, height_m);
    std::vector<Mask> basins;
    for (const std::size_t i : floors) {
        Mask& basin = basins.emplace_back(frame);
        basin[i] = 1;
        tree.upstream([&](std::uint32_t cell, std::uint32_t below) { basin[cell] = basin[below]; });
    }
    return basins;
}

void stamp(const Context& ctx, const Patch& painted, Seed seed, Ground& ground,
           std::vector<CraterBasin>& basins) {
    const int border = 3 + static_cast<int>(0.1 * std::sqrt(static_cast<double>(painted.cells)));
    const Site site(ground.frame, painted.runs, border);
    const Frame& frame = site.frame();
    const Mask patch = site.outline(ctx, painted.runs, ground.land);
    // A crater inside another, or on its wall, would break that one's basin.
    const Mask taken = make_mask(
        ctx, frame, [&](std::size_t i) { return patch[i] != 0 && ground.closed[site.index(i)] != 0; });
    if (largest(ctx, patch) == 0 || largest(ctx, taken) != 0) return;

    Grid<float> above_m = make_grid(ctx, frame, [&](int x, int y) {
        return std::max(ground.height_m[site.index(x, y)] - ground.level_m, 0.0F);
    });
    const Mask land = make_mask(
        ctx, frame, [&](std::size_t i) { return ground.land[site.index(i)] > ground.closed[site.index(i)]; });
    std::vector<std::size_t> floors =
        shape_crater(ctx, frame, patch, land, (border - 1) * frame.cell_m, *painted.crater, seed, above_m);
    if (floors.empty()) return;
    const Mask water = make_mask(ctx, frame, [&](std::size_t i) { return patch[i] > land[i]; });
    make_banks(ctx, frame, water, above_m);

    // Drainage is settled in absolute metres, since adding the sea's level rounds off the least slopes.
    const float shore_m = ground.level_m + 2 * least_rise(ground.level_m);
    Grid<float> height_m = make_grid(ctx, frame, [&](int x, int y) {
        const float own_m = ground.level_m + above_m(x, y);
        return land(x, y) != 0 && (patch(x, y) == 0 || above_m(x, y) > 0) ? std::max(own_m, shore_m) : own_m;
    });
    const Mask dry =
        make_mask(ctx, frame, [&](std::size_t i) { return land[i] != 0 && height_m[i] > ground.level_m; });
    std::erase_if(floors, [&](std::size_t i) { return dry[i] == 0; });
    if (largest(ctx, water) != 0) floors.clear();
    const std::vector<Mask> hollows = drain(ctx, frame, dry.clone(), floors, ground.level_m, height_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (land[i] == 0) return;
        ground.height_m[site.index(i)] = height_m[i];
        ground.land[site.index(i)] = dry[i];
    });
    for (std::size_t k = 0; k < floors.size(); ++k) {
        basins.push_back({site.index(floors[k]), height_m[floors[k]], site.runs_of(ctx, hollows[k])});
        for (const Regions::Run& run : basins.back().runs) {
            std::fill(ground.closed.row(run.y) + run.first, ground.closed.row(run.y) + run.end, 1);
        }
    }
}

}  // namespace

std::vector<CraterBasin> stamp_craters(const Context& ctx, const Frame& frame, const Legend& legend,
                                       const Grid<std::uint8_t>& classes, Mask& land, double sea_level_m,
                                       Seed seed, Grid<float>& height_m) {
    const std::vector<Patch> patches = find_patches(ctx, frame, legend, classes);
    if (patches.empty()) return {};
    Ground ground{frame, level_of(sea_level_m), land, height_m, sparse_grid<std::uint8_t>(frame)};
    fill_specks(ctx, legend, classes, ground);
    std::vector<CraterBasin> basins;
    for (std::size_t k = 0; k < patches.size(); ++k) {
        stamp(ctx, patches[k], seed["craters"][static_cast<std::int64_t>(k)], ground, basins);
    }
    // A crater inland dams the streams that ran across its patch.
    breach_pits(ctx, frame, land, ground.closed, ground.level_m, height_m);
    return basins;
}

}  // namespace thalweg
