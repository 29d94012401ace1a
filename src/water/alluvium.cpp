#include "water/alluvium.hpp"

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "erosion/flow_tree.hpp"
#include "water/channels.hpp"
#include "water/valley_floors.hpp"

namespace thalweg {
namespace {

/// Sediment is smooth, so it is laid on cells no finer than this, whatever the size of the run.
constexpr double kSedimentCellM = 24;
/// Smaller seas are hollows in the land, and smaller islands are shoals.
constexpr double kLeastLagoonM2 = 2e5;
constexpr double kLeastIsletM2 = 1e3;

/// How far each place has sunk against the sea. A high coast takes the whole rise and a low one a part, so
/// that both get inlets and the plains are not lost.
Grid<float> sinking_m(const Context& ctx, const Frame& frame, const Grid<float>& rock_m, const Mask& land,
                      float rise_m) {
    Grid<float> sunk_m = gaussian_blur(ctx, frame, rock_m, 400);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float most_m = 0.6F * std::max(sunk_m[i], 0.0F);
        sunk_m[i] = rise_m * (most_m / math::hypot(most_m, rise_m + 1e-3F) + (land[i] != 0 ? 0.0F : 0.1F));
    });
    return sunk_m;
}

/// Sinks the rock and buries it. Returns the sediment's thickness.
Grid<float> bury(const Context& ctx, const Frame& frame, const AlluviumParams& params, Seed seed,
                 Landscape& landscape) {
    Grid<float>& height_m = landscape.height_m;
    const Frame coarse = frame.cell_m < kSedimentCellM ? frame.with_cell(kSedimentCellM) : frame;
    const double scale = coarse.cell_m / frame.cell_m;
    const Mask land = make_grid(ctx, coarse, [&](int x, int y) {
        return landscape.forcing.land(frame.column(static_cast<int>(std::lround(x * scale))),
                                      frame.row(static_cast<int>(std::lround(y * scale))));
    });
    Grid<float> rock_m = resample(ctx, frame, height_m, coarse, Interpolation::linear);
    const Grid<float> coarse_sunk_m =
        sinking_m(ctx, coarse, rock_m, land, static_cast<float>(params.sea_rise_m));
    parallel_cells(ctx, coarse,
                   [&](std::size_t i) { rock_m[i] = (land[i] != 0 ? rock_m[i] : 0.0F) - coarse_sunk_m[i]; });

    Grid<float> sediment_m(frame);
    if (params.depth_m > 0) {
        const ValleyFloors floors = valley_floors(ctx, coarse, rock_m, land, params, seed);
        const Grid<float> cut_m = resample(ctx, coarse, floors.cut_m, frame, Interpolation::cubic);
        sediment_m = resample(ctx, coarse, floors.top_m, frame, Interpolation::cubic);
        parallel_cells(ctx, frame, [&](std::size_t i) { sediment_m[i] -= terraced(cut_m[i]); });
    }
    const Grid<float> sunk_m = resample(ctx, coarse, coarse_sunk_m, frame, Interpolation::linear);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float bare_m = height_m[i] - sunk_m[i];
        if (params.depth_m > 0) sediment_m[i] = std::max(0.0F, sediment_m[i] - bare_m);
        height_m[i] = bare_m + sediment_m[i];
    });
    return sediment_m;
}

}  // namespace

void declare(const ParamGroup& group, AlluviumParams& params) {
    group.add("depth_m", &params.depth_m,
              {"m", 0, 500,
               "Sediment under the floor of a large mountain valley. More makes floors wider; 0 leaves bare "
               "rock."});
    group.add(
        "sea_rise_m", &params.sea_rise_m,
        {"m", 0, 500,
         "How far the sea has risen on a high coast since the valleys were cut, drowning their mouths."});
    group.add("relief_m", &params.relief_m,
              {"m", 0, 9000,
               "Country with less relief than this within a kilometre gets less sediment, in proportion, so "
               "that low hills are not buried. 0 fills all valleys alike."});
}

Grid<float> lay_alluvium(const Context& ctx, const Frame& frame, const AlluviumParams& params, Seed seed,
                         Landscape& landscape) {
    Grid<float> sediment_m = bury(ctx, frame, params, seed["floors"], landscape);

    const Grid<float>& buried_m = landscape.height_m;
    Mask& land = landscape.forcing.land;
    land = make_mask(ctx, frame, [&](std::size_t i) { return buried_m[i] > 0; });
    remove_small_regions(ctx, frame, 0, kLeastLagoonM2, land);
    remove_small_regions(ctx, frame, 1, kLeastIsletM2, land);

    // Rivers grade to the sea's surface, not to its floor.
    Grid<float> height_m = make_grid(
        ctx, frame, [&](int x, int y) { return land(x, y) != 0 ? std::max(buried_m(x, y), 0.01F) : 0.0F; });
    const Domain domain(ctx, frame, land);
    cut_channels(ctx, domain, sediment_m, params.least_slope() / 2, seed["channels"], height_m);
    FlowTree(ctx, domain, height_m).breach(height_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        landscape.height_m[i] = land[i] != 0 ? height_m[i] : std::min(buried_m[i], 0.0F);
    });
    return sediment_m;
}

}  // namespace thalweg
